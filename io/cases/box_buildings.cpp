#include "io/cases/box_buildings.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "mesh/city/plan.hpp"

namespace kaname::cases {
namespace {

/// Those of a model whose ground is known to end at z = 0.
std::vector<mesh::Box> boxes_on_flat_ground(const MeshSpec& spec) {
  if (spec.layout) return spec.layout->boxes;
  const auto has_top = [](const city::Borehole& hole) { return hole.top.has_value(); };
  if (!spec.city || !spec.city->terrain.empty() || std::ranges::any_of(spec.city->boreholes, has_top))
    return {};
  return spec.city->boxes;
}

/// Of a cantilever in shear and in bending, joined by Dunkerley's rule.
double box_period(const mesh::Box& box, const materials::Material& material) {
  const double height = box.max[2], width = std::min(box.max[0] - box.min[0], box.max[1] - box.min[1]);
  const double shear = 4 * height / material.vs * (box.wall ? std::numbers::sqrt2 : 1);
  const double gyration = width / std::sqrt(box.wall ? 6 : 12), bar_speed = 1.55 * material.vs;
  return std::hypot(shear, 1.79 * height * height / (gyration * bar_speed));
}

}  // namespace

std::vector<mesh::Building> box_buildings(const Case& input, const mesh::Structures& structures) {
  if (!input.mesh.file.empty()) return structures.boxes;
  std::vector<mesh::Building> buildings;
  for (const mesh::Box& box : boxes_on_flat_ground(input.mesh)) {
    if (box.min[2] > 0 || box.max[2] <= 0) continue;
    // A hollow box has nothing in its middle at the level of the ground.
    const Point at = box.wall ? box.min + *box.wall / 2 * Point{1, 1, 0} : 0.5 * (box.min + box.max);
    buildings.push_back({.id = box.name,
                         .name = box.name,
                         .inside = {at[0], at[1]},
                         .roof = box.max[2],
                         .period = box_period(box, input.materials[box.material])});
  }
  return buildings;
}

std::vector<mesh::Building> as_modelled(std::vector<mesh::Building> buildings,
                                        const dynamics::Problem& problem) {
  for (std::size_t k = 0; k < std::min(buildings.size(), problem.sticks.size()); ++k) {
    if (problem.sticks[k].storeys.empty()) continue;
    buildings[k].roof = buildings[k].base + problem.sticks[k].height();
    buildings[k].period = terms::Modes(problem.sticks[k]).period;
  }
  return buildings;
}

}  // namespace kaname::cases
