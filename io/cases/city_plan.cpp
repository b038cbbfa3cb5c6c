#include "io/cases/city_plan.hpp"

#include "core/error.hpp"
#include "mesh/city/plane.hpp"

namespace kaname::cases {

using keys::coordinate_range;
using keys::Section;

namespace {

constexpr std::size_t max_boreholes = 2000, max_city_layers = 200;
constexpr keys::Range height_range{1.5, 1000, "m"}, period_range{0.01, 20, "s"}, depth_range{0.5, 100, "m"};
constexpr keys::Range building_density_range{10, 5000, "kg/m3"};
constexpr keys::Range building_damping_range{0, materials::max_small_strain_damping,
                                             "(a ratio, not a percentage)"};
const Section::Keys layer_keys{"material", "thickness", "bottom"};

city::Layer read_layer(const Section& section, const Case& input, bool is_last, bool has_boreholes) {
  city::Layer layer{material_at(section, "material", input)};
  if (has_boreholes && !is_last && !section.has("thickness") && !section.has("bottom")) return layer;
  if (section.one_of({"thickness", "bottom"}) == "thickness") {
    layer.thickness = section.number("thickness", keys::length_range);
  } else if (!section.has_text("bottom")) {
    layer.bottom = section.number("bottom", coordinate_range);
  } else if (is_last) {
    section.fail("bottom", "must be a number in the last layer, as the model's base is flat.");
  } else {
    layer.bottom_grid = section.path("bottom");
  }
  return layer;
}

void read_boreholes(const Section& ground, city::Plan& plan) {
  const auto logged = std::ranges::count_if(plan.layers, [](const city::Layer& layer) {
    return !layer.thickness && !layer.bottom && layer.bottom_grid.empty();
  });
  const std::vector<Section> sections = ground.tables("boreholes", {"at", "top", "thicknesses"});
  if (sections.empty() || sections.size() > max_boreholes) {
    ground.fail("boreholes", fmt::format("needs from 1 to {} boreholes.", max_boreholes));
  }
  for (const Section& section : sections) {
    city::Borehole hole{point_in_plan(section, "at"), section.optional_number("top", coordinate_range)};
    if (logged > 0) {
      hole.thicknesses = section.numbers("thicknesses", logged, logged,
                                         {0, 1e7, "m: one for each layer with no thickness or bottom"});
    } else if (section.has("thicknesses")) {
      section.fail("thicknesses",
                   "has no effect. Remove `thickness` from the layers that the boreholes give.");
    }
    if (hole.top && !plan.terrain.empty())
      section.fail("top", "cannot stand beside ground.terrain. Remove one.");
    if (section.has("top") != sections[0].has("top"))
      section.fail("top", "must be in all boreholes or in none.");
    const auto is_same = [&](const city::Borehole& other) {
      return city::distance(hole.at, other.at) < 0.01;
    };
    if (std::ranges::any_of(plan.boreholes, is_same))
      section.fail("at", "is that of an earlier borehole too.");
    if (city::distance(hole.at, {}) > 20 * city::distance(plan.size, {})) {
      section.fail("at",
                   "is far from the model. Give it in the model's coordinates, which start at x = y = 0.");
    }
    plan.boreholes.push_back(hole);
  }
}

city::BuildingOverride read_override(const Section& section) {
  return {.id = building_id(section),
          .place = section.place("id"),
          .skip = section.has("skip") && section.flag("skip", false),
          .height = section.optional_number("height", height_range),
          .period = section.optional_number("period", period_range),
          .density = section.optional_number("density", building_density_range),
          .damping = section.optional_number("damping", building_damping_range),
          .foundation_depth = section.optional_number("foundation_depth", depth_range)};
}

city::BuildingMap read_buildings(const Section& top, const Case& input) {
  const Section section =
      top.table("buildings", {"file", "layer", "centre", "epsg", "fields", "height_units", "default_height",
                              "storey_height", "period_per_metre", "density", "damping", "foundation_depth",
                              "foundation", "override", "model", "type", "code", "classes", "floor_mass"});
  if (!section.has("file"))
    section.fail("file", "is missing. Give the path of a city model or a map of footprints.");
  const auto text_or_none = [](const Section& table, std::string_view key) {
    return table.has(key) ? table.text(key) : std::string();
  };
  city::BuildingMap map{.files = section.paths("file"), .layer = text_or_none(section, "layer")};
  if (section.has("centre")) map.centre = point_in_plan(section, "centre");
  if (section.has("epsg")) map.epsg = section.integer("epsg", {1024, 999'999});
  if (section.has("fields")) {
    const Section fields = section.table("fields", {"id", "height", "storeys", "period"});
    map.fields = {text_or_none(fields, "id"), text_or_none(fields, "height"), text_or_none(fields, "storeys"),
                  text_or_none(fields, "period")};
  }
  if (section.has("height_units")) {
    constexpr auto units = std::to_array<std::string_view>({"m", "ft"});
    map.metres_per_height = section.choice("height_units", units) == 0 ? 1 : 0.3048;
  }
  map.default_height = section.number("default_height", height_range, map.default_height);
  map.storey_height = section.number("storey_height", {2, 20, "m"}, map.storey_height);
  map.period_per_metre = section.number("period_per_metre", {0.002, 0.1, "s/m"}, map.period_per_metre);
  map.density = section.number("density", building_density_range, map.density);
  map.damping = section.number("damping", building_damping_range, map.damping);
  map.foundation_depth = section.number("foundation_depth", depth_range, map.foundation_depth);
  if (section.has("foundation")) map.foundation = material_at(section, "foundation", input);
  for (const Section& one :
       section.tables("override", {"id", "skip", "height", "period", "density", "damping", "foundation_depth",
                                   "type", "code", "stick"})) {
    map.overrides.push_back(read_override(one));
  }
  return map;
}

}  // namespace

std::string building_id(const Section& section) {
  std::string id =
      section.has_text("id") ? section.text("id") : std::to_string(section.integer("id", {0, 9e15}));
  if (id.empty()) section.fail("id", "must be a building's id or name.");
  return id;
}

city::Point2 point_in_plan(const Section& section, std::string_view key) {
  const std::vector<double> at = section.numbers(key, 2, 2, {coordinate_range.low, coordinate_range.high});
  return {at[0], at[1]};
}

bool is_city(const Section& top, const Section& ground) {
  return std::ranges::any_of(city_tables, [&](std::string_view key) { return top.has(key); }) ||
         ground.has("terrain") || ground.has("boreholes") || ground.has("centre") ||
         std::ranges::any_of(ground.tables("layers", layer_keys),
                             [](const Section& one) { return one.has("bottom"); });
}

city::Plan read_plan(const Section& top, const Section& ground, const mesh::Layout& layout,
                     const Case& input) {
  city::Plan plan{.size = layout.size,
                  .terrain = ground.path("terrain"),
                  .boxes = layout.boxes,
                  .material_names = layout.material_names,
                  .material_to_size = layout.material_to_size};
  const Section mesh = top.table("mesh", {});
  plan.fixed_size = mesh.optional_number("size", keys::length_range).value_or(0);
  if (plan.fixed_size == 0) plan.size_per_speed = layout.material_to_size[0] / input.materials[0].vs;

  for (const mesh::Layer& layer : layout.layers) plan.layers.push_back({layer.material, layer.thickness});
  const std::vector<Section> layers = ground.tables("layers", layer_keys);
  for (const Section& layer : layers) {
    plan.layers.push_back(read_layer(layer, input, &layer == &layers.back(), ground.has("boreholes")));
  }
  if (plan.layers.empty() || plan.layers.size() > max_city_layers) {
    ground.fail("layers",
                fmt::format("needs from 1 to {} layers, as in [{{ material = \"clay\", thickness = 20.0 }}].",
                            max_city_layers));
  }
  if (ground.has("boreholes")) read_boreholes(ground, plan);
  if (ground.has("centre")) {
    plan.centre = point_in_plan(ground, "centre");
    if (plan.terrain.empty() && std::ranges::all_of(plan.layers, [](const city::Layer& layer) {
          return layer.bottom_grid.empty();
        })) {
      ground.fail("centre", "places grids, and the case has none. For footprints, give buildings.centre.");
    }
  }
  if (top.has("buildings")) plan.buildings = read_buildings(top, input);
  const std::vector<Section> boxes = top.tables("box", {});
  for (std::size_t i = 0; i < boxes.size(); ++i) {
    const mesh::Box& box = plan.boxes[i];
    const bool overlaps =
        box.max[0] > 0 && box.max[1] > 0 && box.min[0] < plan.size[0] && box.min[1] < plan.size[1];
    if (!overlaps) boxes[i].fail("min", "puts the box outside the ground. Move it, or enlarge the ground.");
  }
  read_works(top, input, plan);
  return plan;
}

}  // namespace kaname::cases
