#include <numbers>

#include "core/signal/series.hpp"
#include "io/results/json.hpp"
#include "tests/app/program.hpp"
#include "tests/mesh/city/site.hpp"

namespace kaname::test {
namespace {

using testing::HasSubstr;

class Sticks : public Program {
 protected:
  void SetUp() override {
    write_map(
        {city::feature({{{{6, 5}, {20, 8}, {18, 14}, {12, 13}, {10, 22}, {4, 20}}}},
                       R"("id": "ell", "levels": 5, "StructureType": "C1", "DesignLevel": "Low-Code")"),
         city::block({24, 6}, {34, 20}, R"("id": "a/b", "levels": 2, "structure": "wood", "year": 1990)")});
    scratch.write("town.toml", R"(
material.clay = { vs = 150, poisson = 0.4, density = 1600, damping = 0.02, model = "ramberg-osgood", reference_strain = 1e-3, max_damping = 0.2 }
ground = { size = [40, 28], layers = [{ material = "clay", thickness = 10 }] }
buildings = { file = "map.geojson", centre = [20, 14], model = "stick" }
mesh.size = 10
motion = { kind = "outcrop", synthetic = { pga = 5, duration = 1.5, band = [0.8, 3] } }
time = { step = 0.02, duration = 0.8 }
output.foundations = ["ell"]
receiver = [{ name = "roof", at = [8, 10] }, { name = "floor", at = [8, 10, 6.4] }, { name = "foot", at = [8, 10, 0] }]
)");
    static const bool lacks_modules = kaname("check town.toml").err.find("lacks") != std::string::npos;
    if (lacks_modules) GTEST_SKIP() << "needs GDAL and Gmsh";
  }

  void write_map(const std::vector<std::string>& features) const {
    scratch.write("map.geojson",
                  fmt::format(R"({{"type":"FeatureCollection","features":[{}]}})", fmt::join(features, ",")));
  }

  /// The greatest, of all kinds of a stick's results, over that kind's peak.
  double stick_difference(const std::string& folder, const std::string& other) const {
    double worst = 0;
    for (const auto& [file, name] : {std::pair{"/storeys.csv", "drift_ratio_x"},
                                     {"/storeys.csv", "acceleration_y"},
                                     {"/buildings.csv", "overturning_moment"},
                                     {"/buildings.csv", "period_on_soil"},
                                     {"/foundations/ell.csv", "ry"},
                                     {"/receivers/roof.csv", "az"},
                                     {"/energy.csv", "dissipated"}}) {
      const std::vector<double> a = column(folder + file, name), b = column(other + file, name);
      EXPECT_EQ(a.size(), b.size()) << file;
      for (std::size_t k = 0; k < a.size(); ++k)
        worst = worse(worst, std::abs(a[k] - b.at(k)) / signal::peak(a));
    }
    return worst;
  }

  const std::string exact = "run town.toml --set solver.tolerance=1e-9 ";
};

TEST_F(Sticks, OfAClassOnVeryStiffGroundDriftAsInOpenSees) {
  const std::filesystem::path record = shared_dir() / "data/motions/peer/NIS090.AT2";
  if (!std::filesystem::exists(record)) GTEST_SKIP() << "needs ../shared";
  write_map({city::block({10, 4}, {30, 24}, R"("id": "ell", "levels": 5, "height": 15.25)")});
  succeed(
      "run town.toml --out out --set 'material.clay={vs=10000,poisson=0.25,density=2500}' --set "
      "'receiver=[]' "
      "--set buildings.foundation=clay --set buildings.type=C1M --set buildings.code=high --set mesh.size=20 "
      "--set 'buildings.override=[{id=\"ell\",damping=0}]' --set "
      "'time={step=0.01,duration=15,spectral_radius=1}' "
      "--set motion.kind=within --set motion.y=" +
      record.string());
  const std::array drifts{0.0114654, 0.00918987, 0.00767138, 0.00692583, 0.00571774};
  const std::array accelerations{5.64897, 4.64214, 4.50138, 4.09163, 4.60151};
  for (int i = 0; i < 5; ++i) {
    EXPECT_NEAR(measured("drift", column("out/storeys.csv", "drift_ratio_y")[i] / drifts[i]), 1, 0.01);
    EXPECT_NEAR(column("out/storeys.csv", "acceleration_y")[i] / accelerations[i], 1, 0.01);
  }
  const double first_storey_force = 3588e3 + 0.133 * (346.5e6 * 3.05 * drifts[0] - 3588e3);
  EXPECT_NEAR(column("out/buildings.csv", "base_shear")[0] / first_storey_force, 1, 0.01);
  EXPECT_NEAR(signal::peak(column("out/foundations/ell.csv", "ay")), 4.930, 0.01);
}

// The formula's soil has no mass. A slow push on the bare foundation gives its two stiffnesses.
TEST_F(Sticks, OfOneStoreySwayOnSoftSoilWithThePeriodOfTheirSpringsInSeries) {
  constexpr double mass = 5e5, period = 0.3, height = 12, force = 1e6;
  const double stiffness = mass * std::pow(2 * std::numbers::pi / period, 2);
  write_map({city::block({15, 15}, {25, 25}, R"("id": "hall", "height": 12)")});
  const auto run = [&](const std::string& out, double own_mass, const std::string& rest) {
    scratch.write("hall.toml", fmt::format(R"(
material.soil = {{ vs = 1500, poisson = 0.3, density = 18 }}
material.slab = {{ vs = 100000, poisson = 0.2, density = 18 }}
ground = {{ size = [40, 40], layers = [{{ material = "soil", thickness = 30 }}] }}
mesh.size = 10
receiver = [{{ name = "west", at = [15.5, 20, 0] }}, {{ name = "east", at = [24.5, 20, 0] }}, {{ name = "roof", at = [20, 20] }}]
{}
[buildings]
file = "map.geojson"
centre = [20, 20]
foundation = "slab"
foundation_depth = 0.5
model = "stick"
override = [{{ id = "hall", stick = {{ mass = [{}], stiffness = {}, damping = 0 }} }}]
)",
                                           rest, own_mass, stiffness));
    succeed("run hall.toml --set boundary.sides=absorbing --out " + out);
  };
  const std::string held =
      "motion = { kind = \"within\", synthetic = { pga = 1e-9, duration = 2, band = [1, 3] } }\n";
  const auto push = [&](const std::string& out, const std::string& west, const std::string& east) {
    run(out, 100,
        held +
            fmt::format("time = {{ step = 0.05, duration = 1.2, spectral_radius = 0 }}\nsource = ["
                        "{{ at = [15.5, 20, 0], force = {}, gaussian = {{ sigma = 0.1, centre = 0.4 }} }},"
                        "{{ at = [24.5, 20, 0], force = {}, gaussian = {{ sigma = 0.1, centre = 0.4 }} }}]",
                        west, east));
  };
  push("sway", "[5e5, 0, 0]", "[5e5, 0, 0]");
  push("rock", "[0, 0, -1e6]", "[0, 0, 1e6]");
  const double sway = force / column("sway/receivers/east.csv", "ux").back();
  const double rocking =
      9 * force * 9 /
      (column("rock/receivers/east.csv", "uz").back() - column("rock/receivers/west.csv", "uz").back());
  const double expected = period * std::sqrt(1 + stiffness / sway + stiffness * height * height / rocking);

  scratch.write("kick.csv", "time (s),x (m/s2)\n0,0\n0.01,1\n0.02,0\n0.03,0\n");
  run("free", mass,
      "motion = { kind = \"within\", x = \"kick.csv\" }\ntime = { step = 0.01, duration = 1.6 }");
  const std::vector<double> roof = column("free/receivers/roof.csv", "vx");
  std::vector<double> crossings;
  for (std::size_t n = 30; n + 1 < roof.size(); ++n) {
    const double now = roof[n] - 0.01, next = roof[n + 1] - 0.01;  // From the base's last velocity.
    if (now < 0 && next >= 0) crossings.push_back(0.01 * (n + now / (now - next)));
  }
  const double swayed = (crossings.back() - crossings.front()) / (std::ssize(crossings) - 1);
  EXPECT_GT(expected, 1.3 * period);
  EXPECT_NEAR(measured("period over the formula's", swayed / expected), 1, 0.03);
  EXPECT_NEAR(
      measured("reported over the period", column("free/buildings.csv", "period_on_soil")[0] / swayed), 1,
      0.06);
}

TEST_F(Sticks, TurnedWithTheMotionAreDamagedAlike) {
  const std::string stiff =
      "run town.toml --set 'material.clay={vs=10000,poisson=0.25,density=2500}' --set 'receiver=[]' "
      "--set buildings.foundation=clay --set buildings.type=C1 --set buildings.code=low ";
  const std::string known = R"("id": "ell", "levels": 5)";
  write_map({city::block({15, 9}, {25, 19}, known)});
  succeed(stiff + "--out square");
  write_map({city::feature({{{{19, 7}, {27, 13}, {21, 21}, {13, 15}}}}, known)});
  const double degrees = std::atan2(3, 4) * 180 / std::numbers::pi;
  succeed(stiff + fmt::format("--out turned --set motion.azimuth={}", -degrees), 2);
  EXPECT_NEAR(column("turned/buildings.csv", "wall_angle")[0], degrees, 1e-5);
  for (const auto& [file, name] : {std::pair{"/storeys.csv", "drift_ratio_x"},
                                   {"/storeys.csv", "drift_ratio_y"},
                                   {"/storeys.csv", "acceleration_x"},
                                   {"/buildings.csv", "base_shear"},
                                   {"/buildings.csv", "p_slight"}}) {
    EXPECT_NEAR(column(std::string("turned") + file, name)[0] / column(std::string("square") + file, name)[0],
                1, 0.01)
        << name;
  }
}

TEST_F(Sticks, YieldAndBalanceTheEnergyOnEitherBase) {
  for (const std::string kind : {"outcrop", "within"}) {
    succeed(fmt::format("{0} --out {1} --set motion.kind={1}", exact, kind));
    EXPECT_LT(measured("imbalance", summary(kind)["checks"]["energy"]["relative_imbalance"]), 1e-7);
    const double yield_force = 0.052 * 9.80665 * 0.8795 * 5 * 1000 * 142;
    EXPECT_GT(column(kind + "/buildings.csv", "base_shear")[0], 1.3 * yield_force);
  }
  EXPECT_THAT(text::Csv(path("within/buildings.csv")).texts("type"), testing::ElementsAre("C1M", "W1"));
  EXPECT_THAT(text("within/buildings.geojson"), HasSubstr(R"("code":"high","assumed":"")"));
  EXPECT_THAT(text("within/report.html"), HasSubstr("Damage, in the median"));
  EXPECT_THAT(text("within/demands/a%2Fb.csv"), HasSubstr("1-PID-2-2"));
}

TEST_F(Sticks, GiveOneAnswerOnAnyRanksAndPresetsAndAfterAResume) {
  succeed(exact + "--out one");
  succeed(exact + "--out many --set output.checkpoint_every=9 --set time.duration=0.5", 7);
  succeed(exact + "--out many --set output.checkpoint_every=9 --resume", 2);
  EXPECT_LT(measured("7 ranks and then 2", stick_difference("one", "many")), 1e-5);
  for (const std::string preset : {"pcge", "gamera", "mothra"}) {
    succeed(fmt::format("{0} --out {1} --set solver.preset={1} {2}", exact, preset,
                        preset == "mothra" ? "--set solver.steps_at_once=4" : ""),
            2);
    EXPECT_LT(measured(preset, stick_difference("one", preset)), 1e-5);
  }
}

TEST_F(Sticks, StandOnAMeshThatWasSavedWithSolidsAndInEveryTile) {
  succeed(exact + "--out one");
  succeed("mesh town.toml --set buildings.model=solid --out town.h5");
  succeed(exact + "--out saved --set mesh.file=town.h5");
  EXPECT_LT(stick_difference("one", "saved"), 1e-5);
  EXPECT_EQ(results::Json::parse(succeed("check town.toml --json"))["dofs"], summary("one")["dofs"]);

  const std::string tied = exact + "--set boundary.sides=tied --set time.duration=0.4 ";
  succeed(tied + "--out first");
  succeed(tied + "--out tiled --set 'mesh.tile=[2,1]' --set 'receiver.3={name=\"copy\",at=[48,10]}'", 2);
  const double peak = signal::peak(column("first/receivers/roof.csv", "ux"));
  for (const std::string name : {"roof", "copy"})
    EXPECT_NEAR(column("tiled/receivers/" + name + ".csv", "ux").back(),
                column("first/receivers/roof.csv", "ux").back(), 1e-5 * peak);
}

TEST_F(Sticks, AFoundationOnStiffFlatGroundMovesWithItUnderEitherModel) {
  for (const std::string model : {"solid", "stick"}) {
    succeed(
        fmt::format("run town.toml --set 'material.clay={{vs=5000,poisson=0.25,density=2500}}' "
                    "--set buildings.foundation=clay --set buildings.model={0} --out {0}",
                    model));
    for (const char* axis : {"ax", "ay", "az"}) {
      const std::vector<double> fitted = column(model + "/foundations/ell.csv", axis),
                                near = column(model + "/receivers/foot.csv", axis);
      for (std::size_t n = 0; n < near.size(); ++n) EXPECT_NEAR(fitted.at(n), near[n], 0.02);
    }
    EXPECT_LT(signal::peak(column(model + "/foundations/ell.csv", "ry")), 0.01);
  }
  const double rise =
      column("stick/receivers/roof.csv", "ux").back() - column("stick/receivers/foot.csv", "ux").back();
  const double part =
      column("stick/receivers/floor.csv", "ux").back() - column("stick/receivers/foot.csv", "ux").back();
  EXPECT_THAT(part / rise, testing::AllOf(testing::Gt(0.2), testing::Lt(0.9)));
}

}  // namespace
}  // namespace kaname::test
