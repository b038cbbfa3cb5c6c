#include "solver/region/difficulty.hpp"

#include "solver/multigrid/inner_cg.hpp"

namespace kaname::region {

Values measure_difficulty(const Neighbourhood& around) {
  // After more, parts of a stiff body have converged; after fewer, ordinary rock has not.
  constexpr int iterations = 6;
  const fem::Body& body = around.body();
  const fem::Level level(around.comm(), body, fem::Order::linear);
  const std::vector<int>& vertex_to_node = level.dof_map().vertex_to_node;
  const multigrid::InnerCg<double, 1> cg(level, 1, {});
  const auto& vectors = cg.sets[0];
  Values errors(vertex_to_node.size());
  for (int axis = 0; axis < 3; ++axis) {
    // Solving for no load from a translation, x is the error itself.
    std::vector<Point> x(level.nodes());
    for (int v = 0; v < errors.size(); ++v)
      x[vertex_to_node[v]][axis] = fem::has_axis(body.vertex_to_held[v], axis) ? 0 : 1;
    vectors.p.upload(x);
    vectors.x.set_zero();
    vectors.r.set_zero();
    cg.correct();
    cg.solve(1e-6, iterations);
    x = vectors.x.download();
    for (int v = 0; v < errors.size(); ++v) errors[v] += dot(x[vertex_to_node[v]], x[vertex_to_node[v]]) / 3;
  }
  for (double& error : errors) error = std::sqrt(error);
  return errors;
}

}  // namespace kaname::region
