#include <fmt/core.h>

#include <Eigen/Eigenvalues>
#include <random>

#include "solver/materials/depth_rule.hpp"
#include "solver/materials/sand_law.hpp"
#include "tests/support/measure.hpp"

namespace kaname::test {
namespace {

using materials::cycles_to_liquefaction;
using Strain = materials::Deviator<double>;

materials::Material sand_of(double relative_density, double vertical_stress, bool is_saturated = true) {
  materials::Material sand{.density = 1950, .model = materials::SoilModel::liquefiable};
  sand.vs = std::sqrt(59e6 * std::sqrt(vertical_stress / 1e5) / sand.density);
  sand.sand = {.blow_count = materials::blow_count_of_density(relative_density),
               .is_saturated = is_saturated};
  return materials::confined(sand, {}, vertical_stress);
}

/// A point that is strained back and forth in all five directions, ever further.
class Wandering {
 public:
  explicit Wandering(const materials::Material& sand) : law_(sand) {}

  Strain next_move() {
    Strain move{};
    reach_ *= 1.02;
    for (int i = 0; i < 5; ++i) move[i] = reach_ * std::normal_distribution()(random_) - 0.2 * strain_[i];
    return move;
  }

  materials::InelasticStress<double> trial(const Strain& move) const {
    const Strain moves[1] = {move};
    materials::InelasticStress<double> changes[1];
    law_.trial<true>(point_, moves, changes);
    return changes[0];
  }

  void commit(const Strain& move) { law_.commit(point_, move, strain_ = strain_ + move); }
  materials::Response<double> read() const { return law_.read(point_, strain_); }
  Strain stress() const { return strain_ - read().inelastic; }
  double stored() const { return (square_length(strain_) - read().unstored) / 2; }

 private:
  materials::SandLaw law_;
  materials::SandPoint point_;
  Strain strain_{};
  double reach_ = 2e-5;
  std::mt19937 random_{7};
};

TEST(Sand, TakesAsManyCyclesAsPM4Sand) {
  const materials::Material sand = sand_of(0.55, 1e5);
  for (const auto& [ratio, cycles] :
       {std::pair{0.1, 64.25}, {0.12, 31.18}, {0.147, 14.21}, {0.2, 5.23}, {0.25, 3.21}}) {
    const double got = measured(fmt::format("cycles at {}", ratio), cycles_to_liquefaction(sand, ratio));
    EXPECT_LT(std::abs(std::log(got / cycles)), std::log(1.35));
  }
}

TEST(Sand, HasIdrissAndBoulangersResistance) {
  EXPECT_NEAR(sand_of(0.35, 101325).sand.resistance, 0.090, 0.001);
  EXPECT_NEAR(sand_of(0.55, 101325).sand.resistance, 0.147, 0.001);
  EXPECT_NEAR(sand_of(0.75, 101325).sand.resistance, 0.312, 0.002);
  EXPECT_NEAR(materials::blow_count_of_resistance(0.147), 46 * 0.55 * 0.55, 0.1);
}

TEST(Sand, LiquefiesIn15CyclesAtItsResistanceAndSoonerUnderMore) {
  std::mt19937 random(3);
  for (int k = 0; k < 40; ++k) {
    const double density = std::uniform_real_distribution(0.2, 0.9)(random);
    const double stress = std::pow(10, std::uniform_real_distribution(3.0, 6.0)(random));
    SCOPED_TRACE(fmt::format("relative density {}, {} Pa", density, stress));
    const materials::Material sand = sand_of(density, stress);
    EXPECT_NEAR(cycles_to_liquefaction(sand, sand.sand.resistance), 15, 0.5);
    EXPECT_LT(cycles_to_liquefaction(sand, 1.3 * sand.sand.resistance), 14);
    EXPECT_GT(cycles_to_liquefaction(sand, 0.75 * sand.sand.resistance), 18);
  }
}

TEST(Sand, ItsTangentIsTheDerivativeAndIsNotNegative) {
  Wandering sand(sand_of(0.55, 5e4));
  for (int n = 0; n < 300; ++n) {
    const Strain move = sand.next_move();
    const materials::InelasticStress<double> change = sand.trial(move);
    Eigen::Matrix<double, 5, 5> tangent;
    for (int j = 0; j < 5; ++j) {
      Strain nudged = move;
      nudged[j] += 1e-11;
      const Strain slope = (sand.trial(nudged).stress - change.stress) * 1e11;
      for (int i = 0; i < 5; ++i) {
        const double entry =
            change.directional[materials::tangent_entry(i, j)] + (i == j ? change.isotropic : 0);
        ASSERT_NEAR(entry, slope[i], 1e-4) << n;
        tangent(i, j) = (i == j ? 1 : 0) - entry;
      }
    }
    ASSERT_GT(tangent.selfadjointView<Eigen::Upper>().eigenvalues().minCoeff(), -1e-12) << n;
    sand.commit(move);
  }
  EXPECT_GT(sand.read().peak_pore_pressure, 0.9);
  EXPECT_LT(sand.read().peak_pore_pressure, 1);
}

TEST(Sand, NeverHoldsMoreEnergyThanItWasGiven) {
  constexpr int pieces = 20;
  for (const bool is_saturated : {true, false}) {
    Wandering sand(sand_of(0.7, 5e4, is_saturated));
    double work = 0;
    for (int n = 0; n < 300; ++n) {
      const Strain move = sand.next_move() * (1.0 / pieces);
      for (int k = 0; k < pieces; ++k) {
        const Strain before = sand.stress();
        sand.commit(move);
        work += inner(before + sand.stress(), move) / 2;
      }
      ASSERT_LT(sand.stored(), 1.001 * work) << n;
    }
    EXPECT_EQ(sand.read().peak_pore_pressure > 0, is_saturated);
  }
}

}  // namespace
}  // namespace kaname::test
