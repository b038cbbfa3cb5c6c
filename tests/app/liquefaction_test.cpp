#include <numeric>

#include "core/signal/filter.hpp"
#include "core/signal/series.hpp"
#include "core/signal/spectra.hpp"
#include "io/results/json.hpp"
#include "tests/app/program.hpp"
#include "tests/support/measure.hpp"
#include "tests/support/reference.hpp"

namespace kaname::test {
namespace {

using results::Json;
using testing::HasSubstr;

const std::string sand_site = R"(
material.sand = { vs = 150, vp = 1500, density = 1950, model = "liquefiable", relative_density = 0.4 }
material.concrete = { vs = 1000, poisson = 0.2, density = 2400 }
ground = { size = [12, 8], water_table = 2, layers = [{ material = "sand", thickness = 2 }, { material = "sand", thickness = 6 }] }
mesh.size = 4
motion = { kind = "outcrop", synthetic = { pga = 6.0, duration = 1.5, band = [1.0, 5.0] } }
time = { step = 0.01, duration = 1.0 }
receiver = [
  { name = "ground", at = [1, 1] }, { name = "roof", at = [6, 4] },
  { name = "dry", at = [1, 1, -1] }, { name = "wet", at = [1, 1, -5] },
]
)";

const std::string block = R"(gravity = {}
box = [{ material = "concrete", min = [4, 2, -4], max = [8, 6, 2] }]
)";

std::vector<double> log_spectrum(std::vector<double> acceleration, double step) {
  signal::filter(acceleration, step, signal::Pass::low, 10);
  std::vector<double> periods(25);
  for (int k = 0; k < 25; ++k) periods[k] = 0.1 * std::pow(30, k / 24.0);
  const std::vector<double> still(acceleration.size());
  std::vector<double> logs;
  std::ranges::transform(signal::response_spectrum({acceleration, still, still}, step, periods),
                         std::back_inserter(logs), [](const auto& at) { return std::log(at.along[0]); });
  return logs;
}

class Liquefaction : public Program {
 protected:
  /// Runs the column, and gives the RMS of the logarithm of its spectrum over PM4Sand's.
  double spectral_misfit(const std::string& name, const std::string& record, double scale) const {
    succeed(
        fmt::format("run '{}/cases/verification/sand.toml' --out {} --set 'motion.x={}/data/motions/peer/{}' "
                    "--set motion.scale={}",
                    source_dir().string(), name, shared_dir().string(), record, scale),
        2);
    std::vector<double> theirs;
    std::ranges::transform(reference_rows("liquefaction/opensees/column_" + name + "_pm4sand_dr55.csv"),
                           std::back_inserter(theirs), [](const auto& row) { return row[1]; });
    const std::vector<double> expected = log_spectrum(theirs, 0.01);
    const std::vector<double> got = log_spectrum(column(name + "/receivers/surface.csv", "ax"), 0.005);
    double square = 0;
    for (std::size_t k = 0; k < got.size(); ++k) square += std::pow(got[k] - expected[k], 2) / 25;
    return measured(name + ", spectrum", std::sqrt(square));
  }
};

TEST_F(Liquefaction, AColumnShakesAndSettlesAsPM4SandsDoes) {
  KANAME_NEED_SHARED();
  EXPECT_LT(spectral_misfit("ybi", "RSN813_LOMAP_YBI090.AT2", 1), 0.13);
  EXPECT_LT(spectral_misfit("nis", "NIS090.AT2", 0.4), 0.17);

  const std::vector<double> depths = column("nis/profiles/middle.csv", "depth");
  const std::vector<double> ratios = column("nis/profiles/middle.csv", "peak_ru");
  const auto in_sand = std::ranges::count_if(depths, [](double depth) { return depth > 2; });
  const double mean = std::reduce(ratios.begin(), ratios.end()) / static_cast<double>(in_sand);
  EXPECT_THAT(measured("mean peak ru", mean), testing::AllOf(testing::Gt(0.5), testing::Lt(0.85)));
  const double strain = measured("strain", signal::peak(column("nis/profiles/middle.csv", "peak_strain")));
  const double settlement = measured("settlement", summary("nis").at("receivers").at(0).at("settlement"));
  EXPECT_LT(std::abs(std::log(strain / 0.027)), std::log(1.5));
  EXPECT_LT(std::abs(std::log(settlement / 0.018)), std::log(1.5));
}

TEST_F(Liquefaction, OnlySandBelowTheWaterTableLiquefies) {
  scratch.write("site.toml", sand_site);
  succeed("run site.toml --out out");
  EXPECT_EQ(signal::peak(column("out/stresses/dry.csv", "ru")), 0);
  EXPECT_GT(std::ranges::max(column("out/stresses/wet.csv", "ru")), 0.8);
  EXPECT_LT(std::ranges::max(column("out/profiles/column.csv", "peak_ru")), 1);
  EXPECT_NEAR(summary().at("checks").at("liquefaction").at("saturated_volume").get<double>(), 12 * 8 * 6,
              1e-6);
  EXPECT_TRUE(summary().at("checks").at("energy").at("passed").get<bool>());
  const auto settlement = [&](int k) {
    return summary().at("receivers").at(k).at("settlement").get<double>();
  };
  EXPECT_NEAR(settlement(2), settlement(0), 1e-9);
  EXPECT_LT(settlement(3), settlement(0));
  EXPECT_GT(settlement(3), 0);
  EXPECT_THAT(text("out/report.html"), HasSubstr("no water flows"));

  scratch.write("heavy.toml", sand_site + "gravity = {}\n");
  succeed("run heavy.toml --out heavy");
  EXPECT_LT(difference("heavy", "out"), 1e-5);
}

TEST_F(Liquefaction, EveryPresetAndAResumeOnOtherRanksGiveOneAnswer) {
  scratch.write("site.toml", sand_site + block);
  const std::string run =
      "run site.toml --set solver.tolerance=1e-8 --set solver.max_iterations=9000 --set time.duration=0.6 ";
  succeed(run + "--out out");
  EXPECT_GT(summary().at("checks").at("liquefaction").at("peak_ru").get<double>(), 0.8);
  for (const char* preset : {"mothra", "gamera", "pcge"}) {
    succeed(fmt::format("{0}--out {1} --set solver.preset={1}", run, preset), 2);
    EXPECT_LT(measured(preset, difference(preset, "out")), 1e-3);
  }
  succeed(run + "--out resumed --set output.checkpoint_every=9 --set time.duration=0.45", 3);
  succeed(run + "--out resumed --resume", 2);
  EXPECT_LT(measured("resumed", difference("resumed", "out")), 1e-3);
  EXPECT_NEAR(column("resumed/stresses/wet.csv", "ru").back(), column("out/stresses/wet.csv", "ru").back(),
              1e-3);
}

TEST_F(Liquefaction, ABorderBetweenRanksCostsFewIterations) {
  scratch.write("site.toml", sand_site + block);
  const auto iterations = [&](int ranks) {
    succeed("run site.toml --out out --overwrite --set mesh.size=2 --set time.duration=0.7", ranks);
    return summary().at("solver").at("outer_iterations").get<double>();
  };
  EXPECT_LT(measured("two ranks over one", iterations(2) / iterations(1)), 1.35);
}

TEST_F(Liquefaction, ALogGivesTheSameSandInThreeWaysAndCheckPrintsItsCycles) {
  scratch.write("log.csv",
                "name;thickness (m);Vs;Vp;density;model;Dr (%);(N1)60cs;CRR\n"
                "a;2;170;1500;1950;liquefiable;55;;\nb;2;170;1500;1950;Liquefiable;;13,9;\n"
                "c;2;170;1500;1950;liquefiable;;;0,147\nclay;2;200;1500;1800;elastic;;50/10;\n");
  scratch.write("site.toml", R"(
ground = { size = [2, 2], profile = "log.csv", water_table = 0, defaults = { mean_stress = 67.5e3 } }
mesh.size = 2
time.step = 0.01
)" + tiny_motion);
  const Json soils = Json::parse(succeed("check site.toml --json")).at("soils");
  for (const char* name : {"a", "b", "c"}) {
    EXPECT_NEAR(soils.at(name).at("relative_density").get<double>(), 0.55, 0.002);
    EXPECT_NEAR(soils.at(name).at("cyclic_resistance").get<double>(), 0.147, 0.001);
  }
  EXPECT_THAT(succeed("check site.toml"), HasSubstr("Cycles to liquefaction"));

  scratch.write("site.toml", sand_site);
  const Outcome outcome = kaname("check site.toml --set material.sand.relative_density=55");
  EXPECT_NE(outcome.status, 0);
  EXPECT_THAT(outcome.err, HasSubstr("relative_density"));
}

}  // namespace
}  // namespace kaname::test
