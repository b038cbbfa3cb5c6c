#include "solver/dynamics/softening.hpp"

#include "solver/fem/places.hpp"
#include "solver/materials/sand.hpp"
#include "solver/terms/readings.hpp"

namespace kaname::dynamics {
namespace {

/// The vertices of softened sand that ranks share. It is nearly incompressible, and a row of the smoother
/// cannot move what lies beyond them. Collective.
std::vector<bool> seam_of(const Model& model, const std::vector<float>& element_to_lost) {
  const fem::DofMap& dof_map = model.level.dof_map();
  std::vector<bool> is_shared(dof_map.nodes());
  for (const auto& [rank, nodes] : dof_map.shared) {
    for (const int node : nodes) is_shared[node] = true;
  }
  std::vector<bool> vertex_on_seam(model.body.mesh.vertices.size());
  for (std::size_t e = 0; e < element_to_lost.size(); ++e) {
    if (element_to_lost[e] <= 0) continue;
    for (const int v : model.body.mesh.elements[e]) vertex_on_seam[v] = is_shared[dof_map.vertex_to_node[v]];
  }
  return fem::chosen_anywhere(model.level, vertex_on_seam);
}

}  // namespace

Softening::Softening(const Model& model) : model_(model), element_to_halvings_(model.level.element_count()) {
  if (std::ranges::none_of(model.problem.materials, &materials::Material::liquefies)) next_look_ = -1;
}

fem::Body Softening::softened_body() const {
  fem::Body body = model_.body;
  const std::size_t count = body.moduli.size();
  const int most = static_cast<int>(-std::log2(materials::softness(1 - materials::least_effective_share)));
  for (std::size_t m = 0; m < most * count; ++m) {
    materials::Moduli moduli = body.moduli[m % count];
    const double left = std::ldexp(1.0, -static_cast<int>(m / count + 1));
    moduli.varying_bulk = std::min(moduli.varying_bulk, materials::bulk_cap * left * moduli.shear);
    moduli.shear *= std::sqrt(left);  // Dilation gives back the rest, at times and in one direction.
    body.moduli.push_back(moduli);
  }
  for (std::size_t e = 0; e < element_to_halvings_.size(); ++e)
    body.mesh.element_to_material[e] += static_cast<int>(count) * element_to_halvings_[e];
  return body;
}

void Softening::follow(const terms::Solid& solid, multigrid::Solver& solver,
                       const multigrid::Placement& placement) {
  // Building a preconditioner costs as much as some hundred iterations.
  constexpr int iterations_per_look = 100, iterations_per_build = 1000;
  const std::int64_t done = solver.iterations().outer;
  if (next_look_ < 0 || done < next_look_) return;
  const parallel::Phase phase("softening");
  next_look_ = done + iterations_per_look;
  const std::vector<float> lost = terms::lost_shares(solid);
  std::vector<std::int8_t> halvings(lost.size());
  std::array<std::int64_t, 2> stale_and_soft{};
  for (std::size_t e = 0; e < lost.size(); ++e) {
    halvings[e] = static_cast<std::int8_t>(-std::log2(materials::softness(1.0 * lost[e])));
    stale_and_soft[0] += halvings[e] >= element_to_halvings_[e] + 2 ? 1 : 0;
    stale_and_soft[1] += lost[e] > 0 ? 1 : 0;
  }
  model_.level.comm().sum(stale_and_soft);
  if (50 * stale_and_soft[0] <= stale_and_soft[1]) return;
  element_to_halvings_ = std::move(halvings);
  solver.follow(softened_body(), placement, seam_of(model_, lost));
  next_look_ = done + iterations_per_build;
}

}  // namespace kaname::dynamics
