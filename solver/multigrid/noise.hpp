#pragma once

#include "core/random.hpp"
#include "solver/fem/level.hpp"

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

/// For each node, the root of the size of its diagonal block; 0 where it is fixed. A rough load times these
/// gives stiff and soft places the same energy.
inline std::vector<double> node_scales(const fem::Level& level) {
  const fem::BlockDiagonal<double>& inverse = level.element_data<double>().inverse_diagonal;
  const std::vector<double> entries = precision::download(inverse.entries);
  std::vector<double> scales(level.nodes());
  for (std::size_t n = 0; n < scales.size(); ++n) {
    const double trace = entries[n] + entries[n + inverse.stride] + entries[n + 2 * inverse.stride];
    scales[n] = trace > 0 ? std::sqrt(3 / trace) : 0;
  }
  return scales;
}

/// That product.
inline std::vector<Point> even_rough_load(const fem::Body& body, const fem::Level& level, int seed = 0) {
  std::vector<Point> forces = rough_load(body, level.dof_map(), seed);
  const std::vector<double> scales = node_scales(level);
  for (int node = 0; node < level.nodes(); ++node) forces[node] = scales[node] * forces[node];
  return forces;
}

}  // namespace kaname::multigrid
