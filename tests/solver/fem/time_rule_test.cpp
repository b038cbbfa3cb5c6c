#include "solver/fem/time_rule.hpp"

#include <cmath>
#include <numbers>

#include "tests/support/measure.hpp"

namespace kaname::fem {
namespace {

using std::numbers::pi;

/// A unit mass on a spring and a dashpot, let go from a displacement of 1.
struct Oscillator {
  TimeRule rule;
  double omega;
  double damping = 0;
  double displacement = 1;
  Rates<double> rates{0, -omega* omega, -omega* omega};

  void advance(int steps) {
    const double k = omega * omega, c = 2 * damping * omega;
    for (int n = 0; n < steps; ++n) {
      const Rates<double> held = rule.after(rates, 0.0);
      const double increment = -(k * displacement + c * held.velocity + held.acceleration) /
                               (k + rule.damping_weight() * c + rule.mass_weight());
      rates = rule.after(rates, increment);
      displacement += increment;
    }
  }
};

TEST(TimeRule, IsOfSecondOrderInAccelerationToo) {
  constexpr double omega = 2 * pi, damping = 0.1, end = 1.3;
  const double damped = omega * std::sqrt(1 - damping * damping);
  const double exact = -omega * omega * std::exp(-damping * omega * end) *
                       (std::cos(damped * end) - damping * omega / damped * std::sin(damped * end));
  for (const double radius : {0.0, 0.5, 0.8, 1.0}) {
    const auto error = [&](int steps) {
      Oscillator mass{generalised_alpha(end / steps, radius), omega, damping};
      mass.advance(steps);
      return std::abs(mass.rates.acceleration - exact);
    };
    EXPECT_NEAR(std::log2(error(800) / error(1600)), 2, 0.05) << radius;
  }
}

TEST(TimeRule, ShrinksWhatTheStepCannotResolveByTheSpectralRadius) {
  for (const double radius : {0.3, 0.5, 0.8}) {
    Oscillator mass{generalised_alpha(1, radius), 1e6};
    mass.advance(200);
    const double before = mass.rates.auxiliary;
    mass.advance(1);
    EXPECT_NEAR(std::abs(mass.rates.auxiliary / before), radius, 0.02 * radius);
  }
}

TEST(TimeRule, HardlyDampsWhatIsResolved) {
  const auto damping = [](double radius, int steps_per_period) {
    Oscillator mass{generalised_alpha(1.0 / steps_per_period, radius), 2 * pi};
    mass.advance(100 * steps_per_period);
    return -std::log(std::hypot(mass.displacement, mass.rates.velocity / mass.omega)) / (200 * pi);
  };
  EXPECT_NEAR(damping(1, 10), 0, 1e-12);
  EXPECT_LT(test::measured("at 10 steps a period", damping(0.5, 10)), 0.005);
  EXPECT_LT(test::measured("at 20", damping(0.5, 20)), 0.001);
}

}  // namespace
}  // namespace kaname::fem
