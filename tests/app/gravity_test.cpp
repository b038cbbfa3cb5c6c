#include "core/signal/series.hpp"
#include "tests/app/program.hpp"
#include "tests/support/measure.hpp"

namespace kaname::test {
namespace {

constexpr double g = 9.80665;

const std::string two_layers = R"(
gravity = {}
material.crust = { vs = 130, poisson = 0.3, density = 1800, model = "darendeli", plasticity_index = 20 }
material.sand = { vs = 170, vp = 1500, density = 1950, model = "darendeli", plasticity_index = 0, damping = 0.05 }
mesh.size = 4
motion = { kind = "outcrop", synthetic = { pga = 3.0, duration = 1.0, band = [2.0, 8.0] } }
time = { step = 0.01, duration = 0.5 }
receiver = [{ name = "ground", at = [1, 1] }, { name = "roof", at = [8, 6] }, { name = "deep", at = [1, 1, -10] }]

[ground]
size = [16, 12]
water_table = 2
layers = [{ material = "crust", thickness = 2 }, { material = "sand", thickness = 8 }]
)";

const std::string tower = R"(
[material.tower]
vs = 400
poisson = 0.25
density = 400
damping = 0.05

[[box]]
material = "tower"
min = [6, 4, 0]
max = [10, 8, 8]

[[section]]
name = "tower"
at = [8, 6, 2]
axis = [0, 0, 1]
across = [1, 0, 0]
size = [4, 4]
)";

class Gravity : public Program {
 protected:
  double check(const std::string& key, const std::string& folder = "out") const {
    return summary(folder).at("checks").at("gravity").at(key);
  }
  double stress(const std::string& receiver, const std::string& name) const {
    return -column("out/stresses/" + receiver + ".csv", name).front() / 1e3;
  }
};

TEST_F(Gravity, FlatGroundHasItsGeostaticStressAndShakesAsWithout) {
  scratch.write("site.toml", two_layers);
  succeed("run site.toml --out out", 2);
  EXPECT_NEAR(stress("deep", "szz"), 188.3, 0.1);
  EXPECT_NEAR(stress("deep", "sxx"), 133.4, 0.1);
  EXPECT_NEAR(check("base_reaction") / (16 * 12 * 19200 * g), 1, 1e-6);
  EXPECT_EQ(check("settlement"), 0);

  succeed("run site.toml --out weightless --set gravity.acceleration=0", 2);
  EXPECT_LT(measured("with gravity against without", difference("out", "weightless")), 1e-5);

  succeed(
      "run site.toml --out out --overwrite --set time.duration=0.01 --set ground.water_table=5 "
      "--set material.sand.k0=0.8");
  EXPECT_NEAR(stress("deep", "syy"), 0.8 * (188.3 - 5 * g) + 5 * g, 0.1);
  EXPECT_EQ(check("settlement"), 0);
}

TEST_F(Gravity, ASlabSettlesAsALayerInAnOedometer) {
  scratch.write("slab.toml", R"(
gravity.structures = ["slab"]
material.soil = { vs = 150, vp = 300, density = 1800 }
material.slab = { vs = 2200, poisson = 0.2, density = 2400 }
ground = { size = [8, 8], layers = [{ material = "soil", thickness = 12 }] }
box = [{ material = "slab", min = [0, 0, 0], max = [8, 8, 1] }]
mesh.size = 4
motion = { kind = "outcrop", synthetic = { pga = 1.0, duration = 1.0 } }
time = { step = 0.01, duration = 0.01 }
)");
  succeed("run slab.toml --out out");
  EXPECT_NEAR(check("settlement") / (2400 * g * 12 / (1800 * 300 * 300)), 1, 1e-3);
}

TEST_F(Gravity, ATowerStandsStillWithNoMotionAlsoAfterAResume) {
  scratch.write("site.toml", two_layers + tower);
  const std::string run = "run site.toml --out out --set motion.scale=0 --set output.checkpoint_every=5";
  succeed(run + " --set time.duration=5", 2);
  succeed(run + " --set time.duration=10 --resume", 3);
  ASSERT_EQ(rows("out/receivers/roof.csv").size(), 1001);
  for (const char* axis : {"ux", "uy", "uz"})
    EXPECT_LT(measured(axis, signal::peak(column("out/receivers/roof.csv", axis))), 1e-6);

  EXPECT_GT(check("settlement"), 1e-3);
  EXPECT_NEAR(check("base_reaction") / ((16 * 12 * 19200 + 128 * 400) * g), 1, 1e-6);
  EXPECT_NEAR(column("out/sections.csv", "static_axial")[0] / (-96 * 400 * g), 1, 1e-3);
  EXPECT_NEAR(column("out/sections.csv", "total_axial")[0] / (96 * 400 * g), 1, 1e-3);
}

TEST_F(Gravity, TotalForcesAreTheStaticAndTheDynamicOnAnyRanks) {
  scratch.write("site.toml", two_layers + tower);
  const std::string run = "run site.toml --set solver.tolerance=1e-8 --set time.duration=0.3";
  succeed(run + " --out out");
  succeed(run + " --out three", 3);
  EXPECT_LT(difference("out", "three"), 1e-4);
  EXPECT_NEAR(check("settlement", "three") / check("settlement"), 1, 1e-4);
  std::vector<double> forces = column("out/sections/tower.csv", "axial");
  for (double& force : forces) force += column("out/sections.csv", "static_axial")[0];
  EXPECT_NEAR(column("out/sections.csv", "total_axial")[0] / signal::peak(forces), 1, 1e-6);
}

TEST_F(Gravity, AHeavyTowerConfinesTheSoilBelowItOrBreaksIt) {
  scratch.write("site.toml", two_layers + tower);
  const std::string run = "run site.toml --out out --overwrite --set time.duration=0.01 ";
  const auto most_confined = [&](const std::string& settings) {
    succeed(run + settings);
    double most = 0;
    const auto soils = summary().at("soils");
    for (const auto& [name, soil] : soils.items())
      most = name.starts_with("crust") ? std::max(most, soil.at("mean_stress").get<double>()) : most;
    return most;
  };
  EXPECT_GT(most_confined("--set material.tower.density=1000"),
            1.5 * most_confined("--set gravity.acceleration=0"));

  const Outcome outcome =
      kaname(run +
                 "--set material.tower.density=9000 --set material.crust.shear_strength=2e3 "
                 "--set material.sand.shear_strength=2e3",
             2);
  EXPECT_NE(outcome.status, 0);
  EXPECT_EQ(occurrences(outcome.err, "the ground gives way under gravity"), 1) << outcome.err;
}

TEST_F(Gravity, LayersAreGroundAndWhatIsBuiltIsNotAlsoOnASavedMesh) {
  scratch.write("site.toml", R"(
gravity = {}
material.crust = { vs = 140, poisson = 0.3, density = 1800 }
material.sand = { vs = 170, vp = 1500, density = 1950, model = "liquefiable", relative_density = 0.5 }
material.bank = { vs = 180, poisson = 0.3, density = 1900, model = "darendeli", plasticity_index = 10 }
material.masonry = { vs = 1000, poisson = 0.2, density = 2000 }
ground = { size = [48, 2], water_table = 3, layers = [{ material = "crust", thickness = 2 }, { material = "sand", thickness = 8 }] }
box = [
  { material = "bank", min = [36, 0, 0], max = [44, 2, 2] },
  { material = "masonry", min = [26, -1, -2], max = [30, 3, 0], wall = 0.5 },
]
mesh.size = 4
motion = { kind = "outcrop", synthetic = { pga = 1.0, duration = 1.0 } }
time = { step = 0.01, duration = 0.01 }
receiver = [{ name = "far", at = [2.2, 1, -5] }]
)");
  succeed("mesh site.toml --out site.h5");
  for (const std::string settings : {"", "--set mesh.file=site.h5"}) {
    succeed("run site.toml --out out --overwrite " + settings, 2);
    const auto checks = summary().at("checks");
    EXPECT_EQ(checks.at("gravity").at("structures").dump(), R"([{"name":"bank"},{"name":"masonry"}])");
    EXPECT_NEAR(checks.at("liquefaction").at("saturated_volume").get<double>(), 48 * 2 * 7, 1e-6);
    EXPECT_NEAR(stress("far", "szz"), 9.45 * g, 0.5);
  }
}

TEST_F(Gravity, ABoxThatWouldFloatIsTold) {
  scratch.write("box.toml", R"(
gravity = {}
material.soil = { vs = 170, vp = 1500, density = 1950 }
material.concrete = { vs = 2200, poisson = 0.2, density = 2400 }
ground = { size = [40, 2], water_table = 0, layers = [{ material = "soil", thickness = 14 }] }
box = [{ material = "concrete", min = [14, -1, -8], max = [26, 3, 0], wall = 0.4 }]
mesh.size = 2
motion = { kind = "outcrop", synthetic = { pga = 1.0, duration = 1.0 } }
time = { step = 0.01, duration = 0.01 }
)");
  EXPECT_EQ(occurrences(kaname("run box.toml --out out", 2).err, "may float"), 1);
  succeed("run box.toml --out out --overwrite --set ground.water_table=20");
  EXPECT_LT(check("peak_tension"), 1e3);
}

// The exact thick ring in uniform stress has thrusts of 884 and 1,644 kN/m and moments of 79 and 85 kN m/m.
// The figures here are an independent computation's, with the stress's rise over the ring's height.
TEST_F(Gravity, ATunnelsLiningCarriesTheGround) {
  scratch.write("ring.toml", R"(
gravity = {}
material.soil = { vs = 200, poisson = 0.3, density = 2000 }
material.concrete = { vs = 2282.2, poisson = 0.2, density = 2400 }
ground = { size = [60, 3], layers = [{ material = "soil", thickness = 60 }] }
tunnel = [{ material = "concrete", axis = [[30, 0, -30], [30, 3, -30]], diameter = 6, lining = 0.3 }]
mesh.size = 3
motion = { kind = "outcrop", synthetic = { pga = 1.0, duration = 1.0 } }
time = { step = 0.01, duration = 0.01 }
)");
  const Outcome outcome = kaname("run ring.toml --out out", 2);
  if (outcome.err.find("lacks") != std::string::npos) GTEST_SKIP() << "needs Gmsh";
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  for (const auto& [row, thrust, moment] : {std::tuple{0, 833, -74}, {6, 1629, 83}, {12, 940, -80}}) {
    const auto got = [this, at = row](const std::string& name) {
      return measured(fmt::format("{} at {}", name, 15 * at), column("out/linings.csv", name)[at] / 1e3);
    };
    EXPECT_NEAR(got("static_thrust") / thrust, 1, 0.03);
    EXPECT_NEAR(got("static_moment") / moment, 1, 0.05);
  }
}

}  // namespace
}  // namespace kaname::test
