#include "solver/fem/probe.hpp"

#include <algorithm>

namespace kaname::fem {

std::optional<std::vector<ProbeTerm>> probe(const parallel::Communicator& comm, const Body& body,
                                            const Grid& grid, const Point& at) {
  constexpr double slack = 2e-6;
  std::vector<ProbeTerm> terms;
  for (std::size_t e = 0; e < body.mesh.elements.size(); ++e) {
    const std::array<Point, 4> corners = body.mesh.corners(e);
    const std::array<Point, 4> g = Shape(corners).gradients;
    std::array<double, 4> l{};
    for (int k = 0; k < 4; ++k) l[k] = 1 + dot(g[k], at - corners[k]);
    if (std::ranges::min(l) < -slack) continue;
    const std::span<const int> nodes = grid.nodes_of(e);
    for (int k = 0; k < 4; ++k) terms.push_back({nodes[k], l[k] * (2 * l[k] - 1), (4 * l[k] - 1) * g[k]});
    for (int k = 0; k < 6; ++k) {
      const auto [i, j] = mesh::edge_to_corners[k];
      terms.push_back({nodes[4 + k], 4 * l[i] * l[j], 4 * (l[i] * g[j] + l[j] * g[i])});
    }
  }
  const double elements = comm.sum(static_cast<double>(terms.size()) / 10);
  if (elements == 0) return std::nullopt;
  for (ProbeTerm& term : terms) term = {term.node, term.value / elements, 1 / elements * term.gradient};
  return terms;
}

}  // namespace kaname::fem
