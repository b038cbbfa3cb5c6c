#pragma once

#include "solver/dynamics/state.hpp"
#include "solver/multigrid/solver.hpp"

namespace kaname::dynamics {

/// Keeps the preconditioner in step with sand that liquefies.
class Softening {
 public:
  explicit Softening(const Model& model);

  /// To be called before each step. Collective.
  void follow(const terms::Solid& solid, multigrid::Solver& solver, const multigrid::Placement& placement);

 private:
  fem::Body softened_body() const;

  const Model& model_;
  std::vector<std::int8_t> element_to_halvings_;  ///< Of the softness that the preconditioner is built for.
  std::int64_t next_look_ = 0;                    ///< In outer iterations; negative for never.
};

}  // namespace kaname::dynamics
