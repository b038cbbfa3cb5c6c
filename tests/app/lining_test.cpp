#include <Eigen/LU>
#include <numbers>

#include "core/signal/series.hpp"
#include "io/results/json.hpp"
#include "tests/app/program.hpp"
#include "tests/support/measure.hpp"

namespace kaname::test {
namespace {

using std::numbers::pi;

constexpr double outer = 2.6;

struct Solid {
  double vs, poisson, density;
  double modulus() const { return density * vs * vs; }
};
constexpr Solid concrete{2300, 0.2, 2400};

/// Michell's four Airy functions of cos 2 theta (r^2, r^4, r^-2 and 1), by column. The rows are radial and
/// shear stress, radial and tangential displacement, and hoop stress, in plane strain.
Eigen::Matrix<double, 5, 4> airy_terms(double r, const Solid& solid) {
  const double kappa = 3 - 4 * solid.poisson, r2 = r * r, r3 = r2 * r, r4 = r2 * r2;
  Eigen::Matrix<double, 5, 4> terms{{-2, 0, -6 / r4, -4 / r2},
                                    {2, 6 * r2, -6 / r4, -2 / r2},
                                    {-2 * r, (kappa - 3) * r3, 2 / r3, (kappa + 1) / r},
                                    {2 * r, (kappa + 3) * r3, 2 / r3, (1 - kappa) / r},
                                    {2, 12 * r2, 6 / r4, 0}};
  terms.middleRows<2>(2) /= 2 * solid.modulus();
  return terms;
}

/// The greatest thrust, moment and shear of a thick ring that is bonded in endless ground, for a shear strain
/// of 1.
std::array<double, 3> exact_ring(const Solid& ground, double thickness) {
  const double middle = outer - thickness / 2;
  Eigen::MatrixXd conditions = Eigen::MatrixXd::Zero(6, 6);
  Eigen::VectorXd far_field = Eigen::VectorXd::Zero(6);
  conditions.topLeftCorner(2, 4) = airy_terms(outer - thickness, concrete).topRows(2);
  conditions.bottomLeftCorner(4, 4) = airy_terms(outer, concrete).topRows(4);
  conditions.bottomRightCorner(4, 2) = -airy_terms(outer, ground).topRightCorner(4, 2);
  far_field.tail(4) = ground.modulus() / 2 * airy_terms(outer, ground).col(0).head(4);
  const Eigen::Vector4d sizes = conditions.fullPivLu().solve(far_field).head(4);
  constexpr int slices = 200;
  double thrust = 0, moment = 0, shear = 0;
  for (int i = 0; i < slices; ++i) {
    const double lever = ((i + 0.5) / slices - 0.5) * thickness;
    const double force = airy_terms(middle + lever, concrete).row(4).dot(sizes) * thickness / slices;
    thrust += force;
    moment += force * lever;
    shear += airy_terms(middle + lever, concrete).row(1).dot(sizes) * thickness / slices;
  }
  return {std::abs(thrust), std::abs(moment), std::abs(shear)};
}

/// A deep tunnel under a long shear wave. The mean of four cuts drops what the strain's gradient adds.
class Lining : public Program {
 protected:
  void SetUp() override {
    std::string pulse = "time (s),acceleration (m/s2)\n";
    for (int n = 0; n <= 40; ++n) {
      const double square = std::pow(pi * 0.5 * (0.1 * n - 2), 2);
      pulse += fmt::format("{:.1f},{}\n", 0.1 * n, (1 - 2 * square) * std::exp(-square));
    }
    scratch.write("pulse.csv", pulse);
    write_case({200, 0.3, 2000}, 2, 45);
    if (kaname("check ring.toml").err.find("lacks") != std::string::npos) GTEST_SKIP() << "needs Gmsh";
  }

  void write_case(const Solid& ground, double length, double first_angle) const {
    std::string text = fmt::format(R"(
material.soil = {{ vs = {0}, poisson = {1}, density = 2000 }}
material.concrete = {{ vs = 2300, poisson = 0.2, density = 2400 }}
ground = {{ size = [56, {2}], layers = [{{ material = "soil", thickness = 48 }}] }}
tunnel = [{{ material = "concrete", axis = [[28, 0, -24], [28, {2}, -24]], diameter = {3}, lining = {4} }}]
mesh.size = 7
motion = {{ kind = "outcrop", x = "pulse.csv" }}
time = {{ step = 0.1, duration = 2.4 }}
receiver = [{{ name = "far", at = [0.5, 1, -24] }}]
)",
                                   ground.vs, ground.poisson, length, 2 * outer, thickness);
    const double middle = outer - thickness / 2;
    for (int k = 0; k < 4; ++k) {
      const double angle = (first_angle + 90 * k) * pi / 180, c = std::cos(angle), s = std::sin(angle);
      text += fmt::format(
          "[[section]]\nname = \"{}\"\nat = [{}, {}, {}]\naxis = [{}, 0, {}]\nacross = [{}, 0, {}]\nsize = "
          "[0.5, 1]\n",
          k, 28 + middle * c, length / 2, middle * s - 24, -s, c, c, s);
    }
    scratch.write("ring.toml", text);
  }

  void expect_exact_forces(const Solid& ground, double length, double angle,
                           const std::string& settings = "") const {
    write_case(ground, length, angle);
    const Outcome outcome = kaname("run ring.toml --out out --overwrite " + settings);
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(outcome.err, testing::Not(testing::HasSubstr("mirror")));
    const std::vector<double> strain = column("out/stresses/far.csv", "gzx");
    const auto step =
        std::ranges::max_element(strain, {}, [](double g) { return std::abs(g); }) - strain.begin();
    const std::array<double, 3> exact = exact_ring(ground, thickness);
    for (const auto& [name, greatest] : {std::pair{"axial", exact[0]}, {"moment_2", exact[1]}}) {
      double mean = 0;
      for (int k = 0; k < 4; ++k)
        mean += std::abs(column(fmt::format("out/sections/{}.csv", k), name)[step]) / 4;
      const double expected = greatest * std::abs(strain[step]) * std::sin(angle * pi / 90);
      const std::string what =
          fmt::format("Vs {}, Poisson {}, {} m, {}", ground.vs, ground.poisson, length, name);
      EXPECT_NEAR(measured(what, mean / expected), 1, 0.08);
    }
  }

  double thickness = 0.28;
};

TEST_F(Lining, HasTheExactRingsForcesInStiffGround) {
  expect_exact_forces({600, 0.3, 2000}, 10, 45);
  expect_exact_forces({400, 0.3, 2000}, 6, 34);
}

TEST_F(Lining, HasThemInSaturatedGround) { expect_exact_forces({200, 0.49, 2000}, 6, 45); }

TEST_F(Lining, HasThemInAThinSlice) {
  expect_exact_forces({200, 0.3, 2000}, 2, 45);
  expect_exact_forces({600, 0.49, 2000}, 2, 45);
}

TEST_F(Lining, HasThemInRockAndWhenSlender) {
  expect_exact_forces({1200, 0.3, 2000}, 2, 45);
  thickness = 0.18;
  expect_exact_forces({600, 0.49, 2000}, 2, 45);
}

TEST_F(Lining, HasThemWithAllSidesTied) {
  expect_exact_forces({300, 0.3, 2000}, 2, 45, "--set boundary.sides=tied");
  EXPECT_EQ(results::Json::parse(text("out/summary.json")).at("checks").at("sides").at("x"), "tied");
}

// Light ground under a heavy lid has the same strain at the crown as at the invert.
TEST_F(Lining, HasThemAllRoundTheRingWithNoSetUp) {
  for (const auto& [ground, length] : {std::pair{Solid{200, 0.3, 2000}, 2.0}, {{200, 0.49, 2000}, 6.0}}) {
    write_case(ground, length, 45);
    succeed(
        fmt::format(
            "run ring.toml --out out --overwrite --set material.soil.density=200 --set material.soil.vs={} "
            "--set 'material.lid={{vs=2000,poisson=0.3,density=8000}}' --set 'section=[]' "
            R"(--set 'ground.layers=[{{material="lid",thickness=4}},{{material="soil",thickness=44}}]')",
            std::sqrt(10.0) * ground.vs),
        2);
    const double strain = signal::peak(column("out/stresses/far.csv", "gzx"));
    const std::array<double, 3> exact = exact_ring(ground, thickness);
    const std::vector<double> angles = column("out/linings.csv", "angle");
    ASSERT_EQ(angles.size(), 24);
    for (const auto& [k, name] : {std::pair{0, "thrust"}, {1, "moment"}, {2, "shear"}}) {
      const std::vector<double> peaks = column("out/linings.csv", name);
      double worst = 0;
      for (std::size_t i = 0; i < angles.size(); ++i) {
        const double share = std::abs(std::sin(angles[i] * pi / 90 + (k == 2 ? pi / 2 : 0)));
        worst = worse(worst, std::abs(peaks[i] / (exact[k] * strain) - share));
      }
      EXPECT_LT(measured(fmt::format("Poisson {}, {}", ground.poisson, name), worst), 0.08);
    }
    EXPECT_THAT(text("out/report.html"), testing::HasSubstr("Degrees from the crown"));
  }
}

TEST_F(Lining, APileHasTheKinematicMomentOfDobryAndORourkeAndNoShearAtItsFreeHead) {
  scratch.write("pile.toml", R"(
material.soft = { vs = 120, poisson = 0.4, density = 1800 }
material.firm = { vs = 300, poisson = 0.4, density = 1800 }
material.concrete = { vs = 2200, poisson = 0.2, density = 2400 }
ground = { size = [20, 20], layers = [{ material = "soft", thickness = 10.4 }, { material = "firm", thickness = 14 }] }
pile = [{ material = "concrete", at = [10, 10], diameter = 1, length = 20 }]
mesh.size = 4
motion = { kind = "outcrop", x = "pulse.csv" }
time = { step = 0.1, duration = 2.4 }
receiver = [{ name = "far", at = [0.5, 1, -10.39] }]
)");
  succeed("run pile.toml --out out");
  const double bending = 2 * 1.2 * 2400 * 2200 * 2200 * pi / 64, c = std::sqrt(300.0 / 120);
  const double contrast = (1 - std::pow(c, -4)) * (1 + c * c * c) / ((1 + c) * (1 / c + 1 + c + c * c));
  const double expected = 1.86 * std::pow(bending, 0.75) * std::pow(1800 * 120 * 120, 0.25) * contrast *
                          signal::peak(column("out/stresses/far.csv", "gzx"));
  EXPECT_NEAR(column("out/piles.csv", "depth")[10], 10.4, 1e-6);
  EXPECT_NEAR(measured("moment over the formula's", column("out/piles.csv", "moment")[10] / expected), 1,
              0.15);
  const std::vector<double> shears = column("out/piles.csv", "shear");
  EXPECT_LT(measured("shear at the head, of the peak", shears[0] / signal::peak(shears)), 0.005);

  succeed(
      "run pile.toml --out pushed --set motion.scale=0 "
      "--set 'source=[{at=[10,10,0],force=[1e5,0,0],gaussian={sigma=0.25,centre=1}}]'");
  EXPECT_NEAR(measured("shear over the push", column("pushed/piles.csv", "shear")[0] / 1e5), 1, 0.01);
}

TEST_F(Lining, ATiedSliceGoesOnFromACheckpointOnOtherRanks) {
  const std::string run =
      "run ring.toml --set tunnel.0.sides=12 --set solver.tolerance=1e-9 --set output.checkpoint_every=9";
  succeed(run + " --out a");
  succeed(run + " --out b --set time.duration=1.5", 3);
  succeed(run + " --out b --resume", 2);
  const std::vector<double> a = column("a/sections/0.csv", "axial"), b = column("b/sections/0.csv", "axial");
  EXPECT_NEAR(b.back() / a.back(), 1, 1e-5);
}

}  // namespace
}  // namespace kaname::test
