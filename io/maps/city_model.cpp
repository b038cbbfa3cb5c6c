#include "io/maps/city_model.hpp"

#include <fmt/format.h>

#include <set>

#include "core/error.hpp"
#include "core/file.hpp"
#include "core/text.hpp"
#include "io/grids/units.hpp"
#include "io/maps/city_axes.hpp"
#include "io/maps/geojson.hpp"
#include "io/maps/massing.hpp"
#include "mesh/city/plane.hpp"

namespace kaname::maps {
namespace {

constexpr double least_height = 1.5, most_height = 1000;

/// Empty also for PLATEAU's mark for an unknown number.
std::string known(const Tags& tags, std::string_view name) {
  const std::string value = tags.text(name);
  return value == "9999" ? "" : value;
}

template <class Objects>
void for_corners(Objects& objects, const auto& visit) {
  const auto in_facets = [&](auto& facets) {
    for (auto& facet : facets) {
      for (auto& ring : facet) std::ranges::for_each(ring, visit);
    }
  };
  for (auto& object : objects) {
    in_facets(object.ground);
    for (auto& [detail, facets] : object.detail_to_facets) in_facets(facets);
  }
}

class CityModel : public MapFile {
 public:
  CityModel(std::string name, const city::BuildingMap& map, int earlier, bool is_gml)
      : name_(std::move(name)), map_(map), earlier_(earlier), is_gml_(is_gml) {
    for (const std::string& field :
         {map.fields.id, map.fields.height, map.fields.storeys, map.fields.period}) {
      if (!field.empty()) unseen_fields_.insert(field);
    }
  }

  std::vector<Drawing> read(const std::optional<Extent>& window) const override {
    std::vector<Drawing> found;
    std::ranges::copy_if(drawings_, std::back_inserter(found), [&](const Drawing& one) {
      return !window || !one.extent || one.extent->meets(*window);
    });
    return found;
  }

  void take(const std::string& written_crs, std::vector<CityObject> objects) {
    ++whole_buildings;
    check_feature_count(earlier_ + whole_buildings, map_.name());
    std::optional<Point> first;
    for_corners(objects, [&](const Point& corner) { first = first.value_or(corner); });
    std::erase_if(unseen_fields_, [&](const std::string& field) {
      return std::ranges::any_of(objects,
                                 [&](const CityObject& one) { return !one.tags.text(field).empty(); });
    });
    const bool is_broken = std::ranges::any_of(objects, &CityObject::is_broken);
    if (first && !is_broken) {
      if (!axes_) axes_.emplace(written_crs, map_.epsg, *first, is_gml_, name_);
      if (add_masses(objects, *axes_, axes_->on_map(*first))) return;
    }
    drawings_.push_back(drawing_of(objects, {}, true));
    drawings_.back().is_broken = true;
  }

  void finish() {
    if (!axes_ || extent.min[0] > extent.max[0]) {
      throw InputError(
          "{}: has no building with an outline. Give a file in {}; of PLATEAU's, those in udx/bldg. If it "
          "is in degrees and does not say so, set buildings.epsg.",
          name_, map_formats);
    }
    if (!unseen_fields_.empty())
      throw InputError("{}: has no attribute \"{}\" for buildings.fields.", name_, *unseen_fields_.begin());
    crs = axes_->crs;
    if (!crs.empty()) return;
    warnings.push_back(
        fmt::format("{}: names no coordinate system, so its extent, {}, is taken as metres. If that is "
                    "wrong, set buildings.epsg.",
                    name_, extent.text()));
  }

 private:
  /// Shapes are worked out in metres from `origin`. False if the building has none.
  bool add_masses(std::vector<CityObject>& objects, const CityAxes& axes, const Point2& origin) {
    const Point2 scale = axes.scale_at(origin);
    const double metres_per_height = map_.metres_per_height.value_or(axes.metres_per_height);
    for_corners(objects, [&](Point& corner) {
      const Point2 at = axes.on_map(corner);
      corner = {scale[0] * (at[0] - origin[0]), scale[1] * (at[1] - origin[1]),
                metres_per_height * corner[2]};
    });
    std::vector<std::optional<double>> heights(objects.size());
    std::ranges::transform(objects, heights.begin(),
                           [&](const CityObject& one) { return stated_height(one.tags, metres_per_height); });
    const std::vector<Mass> masses = masses_of(objects, heights);
    for (const Mass& mass : masses) {
      Drawing& drawing = drawings_.emplace_back(drawing_of(objects, mass, masses.size() == 1));
      Extent box;
      for (Polygon& polygon : drawing.outline = mass.plan.polygons()) {
        for (city::Ring& ring : polygon) {
          for (Point2& corner : ring)
            box.include(corner = {origin[0] + corner[0] / scale[0], origin[1] + corner[1] / scale[1]});
        }
      }
      check_corners(drawing, name_);
      drawing.extent = box;
      extent.include(box.min);
      extent.include(box.max);
    }
    return !masses.empty();
  }

  std::optional<double> stated_height(const Tags& tags, double metres_per_height) const {
    const std::string name = map_.fields.height.empty() ? "measuredHeight" : map_.fields.height;
    const std::string unit = tags.text(name + "_uom");
    const std::optional<double> metres = unit.empty()
                                             ? grids::metres_named_in(name).value_or(metres_per_height)
                                             : grids::metres_named_in(unit);
    const std::optional<double> height = metres ? parse_length(known(tags, name), *metres) : std::nullopt;
    return height >= least_height && height <= most_height ? height : std::nullopt;
  }

  /// Only attributes whose meaning is sure are passed on. A part takes from its building what it lacks.
  Drawing drawing_of(const std::vector<CityObject>& objects, const Mass& mass, bool is_only_mass) const {
    Tags tags;
    const auto pass = [&](std::string_view name, std::string_view field, bool inherits = true) {
      tags.add(name, known(objects[mass.object].tags, field.empty() ? name : field));
      if (inherits) tags.add(name, known(objects[0].tags, field.empty() ? name : field));
    };
    tags.add("id", objects[0].tags.text(map_.fields.id.empty() ? "id" : map_.fields.id));
    tags.add("id", std::to_string(earlier_ + whole_buildings));
    tags.add("name", objects[0].tags.text("name"));
    if (mass.height) tags.add("height", fmt::format("{:.3f} m", std::max(*mass.height, least_height)));
    pass("storeysAboveGround", map_.fields.storeys, is_only_mass);
    pass("period", map_.fields.period);
    for (const char* name :
         {"name", "storeysBelowGround", "yearOfConstruction", "dateOfConstruction", "buildingStructureType"})
      pass(name, "");
    Drawing drawing = describe(tags, true, {},
                               {.fields = {.period = map_.fields.period.empty() ? "" : "period"},
                                .storey_height = map_.storey_height});
    drawing.whole = earlier_ + whole_buildings;
    return drawing;
  }

  std::string name_;
  const city::BuildingMap& map_;
  int earlier_;
  bool is_gml_;
  std::optional<CityAxes> axes_;
  std::set<std::string> unseen_fields_;
  std::vector<Drawing> drawings_;
};

bool starts_as_xml(const std::filesystem::path& path) {
  const std::string start = read_start(path, 1 << 12);
  return trimmed(without_byte_order_mark(start)).starts_with('<') || start.starts_with("\xFF\xFE<");
}

}  // namespace

std::unique_ptr<MapFile> open_city_model(const std::filesystem::path& path, const city::BuildingMap& map,
                                         int earlier) {
  const bool is_gml = starts_as_xml(path);
  const std::string json = !is_gml && starts_as_json(path) ? read_file(path, max_json_bytes) : "";
  if (!is_gml && json.find("\"CityObjects\"") == std::string::npos) return nullptr;
  auto model = std::make_unique<CityModel>(path.string(), map, earlier, is_gml);
  const TakeBuilding take = [&](const std::string& crs, const std::vector<CityObject>& objects) {
    model->take(crs, objects);
  };
  is_gml ? read_city_gml(path, take) : read_city_json(json, path.string(), take);
  model->finish();
  return model;
}

}  // namespace kaname::maps
