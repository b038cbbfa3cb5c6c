#pragma once

#include "solver/dynamics/problem.hpp"
#include "solver/fem/time_rule.hpp"

namespace kaname::dynamics {

/// A given acceleration, integrated from rest by the rule that steps the model, so that ground which moves
/// with it as one body has the very same motion.
class BaseMotion {
 public:
  BaseMotion(const fem::TimeRule& rule, const Point& acceleration)
      : rule_(rule), rates_{{}, vector(acceleration), vector(acceleration)} {}

  void advance(const Point& acceleration) {
    displacement_ = displacement_ + rule_.increment_to(rates_, vector(acceleration));
    rates_ = rule_.reaching(rates_, vector(acceleration));
  }

  Motion now() const { return {point(displacement_), point(rates_.velocity), point(rates_.acceleration)}; }

 private:
  using Vector = precision::Triple<double>;
  static Vector vector(const Point& p) { return precision::bit_cast<Vector>(p); }
  static Point point(const Vector& v) { return precision::bit_cast<Point>(v); }

  fem::TimeRule rule_;
  Vector displacement_{};
  fem::Rates<Vector> rates_;
};

}  // namespace kaname::dynamics
