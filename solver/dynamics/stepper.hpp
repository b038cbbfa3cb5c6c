#pragma once

#include "solver/dynamics/state.hpp"
#include "solver/multigrid/solver.hpp"

namespace kaname::dynamics {

/// Finds each step's equilibrium by an inexact Newton iteration, the same for every linear solver.
///
/// With several steps at once, a window of the following steps is iterated beside the current one, each on
/// the latest increments of those before it. They become the starting guesses as the window slides.
class Stepper {
 public:
  /// Collective.
  Stepper(const Model& model, multigrid::Solver& solver, const terms::SoilMemory& settled = {});

  /// Throws SolutionError, leaving the state as it was, if there is no equilibrium. Collective.
  void advance();

  /// The next step's load b, on the free nodes. Collective.
  const precision::Field<double>& next_load();

  /// What the next step's first guess leaves, and the norm at which that step would be accepted.
  struct Guess {
    precision::Field<double> residual;  ///< Until the next call.
    double norm = 0;
    double accepted = 0;
  };
  /// Collective.
  Guess next_guess();

  /// Saves the state, or restores it before the first step. Collective.
  void serialize(store::Archive& archive);

  const State& state() const { return state_; }
  std::int64_t newton_iterations() const { return newton_iterations_; }
  double max_residual() const { return max_residual_; }

 private:
  /// Returns the residual's norm.
  double find_equilibrium(double load);
  double accepted_residual(double load) const;
  /// Only ever on a residual in FP64.
  bool is_accepted(double residual);
  /// Without the tangent, of the current step alone.
  void evaluate(bool keep_tangent);
  void evaluate_guess();
  void move_along_correction(bool keep_tangent);
  void slide_window();
  [[noreturn]] void fail(double load, std::string_view cause) const;

  const Model& model_;
  multigrid::Solver& solver_;
  int window_;
  Loads loads_;
  State state_;
  precision::PerColumn<Input> inputs_;
  terms::Trial trial_;
  precision::MultiSums unbalanced_;
  precision::MultiSums forces_;
  precision::MultiVector residual_;
  precision::MultiVector correction_;
  krylov::ColumnNumbers norms_;
  double guess_norm_ = 0;
  std::int64_t newton_iterations_ = 0;
  double max_residual_ = 0;
};

}  // namespace kaname::dynamics
