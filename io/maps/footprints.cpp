#include <map>
#include <set>

#include "core/error.hpp"
#include "io/maps/map_file.hpp"
#include "io/maps/parts.hpp"
#include "io/maps/readers.hpp"
#include "mesh/city/plane.hpp"

namespace kaname::maps {
namespace {

constexpr std::size_t max_buildings = 100'000;
/// An outline that is longer has a stray corner, or is that of a district.
constexpr double max_building_length = 5000;
/// No storey is so many metres high, and none is so few feet.
constexpr double storey_in_feet = 7.5;

double median_of(std::vector<double> values) {
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

/// Corners far from all the rest, as at [0, 0], do not count.
Point2 middle_of_buildings(const MapFile& file, const std::string& name, std::vector<std::string>& warnings) {
  std::vector<double> east, north;
  for (const Drawing& drawing : file.read(std::nullopt)) {
    if (drawing.is_broken) continue;
    for (const Polygon& polygon : drawing.outline) {
      for (const auto& [x, y] : polygon[0]) {
        east.push_back(x);
        north.push_back(y);
      }
    }
  }
  if (east.empty()) return file.extent.middle();
  const Point2 median{median_of(east), median_of(north)};
  std::vector<double> distances(east.size());
  for (std::size_t i = 0; i < east.size(); ++i) distances[i] = city::distance({east[i], north[i]}, median);
  constexpr double metres_per_degree = 111e3;
  const double reach = std::max(20 * median_of(distances),
                                max_building_length / (is_geographic(file.crs) ? metres_per_degree : 1));
  Extent kept, stray;
  for (std::size_t i = 0; i < east.size(); ++i)
    (distances[i] <= reach ? kept : stray).include({east[i], north[i]});
  if (stray.min[0] <= stray.max[0]) {
    warnings.push_back(fmt::format(
        "{}: the corners from {} lie far from the rest, and do not count for the centre, [{:.9g}, {:.9g}]. "
        "Correct them, or set buildings.centre.",
        name, stray.text(), kept.middle()[0], kept.middle()[1]));
  }
  return kept.middle();
}

/// The model on the map, with a margin of a share of its size.
Extent window_of(const Frame& frame, const city::Anchor& anchor, const Point2& size, double margin) {
  city::Ring corners = city::rectangle({-margin * size[0], -margin * size[1]},
                                       {(1 + margin) * size[0], (1 + margin) * size[1]});
  frame.to_map(corners);
  const double turn = full_turn(anchor.crs);
  Extent window;
  for (const auto& [x, y] : corners) window.include({unwrapped(x, anchor.centre[0], turn), y});
  return window;
}

/// Nothing if the building is outside the model.
std::optional<Lot> make_lot(Drawing& drawing, const Frame& frame, const Polygon& model,
                            const city::BuildingMap& map) {
  bool is_too_long = false, has_corner_inside = false;
  for (Polygon& polygon : drawing.outline) {
    for (city::Ring& ring : polygon) {
      frame.to_model(ring);
      for (const Point2& corner : ring) {
        is_too_long |= !(city::distance(corner, polygon[0][0]) < max_building_length);
        has_corner_inside |= std::isfinite(corner[0]) && city::encloses(model, corner);
      }
    }
  }
  std::erase_if(drawing.outline, [](const Polygon& polygon) { return !std::isfinite(city::area(polygon)); });
  const Shape whole = Shape(drawing.outline).repaired();
  Lot lot{whole & Shape(std::vector<Polygon>{model}), drawing.feature.height};
  if (drawing.extent && lot.drawn.area() == 0 && !(is_too_long && has_corner_inside)) {
    Point2 middle = drawing.extent->middle();
    frame.to_model({&middle, 1});
    if (whole.area() > 0 || !city::encloses(model, middle)) return std::nullopt;
  }
  const auto skips = [&](const city::BuildingOverride& change) {
    return change.skip && drawing.feature.is_called(change.id);
  };
  if (std::ranges::any_of(map.overrides, skips)) {
    lot.reason = city::skipped_by_case;
  } else if (drawing.is_canopy) {
    lot.ignore("is a canopy");
  } else if (!drawing.underground.empty()) {
    lot.reason = fmt::format("is underground ({})", drawing.underground);
  } else if (!drawing.extent) {
    lot.reason = "has no outline that can be read, and may or may not be in the model";
  } else if (drawing.is_broken) {
    lot.reason = "has a corner that cannot be read";
  } else if (is_too_long) {
    lot.reason = fmt::format("has corners over {} m apart", max_building_length);
  } else if (drawing.outline.empty()) {
    lot.reason = "is a point or a line, with no outline";
  }
  return lot;
}

std::vector<city::Piece> pieces_of(const Shape& built, const Frame& frame) {
  std::vector<city::Piece> pieces;
  for (const Polygon& polygon : built.polygons()) {
    pieces.push_back({polygon, polygon, Shape(std::vector<Polygon>{polygon}).heart()});
    for (city::Ring& ring : pieces.back().map_footprint) frame.to_map(ring);
  }
  std::ranges::stable_sort(pieces, {}, [](const city::Piece& piece) { return -city::area(piece.footprint); });
  return pieces;
}

void note_doubts(const std::vector<Drawing>& drawings, const std::string& name,
                 std::vector<std::string>& warnings) {
  std::map<std::string_view, std::vector<const Drawing*>> kind_to_drawings;
  for (const Drawing& drawing : drawings) {
    for (const Doubt& doubt : drawing.doubts) {
      std::vector<const Drawing*>& list = kind_to_drawings[doubt.kind];
      if (list.empty() || list.back() != &drawing) list.push_back(&drawing);
    }
  }
  for (const auto& [kind, list] : kind_to_drawings) {
    warnings.push_back(fmt::format("{}: {} of the buildings {}. The first is {}, with {}.", name, list.size(),
                                   kind, list[0]->feature.id,
                                   std::ranges::find(list[0]->doubts, kind, &Doubt::kind)->detail));
  }
}

void note_feet(const std::vector<Drawing>& drawings, const std::string& crs, const std::string& name,
               std::vector<std::string>& warnings) {
  int bare = 0, votes_for_feet = 0;
  for (const Drawing& drawing : drawings) {
    if (!drawing.has_bare_height) continue;
    ++bare;
    const double storeys = drawing.feature.storeys.value_or(0);
    if (storeys >= 2) votes_for_feet += drawing.feature.height > storey_in_feet * storeys ? 1 : -1;
  }
  if (bare == 0 || !(votes_for_feet > 0 || has_other_unit(crs))) return;
  warnings.push_back(fmt::format(
      "{}: {} heights have no unit, and are taken as metres although {}. Set buildings.height_units to "
      "\"ft\" or \"m\".",
      name, bare, votes_for_feet > 0 ? "their storeys suggest feet" : "the coordinates are feet"));
}

/// A city model's building counts once, and as kept if any of it is. Gives the number of those buildings.
int account_for(std::vector<Drawing>& drawings, const std::vector<Lot>& lots, const Frame& frame,
                city::Footprints& found) {
  std::set<int> wholes;
  const auto is_new = [&](std::size_t i) {
    return drawings[i].whole == 0 || wholes.insert(drawings[i].whole).second;
  };
  std::vector<Shape> counted;
  for (std::size_t i = 0; i < lots.size(); ++i) {
    if (!lots[i].ignored) counted.push_back(lots[i].drawn);
    if (!lots[i].reason.empty()) continue;
    found.kept += is_new(i) ? 1 : 0;
    found.features.emplace_back(std::move(drawings[i].feature)).pieces = pieces_of(lots[i].built, frame);
  }
  for (std::size_t i = 0; i < lots.size(); ++i) {
    const city::Feature& feature = drawings[i].feature;
    if (!lots[i].reason.empty() && is_new(i))
      found.omitted.push_back({feature.id, feature.name, lots[i].reason, lots[i].ignored});
  }
  found.map_area = Shape::united(counted).area();
  return static_cast<int>(wholes.size());
}

/// Such a map is misread, unless the case itself leaves buildings out.
void check_any_is_built(const city::Footprints& found, const Extent& extent, const std::string& name) {
  const auto& omitted = found.omitted;
  if (!found.features.empty() ||
      std::ranges::count(omitted, city::skipped_by_case, &mesh::OmittedBuilding::reason) > 0) {
    return;
  }
  throw InputError(
      "{}: none of its {} buildings in the model can be built. The first, {}, {}. Check the map's "
      "coordinates, which run from {}, and buildings.epsg.",
      name, omitted.size(), omitted[0].id, omitted[0].reason, extent.text());
}

}  // namespace

city::Footprints Gdal::read_footprints(const city::BuildingMap& map, const Point2& size) const {
  const std::string name = map.name();
  const std::unique_ptr<MapFile> opened = open_map(map);
  const MapFile& file = *opened;
  city::Footprints found{.crs_name = crs_name(file.crs), .warnings = file.warnings};
  found.anchor = {file.crs, map.centre ? *map.centre : middle_of_buildings(file, name, found.warnings)};
  const Frame frame(found.anchor, size, name);
  std::vector<Drawing> drawings, open_areas;
  std::vector<Lot> lots;
  const Extent model = window_of(frame, found.anchor, size, 0);
  // The margin is for the projection's curvature.
  for (Drawing& drawing : file.read(window_of(frame, found.anchor, size, 0.1))) {
    if (!drawing.other.empty()) {
      if (!drawing.extent || !drawing.extent->meets(model)) continue;
      found.others.push_back({drawing.feature.id, drawing.feature.name, drawing.other, true});
      if (std::ranges::count(drawing.doubts, taken_for_open_land, &Doubt::kind) > 0)
        open_areas.push_back(std::move(drawing));
    } else if (std::optional<Lot> lot = make_lot(drawing, frame, {city::rectangle({}, size)}, map)) {
      if (!lot->reason.empty()) drawing.doubts.clear();
      lots.push_back(std::move(*lot));
      drawings.push_back(std::move(drawing));
    }
  }
  const auto placed =
      std::ranges::count_if(drawings, [](const Drawing& one) { return one.extent.has_value(); });
  if (placed == 0) {
    throw InputError(
        "{}: has no building in the {:g} by {:g} m around [{:.9g}, {:.9g}]. Its features lie from {}. Check "
        "buildings.centre, which has east or longitude first.{}",
        name, size[0], size[1], found.anchor.centre[0], found.anchor.centre[1], file.extent.text(),
        found.others.empty() ? ""
                             : fmt::format(" {} features there are no buildings: {} {}.", found.others.size(),
                                           found.others[0].id, found.others[0].reason));
  }
  if (placed > max_buildings) {
    throw InputError("{}: has {} buildings in the model, but at most {} are meshed. Reduce ground.size.",
                     name, placed, max_buildings);
  }
  note_feet(drawings, file.crs, name, found.warnings);
  prefer_parts(drawings, lots);
  note_doubts(open_areas, name, found.warnings);
  note_doubts(drawings, name, found.warnings);
  clean(lots, size);
  found.outside = file.whole_buildings - account_for(drawings, lots, frame, found);
  check_any_is_built(found, file.extent, name);
  return found;
}

}  // namespace kaname::maps

extern "C" const kaname::city::Maps* kaname_module() {
  static const kaname::maps::Gdal gdal;
  return &gdal;
}
