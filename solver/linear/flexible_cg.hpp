#pragma once

#include <functional>

#include "solver/linear/preconditioner.hpp"

namespace kaname::linear {

/// Sets `out` to a symmetric positive definite operator, one for each step, times `in`. Collective.
using Operator = std::function<void(const StepFields& in, const StepSums& out)>;

enum class Status { converged, iteration_limit, breakdown, stalled };

struct StopRule {
  double residual = 0;  ///< The norm to reach, in the first step's system.
  std::int64_t max_iterations = 0;
  int patience = 0;  ///< How many iterations may pass without the residual halving; 0 for any number.
};

/// Conjugate gradients in FP64 that tolerate a varying preconditioner, for several steps' systems side by
/// side. They share their sweeps and reductions, and the first alone decides when to stop.
class FlexibleCg {
 public:
  FlexibleCg(const fem::Level& level, int steps);

  /// Adds to x the solution for the right-hand sides r, which have the given norms, and leaves the
  /// recurrence's residuals and their norms there. A breakdown leaves x and r consistent. Collective.
  Status solve(const Operator& matrix, Preconditioner& preconditioner, const StepFields& r,
               StepNumbers& norms, const StepFields& x, const StopRule& stop, Iterations& iterations);

 private:
  const fem::Level& level_;
  StepFields z_;
  StepFields p_;
  StepSums q_;
};

}  // namespace kaname::linear
