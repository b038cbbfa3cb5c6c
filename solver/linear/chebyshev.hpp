#pragma once

#include "solver/linear/cluster_inverse.hpp"
#include "solver/linear/inner_cg.hpp"

namespace kaname::linear {

/// Damps the part of the error that a block Jacobi B sees, with a polynomial in B A and no reductions.
/// The blocks of B are single nodes and clusters.
class Chebyshev {
 public:
  /// Estimates the largest eigenvalue of B A. Collective.
  Chebyshev(const fem::Body& body, const fem::Level& level);

  /// Takes `degree` steps on each set, of which the last is left in p: not yet added to x, nor taken from r.
  /// Returns `degree`. Collective.
  template <class Storage, int W>
  int smooth(const InnerCg<Storage, W>& level, int degree) const {
    const parallel::Phase phase("inner vectors");
    const double smallest =
        largest_ / (3 + 2 * degree * degree);  // A higher degree covers a longer interval.
    const double centre = (largest_ + smallest) / 2;
    const double radius = (largest_ - smallest) / 2;
    for (const auto& set : level.sets) {
      set.start_smoothing(1 / centre);
      clusters_.add(1 / centre, set.r, set.p);
    }
    double rho = radius / centre;
    for (int step = 1; step < degree; ++step) {
      const double next = 1 / (2 * centre / radius - rho);
      level.multiply_all([&](const auto& set) {
        set.smooth(next * rho, 2 * next / radius);
        clusters_.add(2 * next / radius, set.r, set.p);
      });
      rho = next;
    }
    return degree;
  }

 private:
  ClusterInverse clusters_;
  double largest_;
};

}  // namespace kaname::linear
