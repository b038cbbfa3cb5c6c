#pragma once

#include "precision/lanes.hpp"

namespace kaname::fem {

/// What a time rule carries from one step to the next, beside the displacement.
template <class Vector>
struct Rates {
  Vector velocity{};
  Vector acceleration{};
  Vector auxiliary{};  ///< Stands for the acceleration in Newmark's formulas. The two start alike.
};

/// A rule of Newmark's family, in the form that balances the forces at each step's end (Arnold and Bruls,
/// 2007), where acceleration too is of second order. With ' a step later and b auxiliary,
///
///     u' = u + dt v + dt^2 ((1/2 - beta) b + beta b'),    v' = v + dt ((1 - gamma) b + gamma b'),
///     (1 - alpha_m) b' + alpha_m b = (1 - alpha_f) a' + alpha_f a.
class TimeRule {
 public:
  /// The defaults are the trapezoid's.
  explicit TimeRule(double step, double beta = 0.25, double gamma = 0.5, double alpha_m = 0,
                    double alpha_f = 0)
      : step_(step),
        beta_(beta),
        gamma_(gamma),
        per_displacement_(1 / (beta * step * step)),
        of_next_((1 - alpha_m) / (1 - alpha_f)),
        of_last_(alpha_m / (1 - alpha_f)) {}
  TimeRule() : TimeRule(1) {}

  KANAME_INLINE double step() const { return step_; }

  /// Then it conserves energy, and the auxiliary is the acceleration.
  bool is_trapezoid() const { return beta_ == 0.25 && gamma_ == 0.5 && of_next_ == 1; }

  /// A step's operator is K + `damping_weight` C + `mass_weight` M.
  KANAME_INLINE double damping_weight() const { return gamma_ * step_ * per_displacement_; }
  KANAME_INLINE double mass_weight() const { return of_next_ * per_displacement_; }

  /// The rates at the end of a step in which the displacement grows by `increment`.
  template <class Vector>
  KANAME_INLINE Rates<Vector> after(const Rates<Vector>& last, const Vector& increment) const {
    return ending_with(last, (increment - coasting(last)) * per_displacement_);
  }

  /// The increment of a steady acceleration: the first guess of a step.
  template <class Vector>
  KANAME_INLINE Vector guess(const Rates<Vector>& last) const {
    return (last.velocity + last.acceleration * (step_ / 2)) * step_;
  }

  /// The increment of a step that ends with the given acceleration.
  template <class Vector>
  KANAME_INLINE Vector increment_to(const Rates<Vector>& last, const Vector& acceleration) const {
    const Vector auxiliary = (acceleration - ending_with(last, Vector{}).acceleration) * (1 / of_next_);
    return coasting(last) + auxiliary * (1 / per_displacement_);
  }

  /// The rates at the end of that step.
  template <class Vector>
  KANAME_INLINE Rates<Vector> reaching(const Rates<Vector>& last, const Vector& acceleration) const {
    Rates<Vector> next =
        ending_with(last, (acceleration - ending_with(last, Vector{}).acceleration) * (1 / of_next_));
    next.acceleration = acceleration;
    return next;
  }

 private:
  template <class Vector>
  KANAME_INLINE Vector coasting(const Rates<Vector>& last) const {
    return last.velocity * step_ + last.auxiliary * ((0.5 - beta_) * step_ * step_);
  }

  template <class Vector>
  KANAME_INLINE Rates<Vector> ending_with(const Rates<Vector>& last, const Vector& auxiliary) const {
    return {last.velocity + last.auxiliary * ((1 - gamma_) * step_) + auxiliary * (gamma_ * step_),
            auxiliary * of_next_ + last.auxiliary * of_last_ - last.acceleration * (of_next_ + of_last_ - 1),
            auxiliary};
  }

  double step_, beta_, gamma_, per_displacement_, of_next_, of_last_;
};

/// That of Chung and Hulbert (1993). A spectral radius of 1 damps nothing.
inline TimeRule generalised_alpha(double step, double spectral_radius) {
  const double alpha_f = spectral_radius / (1 + spectral_radius);
  const double alpha_m = 3 * alpha_f - 1;
  const double gamma = 0.5 + alpha_f - alpha_m;
  return TimeRule(step, (gamma + 0.5) * (gamma + 0.5) / 4, gamma, alpha_m, alpha_f);
}

}  // namespace kaname::fem
