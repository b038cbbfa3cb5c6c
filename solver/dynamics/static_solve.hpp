#pragma once

#include "solver/dynamics/model.hpp"
#include "solver/multigrid/solver.hpp"
#include "solver/terms/solid.hpp"

namespace kaname::dynamics {

/// Loads a model that is `standing`, in as many steps as its soil needs.
class StaticSolve {
 public:
  /// Collective.
  explicit StaticSolve(const Model& model);

  /// Finds the equilibrium with a load of which all ranks have the whole at their nodes, to a residual of
  /// `tolerance` times its norm. Throws SolutionError if the ground gives way. Collective.
  void bear(const precision::Field<double>& load, double tolerance);

  const terms::Solid& solid() const { return solid_; }
  const precision::Field<double>& displacement() const { return displacement_; }
  std::int64_t newton_iterations() const { return newton_iterations_; }
  std::int64_t outer_iterations() const { return solver_.iterations().outer; }

  struct Strain {
    double value = 0;
    Point at{};  ///< In the user's coordinates.
    int material = 0;
  };
  /// The greatest in any element that can yield. Collective.
  Strain peak_strain(const precision::Field<double>& displacement) const;

 private:
  bool find_increment(double accepted);
  /// Gives the residual's norm.
  double evaluate();
  void commit();
  [[noreturn]] void give_way(double borne);

  const Model& model_;
  multigrid::Solver solver_;
  terms::Solid solid_;
  terms::Terms terms_;
  terms::Trial trial_;
  terms::SpringForces springs_;
  precision::Field<double> displacement_;
  precision::Field<double> unbalanced_;
  precision::MultiSums forces_;
  precision::MultiVector residual_;
  precision::MultiVector correction_;
  std::int64_t newton_iterations_ = 0;
};

}  // namespace kaname::dynamics
