#include <algorithm>

#include "core/error.hpp"
#include "io/cases/city_plan.hpp"
#include "io/cases/side_files.hpp"
#include "io/cases/tables.hpp"
#include "io/keys/override.hpp"

namespace kaname::cases {

using keys::length_range;
using keys::Section;

namespace {

constexpr std::array<std::string_view, 6> length_unit_names{"m", "mm", "cm", "km", "ft", "in"};
constexpr std::array<double, 6> length_unit_metres{1, 1e-3, 1e-2, 1e3, 0.3048, 0.0254};

mesh::Box read_box(const Section& section, const Case& input, std::size_t index) {
  mesh::Box box{.name = section.text("name", fmt::format("box {}", index)),
                .material = material_at(section, "material", input),
                .min = section.point("min"),
                .max = section.point("max"),
                .wall = section.optional_number("wall", length_range)};
  const double least_side = std::ranges::min(box.max - box.min);
  if (least_side <= 0) section.fail("max", "must exceed min in x, y and z. Note that z is up.");
  if (box.wall && 2 * *box.wall >= least_side) {
    section.fail(
        "wall", fmt::format("leaves no void in a box {:g} m across. Remove it for a solid box.", least_side));
  }
  return box;
}

std::vector<double> read_cell_sizes(const Section& section, const Case& input) {
  std::vector<double> sizes;
  for (const materials::Material& material : input.materials) {
    sizes.push_back(section.has("size") ? section.number("size", length_range)
                                        : material.vs / elements_per_wavelength /
                                              section.number("max_frequency", keys::frequency_range));
  }
  return sizes;
}

void read_layers(const Section& ground, const Case& input, mesh::Layout& layout) {
  for (const Section& layer : ground.tables("layers", {"material", "thickness"})) {
    layout.layers.push_back({material_at(layer, "material", input), layer.number("thickness", length_range)});
  }
  if (layout.layers.empty()) {
    ground.fail("layers", "needs at least one layer, as in [{ material = \"clay\", thickness = 20.0 }].");
  }
}

/// An element of sand is all dry or all saturated. A sliver is not worth its cost.
void part_sand_at_water_table(const Case& input, mesh::Layout& layout) {
  double depth = *input.water_table;
  auto layer = layout.layers.begin();
  for (; layer != layout.layers.end() && depth >= layer->thickness; ++layer) depth -= layer->thickness;
  if (layer == layout.layers.end() ||
      input.materials[layer->material].model != materials::SoilModel::liquefiable)
    return;
  const double size = layout.material_to_size[layer->material];
  const double sliver = std::max(0.1 * std::min(size, layer->thickness), 0.01 * size);
  if (std::min(depth, layer->thickness - depth) < sliver) return;
  const auto is_near = [&](double z) { return std::abs(z + *input.water_table) < sliver; };
  for (const mesh::Box& box : layout.boxes) {
    const double wall = box.wall.value_or(0);
    if (std::ranges::any_of(std::array{box.min[2], box.min[2] + wall, box.max[2] - wall, box.max[2]},
                            is_near))
      return;
  }
  layer->thickness -= depth;
  layout.layers.insert(layer, {layer->material, depth});
}

void read_ground(const Section& top, const Section& section, Case& input) {
  for (const std::string_view key : {"materials", "units"}) {
    if (section.has(key)) section.fail(key, "describes mesh.file, which this case has not. Remove it.");
  }
  if (!top.has("ground")) top.fail("ground", "is missing. Give [ground], or else mesh.file.");
  const Section ground = top.table("ground", {"size", "layers", "profile", "defaults", "depth", "water_table",
                                              "vs_factor", "terrain", "centre", "boreholes"});
  const std::vector<double> size = ground.numbers("size", 2, 2, length_range);
  mesh::Layout layout{.size = {size[0], size[1]},
                      .layers = input.logged_layers,
                      .material_names = input.material_names(),
                      .material_to_size = read_cell_sizes(section, input)};
  for (const Section& box : top.tables("box", {"name", "material", "min", "max", "wall"})) {
    layout.boxes.push_back(read_box(box, input, layout.boxes.size()));
  }
  if (is_city(top, ground)) {
    input.mesh.city = std::make_shared<city::Plan>(read_plan(top, ground, layout, input));
    note_side_files(*input.mesh.city);
  } else {
    read_layers(ground, input, layout);
    if (input.water_table) part_sand_at_water_table(input, layout);
    input.mesh.layout = std::move(layout);
  }
}

bool describes_only_sticks(const Section& buildings) {
  const auto may_stay = [](const std::string& key) {
    return key == "override" || (key != "stick" && keys::describes_sticks(key));
  };
  if (!std::ranges::all_of(buildings.keys(), may_stay)) return false;
  buildings.tables("override", {"id", "type", "code", "stick"});  // Refuses any other key.
  return true;
}

void read_import(const Section& top, const Section& section, Case& input) {
  const auto refuse = [&](std::string_view key) {
    section.fail("file", fmt::format("stands instead of '{}'. Remove one of them.", key));
  };
  if (top.has("ground") && !std::ranges::all_of(top.table("ground", {}).keys(), keys::describes_soil))
    refuse("ground");
  for (const std::string_view key : keys::structure_tables) {
    if (top.has(key) && !(key == "buildings" && describes_only_sticks(top.table(key, {})))) refuse(key);
  }
  input.mesh.file = section.path("file");
  input.mesh.metres_per_unit = length_unit_metres[section.choice("units", length_unit_names, 0)];
  const Section groups = section.table("materials", {});
  for (const std::string& group : groups.keys()) {
    input.mesh.group_to_material[group] = input.materials[material_at(groups, group, input)].name;
  }
}

}  // namespace

void read_geometry(const Section& top, Case& input) {
  const Section section = top.table(
      "mesh", {"size", "max_frequency", "file", "materials", "units", "refine", "refine_to", "tile"});
  if (section.one_of({"size", "max_frequency", "file"}) == "file") {
    read_import(top, section, input);
  } else {
    read_ground(top, section, input);
  }
  input.mesh.refine = section.integer("refine", {0, 8}, 0);
  input.mesh.refine_to = section.optional_number("refine_to", {0, keys::frequency_range.high, "Hz"});
  if (input.mesh.refine_to == 0) input.mesh.refine_to.reset();
  const std::vector<double> tile = section.numbers("tile", 2, 2, {1, 10000}, {1, 1});
  input.mesh.tile = {static_cast<int>(tile[0]), static_cast<int>(tile[1])};
  if (!std::ranges::equal(tile, input.mesh.tile)) section.fail("tile", "must be two whole numbers.");
}

}  // namespace kaname::cases
