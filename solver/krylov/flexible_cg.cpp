#include "solver/krylov/flexible_cg.hpp"

#include <algorithm>
#include <limits>

#include "solver/krylov/vectors.hpp"

namespace kaname::krylov {
namespace {

using precision::Field;
using precision::Sums;

template <class Real>
using Weights = precision::PerColumn<Real>;

/// Those that make each step's residual count as much as the first's; zero for one that is not finite.
template <class Real>
Weights<Real> equal_weights(const ColumnNumbers& norms) {
  Weights<Real> weights{.count = norms.count};
  for (int k = 0; k < norms.count; ++k) {
    const auto weight = static_cast<Real>(std::pow(norms[0] / norms[k], 2));
    weights[k] = std::isfinite(weight) ? weight : 0;
  }
  return weights;
}

/// This rank's part of z . r and z . q over all steps, and of the first step's r . r.
template <class Real>
std::array<double, 3> measure_direction(int owned, const Weights<Real>& weights, const FieldsOf<Real>& z,
                                        const FieldsOf<Real>& r, const SumsOf<Real>& q) {
  parallel::count_work((6 + 12.0 * r.count) * owned, r.count * (2 * z[0].bytes() + q[0].bytes()));
  return precision::sum_lanes<Real, 1, 3>(
      "outer dots", owned, owned, KOKKOS_LAMBDA(int i) {
        const auto z0 = z[0].load(i);
        const auto r0 = r[0].load(i);
        precision::Terms<Real, 3> terms{dot(z0, r0), dot(z0, q[0].load(i)), dot(r0, r0)};
        for (int k = 1; k < r.count; ++k) {
          if (weights[k] == 0) continue;
          const auto zk = z[k].load(i);
          terms[0] += weights[k] * dot(zk, r[k].load(i));
          terms[1] += weights[k] * dot(zk, q[k].load(i));
        }
        return terms;
      });
}

/// This rank's part of p . q over all steps, and of the first step's r . q and q . q.
template <class Real>
std::array<double, 3> measure_curvature(int owned, const Weights<Real>& weights, const FieldsOf<Real>& p,
                                        const FieldsOf<Real>& r, const SumsOf<Real>& q) {
  parallel::count_work((12 + 6.0 * r.count) * owned, r[0].bytes() + r.count * (p[0].bytes() + q[0].bytes()));
  return precision::sum_lanes<Real, 1, 3>(
      "outer curvature", owned, owned, KOKKOS_LAMBDA(int i) {
        const auto q0 = q[0].load(i);
        precision::Terms<Real, 3> terms{dot(p[0].load(i), q0), dot(r[0].load(i), q0), dot(q0, q0)};
        for (int k = 1; k < r.count; ++k) {
          if (weights[k] != 0) terms[0] += weights[k] * dot(p[k].load(i), q[k].load(i));
        }
        return terms;
      });
}

template <class Real>
void step_along(Real alpha, const Field<Real>& p, const Sums<Real>& q, const Field<Real>& x,
                const Field<Real>& r) {
  parallel::count_work(12.0 * p.items(), 5 * p.bytes() + q.bytes());
  precision::for_lanes<Real>(
      "outer update", p.items(), KOKKOS_LAMBDA(int i) {
        x.store(i, x.load(i) + p.load(i) * alpha);
        r.store(i, r.load(i) - q.load(i) * alpha);
      });
}

}  // namespace

template <class Real>
FlexibleCg<Real>::FlexibleCg(const VectorSpace& space, int steps)
    : space_(space),
      z_(precision::allocate<Field<Real>>("outer z", space.nodes, steps)),
      p_(precision::allocate<Field<Real>>("outer p", space.nodes, steps)),
      q_(precision::allocate<Sums<Real>>("outer q", space.nodes, steps)) {}

template <class Real>
Status FlexibleCg<Real>::solve(const Operator& matrix, Preconditioner& preconditioner,
                               const FieldsOf<Real>& r, ColumnNumbers& norms, const FieldsOf<Real>& x,
                               const StopRule& stop, Iterations& iterations) {
  const parallel::Phase phase("outer vectors");
  const parallel::Communicator& comm = space_.comm;
  // The new residual's square is a difference, whose rounding must not pass for convergence.
  constexpr double least_share = 1e3 * std::numeric_limits<Real>::epsilon();
  const int steps = r.count;
  const FieldsOf<Real> z = z_.first(steps);
  const Weights<Real> weights = equal_weights<Real>(norms);
  double curvature = 0;
  double milestone = norms[0];
  for (std::int64_t done = 0, milestone_at = 0;; ++done) {
    if (norms[0] <= stop.residual) return Status::converged;
    if (done >= stop.max_iterations) return Status::iteration_limit;
    if (norms[0] < milestone / 2) std::tie(milestone, milestone_at) = std::pair(norms[0], done);
    if (stop.patience > 0 && done - milestone_at >= stop.patience) return Status::stalled;

    ++iterations.outer;
    preconditioner.apply(r, norms, z, iterations);
    std::array<double, 3> before = measure_direction(space_.owned, weights, z, r, q_);
    comm.sum(std::span(before));
    const auto [zr, zq, rr] = before;
    norms[0] = std::sqrt(rr);
    if (norms[0] <= stop.residual) return Status::converged;
    for (int k = 0; k < steps; ++k) {
      // A varying preconditioner breaks the usual recurrence, so make p conjugate to its predecessor
      // directly.
      if (done > 0) {
        combine(p_[k], 1, z[k], -zq / curvature, p_[k]);
      } else {
        p_[k].assign(z[k]);
      }
    }

    matrix(p_.first(steps), q_.first(steps));
    std::array<double, 3> after = measure_curvature(space_.owned, weights, p_, r, q_);
    comm.sum(std::span(after));
    const auto [pq, rq, qq] = after;
    curvature = pq;
    if (!(curvature > 0) || !std::isfinite(curvature)) return Status::breakdown;

    const double alpha = zr / curvature;
    const double left = std::sqrt(std::max(1 + alpha * (alpha * qq - 2 * rq) / rr, least_share));
    for (int k = 0; k < steps; ++k) {
      if (weights[k] != 0) step_along<Real>(alpha, p_[k], q_[k], x[k], r[k]);
      norms[k] *= left;
    }
  }
}

template class FlexibleCg<double>;
template class FlexibleCg<float>;

}  // namespace kaname::krylov
