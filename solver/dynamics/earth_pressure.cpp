#include "solver/dynamics/earth_pressure.hpp"

namespace kaname::dynamics {
namespace {

/// Positive at the nodes of structures. Collective.
std::vector<double> mark_structures(const Model& model) {
  const fem::DofMap& dof_map = model.level.dof_map();
  std::vector<double> marks(dof_map.nodes());
  for (int e = 0; e < model.level.element_count(); ++e) {
    if (!model.problem.gravity->material_is_structure[model.body.mesh.element_to_material[e]]) continue;
    for (const int node : dof_map.nodes_of(e)) marks[node] = 1;
  }
  return fem::sum_at_nodes(model.level.comm(), dof_map, marks);
}

}  // namespace

EarthPressure::EarthPressure(const Model& model) {
  const Problem& problem = model.problem;
  if (!problem.gravity || std::ranges::none_of(problem.materials, &materials::Material::liquefies)) return;
  const fem::DofMap& dof_map = model.level.dof_map();
  const std::vector<double> marks = mark_structures(model);
  std::map<int, std::vector<Share>> node_to_shares;
  for (int slot = 0; slot < dof_map.slot_to_element.size(); ++slot) {
    const int e = dof_map.slot_to_element[slot];
    if (e < 0 || !problem.materials[model.body.mesh.element_to_material[e]].liquefies()) continue;
    const fem::Shape shape(model.body.mesh.corners(e));
    // A uniform stress acts on the edge nodes alone.
    for (const auto [i, j] : mesh::edge_to_corners) {
      const int node = dof_map.nodes_of(e)[fem::edge_node(i, j)];
      const Point force =
          -problem.gravity->elements[e].push_at() * shape.volume * (shape.gradients[i] + shape.gradients[j]);
      if (marks[node] > 0) node_to_shares[node].push_back({slot, {force[0], force[1], 0}});
    }
  }
  shares_ = NodeLists(node_to_shares);
}

void EarthPressure::add(const terms::SoilMemory& memory, const precision::Sums<double>& forces) const {
  const NodeLists<Share> lists = shares_;
  if (lists.nodes.size() == 0) return;
  precision::for_range(
      "earth pressure", 0, static_cast<int>(lists.nodes.size()), KOKKOS_LAMBDA(int n) {
        precision::Triple<double> force = forces.load<1>(lists.nodes(n));
        for (int s = lists.starts(n); s < lists.starts(n + 1); ++s) {
          for (int q = 0; q < 4; ++q)
            force = force + lists.items(s).force * (0.25 * *memory.peak(lists.items(s).slot, q));
        }
        forces.store(lists.nodes(n), force);
      });
}

}  // namespace kaname::dynamics
