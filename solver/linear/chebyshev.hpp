#pragma once

#include "solver/linear/inner_cg.hpp"

namespace kaname::linear {

/// Damps the part of the error that the inverse diagonal B sees, with a polynomial in B A and no reductions.
class Chebyshev {
 public:
  /// Estimates the largest eigenvalue of B A. Collective.
  Chebyshev(const fem::Level& level, int degree);

  /// Takes `degree` steps on each set, of which the last is left in p: not yet added to x, nor taken from r.
  /// Returns `degree`. Collective.
  template <class Storage, int W>
  int smooth(const InnerCg<Storage, W>& level) const {
    const parallel::Phase phase("inner vectors");
    const double centre = (largest_ + smallest_) / 2;
    const double radius = (largest_ - smallest_) / 2;
    for (const auto& set : level.sets) set.start_smoothing(1 / centre);
    double rho = radius / centre;
    for (int step = 1; step < degree_; ++step) {
      const double next = 1 / (2 * centre / radius - rho);
      level.multiply_all([&](const auto& set) { set.smooth(next * rho, 2 * next / radius); });
      rho = next;
    }
    return degree_;
  }

 private:
  int degree_;
  double largest_;
  double smallest_;
};

}  // namespace kaname::linear
