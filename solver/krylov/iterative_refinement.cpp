#include "solver/krylov/iterative_refinement.hpp"

#include <algorithm>

#include "solver/krylov/norms.hpp"

namespace kaname::krylov {

using precision::allocate;
using precision::Field;

IterativeRefinement::IterativeRefinement(const VectorSpace& space, int steps)
    : space_(space),
      cg_(space, steps),
      r_(allocate<Field<float>>("round r", space.nodes, steps)),
      x_(allocate<Field<float>>("round x", space.nodes, steps)),
      part_(allocate<Field<double>>("round's solution", space.nodes, steps)),
      product_(allocate<precision::Sums<double>>("round's product", space.nodes, steps)) {}

Status IterativeRefinement::solve(const Operator& matrix, Preconditioner& preconditioner,
                                  const MultiVector& r, ColumnNumbers& norms, const MultiVector& x,
                                  const StopRule& stop, Iterations& iterations) {
  constexpr double furthest = 1e-5;
  constexpr double most_drift = 0.01;
  constexpr int check_every = 16;
  const parallel::Phase phase("outer vectors");
  const int steps = r.count;
  const std::int64_t last = iterations.outer + stop.max_iterations;
  while (!(norms[0] <= stop.residual)) {
    ColumnNumbers scales = norms;
    for (int k = 0; k < steps; ++k) {
      if (k > 0 && !std::isfinite(scales[k])) scales[k] = 0;
      norms[k] = scales[k] > 0 ? 1 : 0;
      convert_scaled(r_[k], scales[k] > 0 ? 1 / scales[k] : 0, r[k]);
      x_[k].set_zero();
    }
    // Two even rounds are better than a long one and a short one.
    const double wanted = stop.residual / scales[0];
    const double aim = wanted >= furthest ? wanted : std::max(std::sqrt(wanted), furthest);
    const Status status = cg_.solve(matrix, preconditioner, r_.first(steps), norms, x_.first(steps),
                                    {aim, last - iterations.outer, stop.patience}, iterations);
    if (status == Status::breakdown) {
      norms = scales;
      return status;
    }
    for (int k = 0; k < steps; ++k) add_scaled(x[k], scales[k], x_[k]);
    if (status == Status::converged && aim == wanted && rounds_++ % check_every != 0) {
      for (int k = 0; k < steps; ++k) {
        convert_scaled(r[k], scales[k], r_[k]);
        norms[k] *= scales[k];
      }
      return status;
    }
    recompute(matrix, scales, r, norms);
    if (status != Status::converged) return status;
    if (!(norms[0] < (aim + most_drift) * scales[0])) return Status::stalled;
    if (aim == wanted) break;
  }
  return Status::converged;
}

void IterativeRefinement::recompute(const Operator& matrix, const ColumnNumbers& scales, const MultiVector& r,
                                    ColumnNumbers& norms) const {
  for (int k = 0; k < r.count; ++k) convert_scaled(part_[k], scales[k], x_[k]);
  matrix(part_.first(r.count), product_.first(r.count));
  for (int k = 0; k < r.count; ++k) combine(r[k], 1, r[k], -1, product_[k]);
  norms = norms_of(space_, r);
}

}  // namespace kaname::krylov
