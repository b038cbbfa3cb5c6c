#include "io/maps/city_axes.hpp"

#include <cmath>
#include <numbers>

#include "core/error.hpp"
#include "io/text/number.hpp"
#include "io/text/words.hpp"

namespace kaname::maps {
namespace {

/// The first code in a URN, a URL or "EPSG:6697", or that of a German system that is known by name. The text
/// is not handed to GDAL, which would take it for a file or an address.
std::optional<int> code_in(const std::string& written) {
  if (text::mentions(written, "etrs89_utm32")) return 25832;
  if (text::mentions(written, "etrs89_utm33")) return 25833;
  for (const std::string_view word : text::words(text::after(written, "epsg").value_or(""), ":/#, ")) {
    if (const std::optional<int> code = text::parse<int>(word); code >= 1024) return code;
  }
  return std::nullopt;
}

bool is_in_its_area(OGRSpatialReferenceH system, const std::string& crs, Point2 point) {
  constexpr double margin = 2;  // Degrees.
  double west = 0, south = 0, east = 0, north = 0;
  if (OSRGetAreaOfUse(system, &west, &south, &east, &north, nullptr) == 0) return true;
  const Owned<OGRSpatialReferenceH, OSRDestroySpatialReference> degrees(OSRCloneGeogCS(system));
  if (!is_geographic(crs)) Conversion(crs, crs_text(degrees.get())).apply({&point, 1});
  if (east < west) east += 360;
  point[0] = unwrapped(point[0], (west + east) / 2, 360);
  return point[0] > west - margin && point[0] < east + margin && point[1] > south - margin &&
         point[1] < north + margin;
}

}  // namespace

CityAxes::CityAxes(const std::string& written, std::optional<int> epsg, const Point& sample, bool is_gml,
                   const std::string& name) {
  const std::optional<int> code = epsg ? epsg : code_in(written);
  if (!code) return;
  const Owned<OGRSpatialReferenceH, OSRDestroySpatialReference> system(OSRNewSpatialReference(nullptr));
  if (OSRImportFromEPSG(system.get(), *code) != OGRERR_NONE || crs_text(system.get()).empty())
    throw InputError("{}: EPSG:{} is the code of no map's coordinate system. Set buildings.epsg.", name,
                     *code);
  const std::optional<double> vertical = vertical_unit(crs_text(system.get()));
  OSRDemoteTo2D(system.get(), nullptr);
  crs = crs_text(system.get());
  metres_per_unit = is_geographic(crs) ? 0 : OSRGetLinearUnits(system.get(), nullptr);
  metres_per_height = vertical.value_or(metres_per_unit > 0 ? metres_per_unit : 1);
  is_swapped = is_gml && (OSREPSGTreatsAsLatLong(system.get()) != 0 ||
                          OSREPSGTreatsAsNorthingEasting(system.get()) != 0);
  const Point2 place = on_map(sample);
  if (!is_in_its_area(system.get(), crs, place) && is_in_its_area(system.get(), crs, {place[1], place[0]}))
    is_swapped = !is_swapped;
}

Point2 CityAxes::scale_at(const Point2& place) const {
  constexpr double metres_per_degree = 111e3;
  if (metres_per_unit > 0) return {metres_per_unit, metres_per_unit};
  return {metres_per_degree * std::cos(place[1] * std::numbers::pi / 180), metres_per_degree};
}

}  // namespace kaname::maps
