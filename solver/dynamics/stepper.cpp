#include "solver/dynamics/stepper.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "parallel/store/archive.hpp"
#include "solver/dynamics/line_search.hpp"
#include "solver/krylov/norms.hpp"

namespace kaname::dynamics {
namespace {

using krylov::combine;
using precision::allocate;
using precision::Field;
using precision::Sums;

constexpr double finest_for_a_guess = 1e-7;

/// How far it pays to cut the next residual. A solve took the last from `before` to `predicted`, and the soil
/// left it at `found`: the tangent will miss by as much again.
double useful_cut(double before, double predicted, double found) {
  constexpr double loosest = 0.3;
  return std::min(2 * std::sqrt(std::max(found * found - predicted * predicted, 0.0)) / before, loosest);
}

}  // namespace

Stepper::Stepper(const Model& model, multigrid::Solver& solver, const terms::SoilMemory& settled)
    : model_(model),
      solver_(solver),
      window_(solver.settings().steps_at_once),
      loads_(model),
      state_(model, loads_.initial(), window_, settled),
      trial_{allocate<Field<double>>("trial increment", model.level.nodes(), window_),
             allocate<Field<double>>("trial velocity", model.level.nodes(), window_),
             allocate<Field<double>>("trial acceleration", model.level.nodes(), window_)},
      unbalanced_(allocate<Sums<double>>("unbalanced load", model.level.nodes(), window_)),
      forces_(allocate<Sums<double>>("trial force", model.level.nodes(), window_)),
      residual_(allocate<Field<double>>("residual", model.level.nodes(), window_)),
      correction_(allocate<Field<double>>("correction", model.level.nodes(), window_)) {}

const Field<double>& Stepper::next_load() {
  for (; inputs_.count < window_; ++inputs_.count) inputs_[inputs_.count] = loads_.next();
  const parallel::Phase phase("step load");
  state_.unbalanced_loads(loads_.nodes(), inputs_, unbalanced_);
  correction_[0].set_zero();
  state_.complete_trial({correction_.first(1), trial_.velocity, trial_.acceleration}, inputs_);
  state_.all_terms.inertia(trial_, forces_.first(1));
  combine(residual_[0], 1, unbalanced_[0], -1, forces_[0]);
  return residual_[0];
}

Stepper::Guess Stepper::next_guess() {
  const double load = krylov::norm_of(model_.level.space(), next_load());
  evaluate_guess();
  return {residual_[0], guess_norm_, accepted_residual(load)};
}

// In a window the step has long left its guess behind, and that stood on steps that had not converged.
void Stepper::evaluate_guess() {
  state_.guess_last(correction_.first(1));
  std::swap(trial_.increment[0], correction_[0]);
  trial_.is_rough = false;
  evaluate(false);
  std::swap(trial_.increment[0], correction_[0]);
  guess_norm_ = norms_[0];
}

void Stepper::advance() {
  // The squares of a smaller load would underflow.
  constexpr double least_load = 1e-100;
  const parallel::Phase phase("newton vectors");
  const double load = krylov::norm_of(model_.level.space(), next_load());
  if (!std::isfinite(load)) fail(load, "its load is not finite");
  if (load < least_load) {
    trial_.increment[0].set_zero();
  } else {
    max_residual_ = std::max(max_residual_, find_equilibrium(load) / load);
  }
  state_.commit(trial_.increment[0], inputs_[0]);
  slide_window();
}

double Stepper::find_equilibrium(double load) {
  constexpr int max_newton_iterations = 200;
  // After these, the rounding of FP32 springs might be what keeps the residual up.
  constexpr int rough_iterations = 2;
  const multigrid::Settings& settings = solver_.settings();
  const std::int64_t last_iteration = solver_.iterations().outer + settings.max_iterations;
  const krylov::Operator tangent(
      [&](const auto& in, const auto& out) { state_.all_terms.apply_tangent(in, out); });
  const bool is_linear = !state_.solid.yields() && window_ == 1;

  const bool may_be_rough = !is_linear && !precision::gpu_shape;
  if (window_ > 1 && settings.guess_tolerance < 1 && settings.tolerance > finest_for_a_guess)
    evaluate_guess();
  trial_.is_rough = may_be_rough;
  evaluate(true);
  if (!(norms_[0] <= 1e3 * load)) {
    for (int k = 0; k < window_; ++k) trial_.increment[k].set_zero();
    evaluate(true);
  }
  if (window_ == 1) guess_norm_ = norms_[0];
  const double accepted = accepted_residual(load);
  // Block Jacobi leaves its residual in the smoothest modes, where it means four times the error in the
  // motion.
  const double aim = (settings.design == multigrid::Design::jacobi ? 0.25 : 0.9) * accepted;
  const double finest_cut = std::pow(settings.newton_tolerance, 1.0 / window_);
  double cut = finest_cut;
  for (int iteration = 0; !is_accepted(accepted); ++iteration, ++newton_iterations_) {
    if (!std::isfinite(norms_[0])) fail(load, "its residual is not finite");
    if (norms_.count < window_) evaluate(true);
    if (iteration == max_newton_iterations) fail(load, "the nonlinear iteration does not converge");
    double rough = is_linear ? 0 : cut * norms_[0];
    const bool is_last = rough < 3 * accepted;
    // Where two solves will do, an even split wastes least on the tangent of the guess.
    if (iteration == 0) rough = std::max(rough, std::sqrt(accepted * norms_[0]));
    for (int k = 0; k < window_; ++k) correction_[k].set_zero();
    krylov::ColumnNumbers left = norms_;
    const krylov::Status status = solver_.solve(tangent, residual_, left, correction_, is_last ? aim : rough,
                                                last_iteration - solver_.iterations().outer);
    if (status != krylov::Status::converged) norms_ = left;
    if (status == krylov::Status::iteration_limit) {
      fail(load, fmt::format("solver.max_iterations = {} was reached", settings.max_iterations));
    }
    if (status != krylov::Status::converged) fail(load, "the linear solver broke down");
    trial_.is_rough = may_be_rough && !is_last && iteration < rough_iterations;
    const double before = norms_[0];
    move_along_correction(!is_last);
    cut = std::max(finest_cut, useful_cut(before, left[0], norms_[0]));
  }
  return norms_[0];
}

// The load is mostly momentum. What the guess leaves is the change of acceleration, whose error counts. Where
// that is little, motion is slow beside the step, and the errors of many steps add up: hence the power.
double Stepper::accepted_residual(double load) const {
  const multigrid::Settings& settings = solver_.settings();
  const double of_guess = std::max(finest_for_a_guess * load,
                                   settings.guess_tolerance * std::pow(guess_norm_ / load, 1.5) * load);
  return settings.guess_tolerance < 1 ? std::min(settings.tolerance * load, of_guess)
                                      : settings.tolerance * load;
}

bool Stepper::is_accepted(double residual) {
  if (norms_[0] <= residual && std::exchange(trial_.is_rough, false)) evaluate(false);
  return norms_[0] <= residual;
}

void Stepper::evaluate(bool keep_tangent) {
  const int steps = keep_tangent ? window_ : 1;
  state_.complete_trial({trial_.increment.first(steps), trial_.velocity, trial_.acceleration}, inputs_);
  trial_.keeps_tangent = keep_tangent;
  state_.all_terms.forces(trial_, forces_.first(steps));
  for (int k = 0; k < steps; ++k) combine(residual_[k], 1, unbalanced_[k], -1, forces_[k]);
  norms_ = krylov::norms_of(model_.level.space(), residual_.first(steps));
}

void Stepper::move_along_correction(bool keep_tangent) {
  combine(residual_[0], 1, unbalanced_[0], -1, forces_[0]);
  search_line([&] { return -krylov::dot_of(model_.level.space(), correction_[0], residual_[0]); },
              [&](double share) {
                const bool is_cut = share < 0;
                for (int k = 0; k < (is_cut ? 1 : window_); ++k)
                  combine(trial_.increment[k], 1, trial_.increment[k], share, correction_[k]);
                evaluate(keep_tangent || is_cut);
              });
}

void Stepper::slide_window() {
  precision::MultiVector& increments = trial_.increment;
  std::rotate(increments.of, increments.of + 1, increments.of + window_);
  state_.guess_last(increments);
  std::shift_left(inputs_.of, inputs_.of + inputs_.count--, 1);
}

// The loads do not depend on the model's response, so computing them again brings back the free field.
void Stepper::serialize(store::Archive& archive) {
  const int before = state_.steps_done;
  state_.serialize(archive);
  for (int step = before; step < state_.steps_done; ++step) state_.last_input = loads_.next();
  for (int k = 1; archive.restoring() && k <= window_; ++k) state_.guess_last(trial_.increment.first(k));
}

void Stepper::fail(double load, std::string_view cause) const {
  const Problem& problem = model_.problem;
  const double tolerance = solver_.settings().tolerance;
  const double asked = accepted_residual(load) / load;
  throw SolutionError(
      "no convergence in step {} (t = {:g} s): {}. The residual is {:.3g} of the load, and solver.tolerance "
      "is {:g}{}. Raise solver.max_iterations or the tolerance, shorten time.step, or check the motion's "
      "scale and units.",
      state_.steps_done + 1, problem.start + (state_.steps_done + 1) * problem.step, cause, norms_[0] / load,
      tolerance,
      asked < 0.99 * tolerance ? fmt::format(", but solver.guess_tolerance asks for {:.3g}", asked) : "");
}

}  // namespace kaname::dynamics
