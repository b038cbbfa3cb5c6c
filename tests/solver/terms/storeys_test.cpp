#include "solver/terms/storeys.hpp"

#include <numbers>

#include "core/random.hpp"
#include "tests/support/measure.hpp"
#include "tests/support/reference.hpp"

namespace kaname::terms {
namespace {

/// A stick in one direction, on a base that is moved by hand.
struct Shaker {
  Shaker(const Stick& stick, const fem::TimeRule& rule)
      : rule(rule),
        floors(floors_of(stick)),
        last(floors.size()),
        next(floors.size()),
        scratch(floors.size()) {}

  Reaction attempt(const Sway& acceleration) {
    return Storeys(rule, floors.data(), static_cast<int>(floors.size()) - 1, last.data(), next.data(),
                   scratch.data())
        .solve(acceleration);
  }

  fem::TimeRule rule;
  std::vector<Floor> floors;
  std::vector<FloorState> last, next;
  std::vector<Storeys::Scratch> scratch;
};

Stick five_storeys(double damping) {
  Stick stick{.hardening = 0.133, .damping = damping};
  for (const double force : {3588e3, 3349e3, 2870e3, 2153e3, 1196e3})
    stick.storeys.push_back({3.05, 4e5, 346.5e6, force});
  return stick;
}

TEST(Storeys, HaveTheModesOfAUniformShearBeam) {
  const Modes modes(five_storeys(0));
  const double unit = std::numbers::pi * std::sqrt(4e5 / 346.5e6), angle = std::numbers::pi / 22;
  EXPECT_NEAR(modes.period, unit / std::sin(angle), 1e-12);
  EXPECT_NEAR(modes.second_period, unit / std::sin(3 * angle), 1e-12);
  EXPECT_NEAR(modes.mass / 2e6, 0.8795, 1e-4);
  EXPECT_NEAR(modes.height, 3.05 / (2 * std::sin(angle)), 1e-9);
}

TEST(Storeys, FollowOpenSees) {
  if (!std::filesystem::exists(test::shared_dir() / "reference/sticks")) GTEST_SKIP() << "needs ../shared";
  for (const auto& [name, damping, tolerance] :
       {std::tuple{"undamped", 0.0, 1e-5}, {"rayleigh", 0.05, 1e-4}}) {
    const auto rows = test::reference_rows(fmt::format("sticks/{}.csv", name));
    Shaker shaker(five_storeys(damping), fem::TimeRule(0.01));
    for (FloorState& floor : std::span(shaker.last).subspan(1)) floor.rates = {0, -rows[0][1], -rows[0][1]};
    double error = 0, peak = 0;
    for (const std::vector<double>& row : std::span(rows).subspan(1)) {
      shaker.attempt({row[1]});
      shaker.last = shaker.next;
      for (int i = 1; i <= 5; ++i) {
        error = test::worse(error, std::abs(shaker.last[i].displacement - row[1 + i]));
        peak = std::max(peak, std::abs(row[1 + i]));
      }
    }
    EXPECT_LT(test::measured(name, error / peak), tolerance);
  }
}

TEST(Storeys, CarryNoMoreThanTheirUltimateForce) {
  Shaker shaker({{{3, 1e5, 1e8, 1e6}}, 0.1, 2.5}, fem::generalised_alpha(0.01, 0.5));
  for (int step = 1; step < 400; ++step) {
    const double force = shaker.attempt({0.1 * step}).force;
    const double drift = -shaker.next[1].displacement;
    EXPECT_NEAR(force, std::min({1e8 * drift, 0.9e6 + 1e7 * drift, 2.5e6}), 1e-3) << step;
    shaker.last = shaker.next;
  }
  EXPECT_LT(shaker.last[1].displacement, -1);
}

// Some of these are so stiff that plain Newton steps would cycle.
TEST(Storeys, OfAnyKindBalanceTheirBaseAndHaveItsTrueTangent) {
  Random random(7, 1);
  for (int trial = 0; trial < 60; ++trial) {
    Stick stick{.hardening = trial % 3 * 0.1, .ultimate_over_yield = 2, .damping = trial % 2 * 0.05};
    for (int i = 0; i <= trial % 12; ++i) {
      stick.storeys.push_back({random.uniform(2, 5), random.uniform(1e4, 1e5),
                               std::pow(10, random.uniform(7, 11)), random.uniform(1e5, 1e6)});
    }
    Shaker shaker(stick, fem::generalised_alpha(0.02, 0.5));
    for (int step = 0; step < 20; ++step) {
      const Sway base{random.uniform(-20, 20), random.uniform(-1, 1)};
      const double nudge = 1e-6, per_move = shaker.rule.mass_weight() / nudge;
      const Reaction shifted = shaker.attempt({base.shift + nudge, base.tilt});
      const Reaction tilted = shaker.attempt({base.shift, base.tilt + nudge});
      const Reaction own = shaker.attempt(base);
      double restoring = storey_shear(shaker.floors[1], shaker.next[1], {});
      for (std::size_t i = 1; i < shaker.floors.size(); ++i)
        restoring += shaker.floors[i].drag * shaker.next[i].rates.velocity;
      ASSERT_NEAR(own.force, -restoring, 1e-2) << trial;
      const double slack = 1e-5 * shaker.rule.mass_weight() * stick.mass() * std::pow(stick.height(), 2);
      EXPECT_NEAR((shifted.force - own.force) * per_move, own.tangent[0],
                  slack / std::pow(stick.height(), 2));
      EXPECT_NEAR((tilted.force - own.force) * per_move, own.tangent[1], slack / stick.height());
      EXPECT_NEAR((tilted.moment - own.moment) * per_move, own.tangent[2], slack);
      shaker.last = shaker.next;
    }
  }
}

}  // namespace
}  // namespace kaname::terms
