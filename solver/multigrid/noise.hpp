#pragma once

#include "core/random.hpp"
#include "solver/fem/dof_map.hpp"

namespace kaname::multigrid {

/// Forces with some of every mode in them, of mean square 1: the same on any number of ranks, and zero at
/// fixed nodes.
inline std::vector<Point> rough_load(const fem::Body& body, const fem::DofMap& dof_map, int seed = 0) {
  std::vector<Point> forces(dof_map.nodes());
  for (int node = 0; node < dof_map.nodes(); ++node) {
    const auto [a, b] = dof_map.node_to_vertices[node];
    const auto [low, high] = body.node_key(a, b);
    Random random(low, high + (std::int64_t{seed} << 48));
    for (double& force : forces[node]) force = random.uniform(-1, 1);
    forces[node] = fem::free_part(held_axes(body, dof_map, node), forces[node]);
  }
  return forces;
}

}  // namespace kaname::multigrid
