#include "solver/dynamics/static_solve.hpp"

#include "core/error.hpp"
#include "mesh/geometry.hpp"
#include "solver/dynamics/line_search.hpp"
#include "solver/krylov/norms.hpp"
#include "solver/terms/readings.hpp"

namespace kaname::dynamics {
namespace {

/// Past this, small strains mean nothing.
constexpr double collapse_strain = 0.25;

// With no mass every place is as hard as any other, and the networks have not seen such a system.
multigrid::Settings static_settings(multigrid::Settings settings) {
  settings.steps_at_once = 1;
  settings.region = settings.zone = multigrid::Region::none;
  settings.open = {};
  return settings;
}

precision::MultiVector one_field(const Model& model, const char* label) {
  return precision::allocate<precision::Field<double>>(label, model.level.nodes(), 1);
}

}  // namespace

StaticSolve::StaticSolve(const Model& model)
    : model_(model),
      solver_(model.body, model.level, static_settings(model.problem.solver)),
      solid_(model.level, model.body, model.laws, 1),
      terms_{model.level, {&solid_}},
      trial_{one_field(model, "trial increment"), {}, one_field(model, "no acceleration")},
      springs_{.total = {"spring force", model.level.nodes()}},
      displacement_("displacement", model.level.nodes()),
      unbalanced_("unbalanced load", model.level.nodes()),
      forces_(precision::allocate<precision::Sums<double>>("trial force", model.level.nodes(), 1)),
      residual_(one_field(model, "residual")),
      correction_(one_field(model, "correction")) {
  for (auto& feed : springs_.feed) feed = forces_[0];  // Nothing relaxes.
}

void StaticSolve::bear(const precision::Field<double>& load, double tolerance) {
  constexpr double least_step = 1.0 / 64, rough_tolerance = 1e-3;
  const double size = krylov::norm_of(model_.level.space(), load);
  double step = solid_.yields() ? 0.25 : 1;
  for (double borne = 0; borne < 1;) {
    krylov::combine(unbalanced_, borne + step, load, -1, springs_.total);
    if (find_increment((borne + step < 1 ? rough_tolerance : tolerance) * size)) {
      commit();
      borne += step;
    } else if (solid_.yields() && step > least_step) {
      step /= 2;
      krylov::combine(trial_.increment[0], 0, displacement_, 0, displacement_);
    } else {
      give_way(borne);
    }
  }
}

// It starts from the last increment.
bool StaticSolve::find_increment(double accepted) {
  constexpr int max_newton_iterations = 40;
  const krylov::Operator tangent([&](const auto& in, const auto& out) { terms_.apply_tangent(in, out); });
  const precision::Field<double>& increment = trial_.increment[0];
  double left = evaluate();
  for (int iteration = 0; !(left <= accepted); ++iteration, ++newton_iterations_) {
    if (iteration == max_newton_iterations || !std::isfinite(left)) return false;
    correction_[0].set_zero();
    krylov::ColumnNumbers norms{.count = 1};
    norms[0] = left;
    const double aim = std::max(0.9 * accepted, solid_.yields() ? 0.03 * left : 0);
    solver_.solve(tangent, residual_, norms, correction_, aim, 2LL * solver_.settings().max_iterations);
    krylov::combine(residual_[0], 1, unbalanced_, -1, forces_[0]);
    search_line([&] { return -krylov::dot_of(model_.level.space(), correction_[0], residual_[0]); },
                [&](double share) {
                  krylov::combine(increment, 1, increment, share, correction_[0]);
                  left = evaluate();
                });
    krylov::combine(correction_[0], 1, displacement_, 1, increment);
    if (solid_.yields() && peak_strain(correction_[0]).value > collapse_strain) return false;
  }
  return true;
}

double StaticSolve::evaluate() {
  terms_.forces(trial_, forces_);
  krylov::combine(residual_[0], 1, unbalanced_, -1, forces_[0]);
  return krylov::norm_of(model_.level.space(), residual_[0]);
}

void StaticSolve::commit() {
  krylov::combine(displacement_, 1, displacement_, 1, trial_.increment[0]);
  solid_.commit(trial_.increment[0], displacement_, springs_);
  model_.level.complete(precision::MultiSums{{springs_.total}, 1});
}

StaticSolve::Strain StaticSolve::peak_strain(const precision::Field<double>& displacement) const {
  const std::vector<int>& slot_to_element = model_.level.dof_map().slot_to_element;
  const precision::Array<float> slot_to_peak("strain peaks", slot_to_element.size());
  terms::raise_strain_peaks(model_.level, displacement, slot_to_peak);
  const std::vector<float> peaks = precision::download(slot_to_peak);
  const mesh::Part& part = model_.problem.part;
  Strain worst;
  for (std::size_t slot = 0; slot < peaks.size(); ++slot) {
    const int e = slot_to_element[slot];
    if (e < 0 || peaks[slot] <= worst.value) continue;
    const int material = part.mesh.element_to_material[e];
    if (model_.problem.materials[material].yields())
      worst = {peaks[slot], part.origin + mesh::centre(part.mesh.corners(e)), material};
  }
  const parallel::Communicator& comm = model_.level.comm();
  comm.broadcast(worst, comm.rank_of_max(worst.value));
  return worst;
}

void StaticSolve::give_way(double borne) {
  krylov::combine(correction_[0], 1, displacement_, 1, trial_.increment[0]);
  const Strain worst = peak_strain(correction_[0]);
  if (worst.value == 0) {
    throw SolutionError(
        "gravity finds no equilibrium. Check that every part of the model stands on something, or raise "
        "solver.max_iterations.");
  }
  throw SolutionError(
      "the ground gives way under gravity, at {:.0f} % of the load: '{}' is strained by {:.3g} % at ({:.5g}, "
      "{:.5g}, {:.5g}). Check the weights and the soil's strength there, or give it a lining, a deeper "
      "footing or piles.",
      100 * borne, model_.problem.materials[worst.material].name, 100 * worst.value, worst.at[0], worst.at[1],
      worst.at[2]);
}

}  // namespace kaname::dynamics
