#include <numbers>

#include "core/signal/series.hpp"
#include "tests/app/program.hpp"
#include "tests/support/measure.hpp"

namespace kaname::test {
namespace {

class FlatLayers : public Program {
 protected:
  FlatLayers() {
    scratch.write("layers.toml", R"(
material.clay = { vs = 150, poisson = 0.35, density = 1600, damping = 0.04 }
material.sand = { vs = 320, poisson = 0.3, density = 1900, damping = 0.02 }
material.rock = { vs = 900, poisson = 0.25, density = 2200 }
ground = { size = [2, 2], layers = [{ material = "clay", thickness = 12 }, { material = "sand", thickness = 8 }] }
boundary.halfspace = "rock"
mesh.size = 2
motion = { kind = "outcrop", synthetic = { pga = 2, duration = 2.5, band = [1, 5] } }
time.step = 0.005
receiver = [{ name = "top", at = [1, 1] }]
)");
  }
};

// Under so slow a wave the layers move as one, and each level carries the inertia of all above it.
TEST_F(FlatLayers, HaveAProfileUnaskedWhoseStressIsThatOfTheMassAbove) {
  succeed(
      "run layers.toml --out out --set 'motion.synthetic={pga=2,duration=30,band=[0.1,0.2]}' --set "
      "time.step=0.1 "
      "--set material.clay.damping=0 --set material.sand.damping=0",
      2);
  const std::string file = "out/profiles/column.csv";
  const std::vector<double> depths = column(file, "depth"), stresses = column(file, "peak_stress"),
                            strains = column(file, "peak_strain"), peaks = column(file, "pga");
  EXPECT_EQ(depths.front(), 0);
  EXPECT_EQ(depths.back(), 20);
  EXPECT_NEAR(peaks[0], column("out/measures.csv", "pga")[1], 1e-4);
  for (std::size_t k = 4; k < depths.size(); ++k) {
    const double mass = 1600 * std::min(depths[k], 12.0) + 1900 * std::max(depths[k] - 12, 0.0);
    EXPECT_NEAR(stresses[k] / (mass * peaks[0]), 1.02, 0.05)
        << depths[k];  // The vertical motion adds a little.
    EXPECT_NEAR(stresses[k] / strains[k] / (depths[k] < 12 ? 1600 * 150 * 150 : 1900 * 320 * 320), 1, 1e-6);
  }
  const std::string page = text("out/report.html");
  EXPECT_LT(page.find("<h2>Profiles"), page.find("<h2>Case"));
  EXPECT_THAT(kaname("check layers.toml --set 'profile=[{name=\"far\",at=[3,1]}]'").err,
              testing::HasSubstr("outside the mesh"));
}

TEST_F(FlatLayers, GiveBackARecordThatWasTakenDownFromTheirSurface) {
  succeed(
      "run layers.toml --out out --set motion.kind=surface --set time.duration=1.5 --set "
      "output.checkpoint_every=9");
  succeed("run layers.toml --out out --set motion.kind=surface --resume", 2);
  for (const char* axis : {"ax", "ay", "az"}) {
    const std::vector<double> given = column("out/input.csv", axis),
                              found = column("out/receivers/top.csv", axis);
    double worst = 0;
    // The base cannot begin before the record does, which shows for the ground's first two periods.
    for (std::size_t n = 170; n < given.size(); ++n) worst = worse(worst, std::abs(found.at(n) - given[n]));
    EXPECT_LT(measured(axis, worst / signal::peak(given)), 0.03);
  }
  EXPECT_LT(measured("drift", std::abs(column("out/receivers/top.csv", "vx").back() /
                                       signal::peak(column("out/input.csv", "vx")))),
            0.005);
  EXPECT_LT(measured("offset", std::abs(column("out/receivers/top.csv", "ux").back() /
                                        signal::peak(column("out/input.csv", "ux")))),
            0.03);
  EXPECT_THAT(kaname("check layers.toml --set motion.kind=surface --set material.sand.model=darendeli "
                     "--set material.sand.plasticity_index=0")
                  .err,
              testing::HasSubstr("needs elastic ground"));
}

TEST_F(FlatLayers, TakeARecordTurnedClockwiseAndScaledToItsPeak) {
  scratch.write("north.csv", "time (s),NS (gal)\n0,0\n0.005,-30\n0.01,40\n0.015,-10\n0.02,0\n");
  succeed(
      "run layers.toml --out out --set motion.file=north.csv --set motion.azimuth=30 --set motion.pga=3 "
      "--set motion.scale=0.5");
  EXPECT_NEAR(column("out/input.csv", "ax")[2], 1.5 * 0.5, 1e-9);
  EXPECT_NEAR(column("out/input.csv", "ay")[2], 1.5 * std::numbers::sqrt3 / 2, 1e-9);
}

}  // namespace
}  // namespace kaname::test
