#include "solver/dynamics/settle.hpp"

#include "parallel/store/archive.hpp"
#include "solver/dynamics/dead_load.hpp"
#include "solver/dynamics/rungs.hpp"
#include "solver/dynamics/static_solve.hpp"
#include "solver/krylov/norms.hpp"
#include "solver/terms/readings.hpp"

namespace kaname::dynamics {
namespace {

/// The problem as a slow load sees it: water flows, and nothing is damped.
Problem drained(Problem problem, bool is_elastic) {
  constexpr double poisson = 0.3;
  for (std::size_t m = 0; m < problem.materials.size(); ++m) {
    materials::Material& material = problem.materials[m];
    material.damping = 0;
    material.sand.is_saturated = false;
    if (is_elastic) material.model = materials::SoilModel::elastic;
    if (problem.gravity->material_drains[m])
      material.vp = std::min(material.vp, material.vs * std::sqrt((2 - 2 * poisson) / (1 - 2 * poisson)));
  }
  return problem;
}

/// A drained model under what the geostatic stress leaves of its weight.
struct Loaded {
  Loaded(const parallel::Communicator& comm, const Problem& problem, bool is_elastic, double tolerance)
      : model(comm, drained(problem, is_elastic), standing(problem)), weights(nodal_weights(model)) {
    const precision::Sums<double> sums("dead load", model.level.nodes());
    const precision::Field<double> load("dead load", model.level.nodes());
    const auto norm_with = [&](const std::vector<Point>& forces) {
      sums.upload(forces);
      model.level.complete(precision::MultiSums{{sums}, 1});
      krylov::copy(load, sums);
      return krylov::norm_of(model.level.space(), load);
    };
    const double rounding = 1e-9 * norm_with(weights);
    std::vector<Point> left = weights;
    for (int e = 0; e < model.level.element_count(); ++e)
      subtract_stresses(model, e, stresses_of(problem.gravity->elements[e]), left);
    const double size = norm_with(left);
    if (size > rounding) solve.emplace(model).bear(load, std::max(tolerance, 0.1 * rounding / size));
  }

  /// Calls `visit(element, stresses)` with what the load has added.
  void for_each_change(const std::function<void(int, const CornerStresses&)>& visit) const {
    if (!solve) {
      for (int e = 0; e < model.level.element_count(); ++e) visit(e, {});
      return;
    }
    terms::read_all(solve->solid(), solve->displacement(),
                    [&](int e, const terms::Reading& reading) { visit(e, std::to_array(reading.stress)); });
  }

  void count_iterations(Settled& settled) const {
    settled.newton_iterations += solve ? static_cast<double>(solve->newton_iterations()) : 0;
    settled.outer_iterations += solve ? static_cast<double>(solve->outer_iterations()) : 0;
  }

  Model model;
  std::vector<Point> weights;
  std::optional<StaticSolve> solve;  ///< None where the ground is level and bare.
};

// Elastically, or a footing would stand on the strength of the bare surface.
void choose_bands(const parallel::Communicator& comm, Problem& problem) {
  Settled& settled = problem.gravity->settled;
  std::vector<double> rises(problem.part.mesh.elements.size());
  if (!problem.gravity->ladders.empty()) {
    const Loaded loaded(comm, problem, true, 1e-6);
    loaded.for_each_change([&](int e, const CornerStresses& change) {
      for (int i = 0; i < 12; ++i) rises[e] -= change[i / 3][i % 3] / 12;
    });
    loaded.count_iterations(settled);
  }
  settled.element_to_rung = find_rungs(problem, rises);
  move_to_rungs(comm, problem);
}

void note_stresses(const Loaded& loaded, Gravity& gravity) {
  const Model& model = loaded.model;
  Settled& settled = gravity.settled;
  settled.stresses.resize(24 * gravity.elements.size());
  std::vector<Point> left = loaded.weights;
  loaded.for_each_change([&](int e, const CornerStresses& change) {
    CornerStresses total = stresses_of(gravity.elements[e]);
    for (int i = 0; i < 24; ++i)
      settled.stresses[std::size_t{24} * e + i] =
          static_cast<float>(total[i / 6][i % 6] += change[i / 6][i % 6]);
    subtract_stresses(model, e, total, left);
  });
  for (int node = 0; node < left.size(); ++node) {
    settled.weight -= loaded.weights[node][2];
    if (node_is_fixed(model.body, model.level.dof_map(), node)) settled.reaction -= left[node][2];
  }
  settled.weight = model.level.comm().sum(settled.weight);
  settled.reaction = model.level.comm().sum(settled.reaction);
}

void note_movement(const parallel::Communicator& comm, const StaticSolve& solve, Settled& settled) {
  for (const Point& moved : solve.displacement().download()) {
    settled.settlement = std::max(settled.settlement, -moved[2]);
    settled.heave = std::max(settled.heave, moved[2]);
  }
  settled.settlement = comm.max(settled.settlement);
  settled.heave = comm.max(settled.heave);
  settled.peak_strain = solve.peak_strain(solve.displacement()).value;
}

}  // namespace

terms::SoilMemory settle(const parallel::Communicator& comm, Problem& problem) {
  const parallel::Phase phase("gravity");
  choose_bands(comm, problem);
  const Loaded loaded(comm, problem, false, 1e-7);
  note_stresses(loaded, *problem.gravity);
  loaded.count_iterations(problem.gravity->settled);
  if (!loaded.solve) return {};
  note_movement(comm, *loaded.solve, problem.gravity->settled);
  const terms::SoilMemory& memory = loaded.solve->solid().memory();
  return {.packs = memory.packs, .history = memory.history, .peaks = memory.peaks};
}

void restore_settled(const parallel::Communicator& comm, store::Archive& archive, Problem& problem) {
  Settled& settled = problem.gravity->settled;
  settled.element_to_rung.resize(problem.part.element_ids.size());
  settled.stresses.resize(24 * problem.part.element_ids.size());
  serialize_settled(archive, problem.part, settled);
  move_to_rungs(comm, problem);
}

void serialize_settled(store::Archive& archive, const mesh::Part& part, Settled& settled) {
  std::vector<parallel::Key> keys(part.element_ids.size());
  for (std::size_t e = 0; e < keys.size(); ++e) keys[e] = {part.element_ids[e], 0};
  archive.rows(keys, "gravity/rungs", settled.element_to_rung);
  archive.rows(keys, "gravity/stresses", settled.stresses, 24);
  archive.common("gravity/weight", settled.weight);
  archive.common("gravity/reaction", settled.reaction);
  archive.common("gravity/settlement", settled.settlement);
  archive.common("gravity/heave", settled.heave);
  archive.common("gravity/peak_strain", settled.peak_strain);
  archive.common("gravity/newton_iterations", settled.newton_iterations);
  archive.common("gravity/outer_iterations", settled.outer_iterations);
}

}  // namespace kaname::dynamics
