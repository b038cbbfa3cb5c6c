#include "solver/region/smoothing_factor.hpp"

#include "solver/multigrid/multilevel.hpp"
#include "solver/multigrid/noise.hpp"
#include "solver/multigrid/solver.hpp"

namespace kaname::region {

Values measure_smoothing_factors(const Neighbourhood& around, const std::vector<bool>& vertex_in_region) {
  constexpr int cycles = 3;
  constexpr int loads = 3;
  constexpr double scale = 5;  // Brings the values near those of difficulty.
  const fem::Body& body = around.body();
  const fem::Level level(around.comm(), body, fem::Order::quadratic);
  const multigrid::Settings settings;
  const multigrid::Hierarchy hierarchy(body, level, settings, {vertex_in_region});
  const auto cycle = multigrid::make_multilevel<float>(hierarchy, settings);
  const auto r = precision::allocate<precision::Field<float>>("slowness r", level.nodes(), 1);
  const auto z = precision::allocate<precision::Field<float>>("slowness z", level.nodes(), 1);
  const auto q = precision::allocate<precision::Sums<float>>("slowness q", level.nodes(), 1);
  const Values scales = multigrid::node_scales(level);

  Values left(level.nodes());
  for (int load = 0; load < loads; ++load) {
    r[0].upload(multigrid::even_rough_load(body, level, load));
    krylov::Iterations spent;
    for (int i = 0; i < cycles; ++i) {
      cycle->apply(r, {{1}, 1}, z, spent);
      multigrid::elastic_operator(level)(z, q);
      krylov::combine(r[0], 1, r[0], -1, q[0]);
    }
    const std::vector<Point> forces = r[0].download();
    for (int n = 0; n < level.nodes(); ++n)
      left[n] += scales[n] > 0 ? dot(forces[n], forces[n]) / (scales[n] * scales[n] * loads) : 0;
  }

  Values means = around.sum([&](int e, int) {
    double mean = 0;
    for (const int node : level.dof_map().nodes_of(e)) mean += left[node] / 10;
    return mean;
  });
  const Values counts = around.sum([](int, int) { return 1; });
  for (std::size_t v = 0; v < means.size(); ++v)
    means[v] = std::min(scale * std::sqrt(means[v] / counts[v]), 2.0);
  return means;
}

}  // namespace kaname::region
