#pragma once

#include <functional>

#include "solver/krylov/preconditioner.hpp"

namespace kaname::krylov {

/// Sets `out` to a symmetric positive definite operator, one for each step, times `in`. Collective.
class Operator {
 public:
  /// `apply(in, out)` takes fields of either precision.
  template <std::invocable<MultiVector, MultiSums> Apply>
  explicit Operator(const Apply& apply) : wide_(apply), narrow_(apply) {}

  void operator()(const MultiVector& in, const MultiSums& out) const { wide_(in, out); }
  void operator()(const FieldsOf<float>& in, const SumsOf<float>& out) const { narrow_(in, out); }

 private:
  std::function<void(const MultiVector&, const MultiSums&)> wide_;
  std::function<void(const FieldsOf<float>&, const SumsOf<float>&)> narrow_;
};

enum class Status { converged, iteration_limit, breakdown, stalled };

struct StopRule {
  double residual = 0;  ///< The norm to reach, in the first step's system.
  std::int64_t max_iterations = 0;
  int patience = 0;  ///< How many iterations may pass without the residual halving; 0 for any number.
};

/// Conjugate gradients that tolerate a varying preconditioner, for several steps' systems as one. An
/// iteration has two reductions of three numbers, and the first step alone decides when to stop.
template <class Real>
class FlexibleCg {
 public:
  FlexibleCg(const VectorSpace& space, int steps);

  /// Adds to x the solution for the right-hand sides r, which have the given norms, and leaves the
  /// recurrence's residuals there, with the first one's norm and estimates of the others'. A breakdown leaves
  /// x and r consistent. Collective.
  Status solve(const Operator& matrix, Preconditioner& preconditioner, const FieldsOf<Real>& r,
               ColumnNumbers& norms, const FieldsOf<Real>& x, const StopRule& stop, Iterations& iterations);

 private:
  VectorSpace space_;
  FieldsOf<Real> z_;
  FieldsOf<Real> p_;
  SumsOf<Real> q_;
};

}  // namespace kaname::krylov
