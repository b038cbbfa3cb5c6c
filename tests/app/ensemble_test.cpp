#include "io/results/json.hpp"
#include "parallel/store/file.hpp"
#include "tests/app/program.hpp"

namespace kaname::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Ensemble : public Program {
 protected:
  Ensemble() {
    scratch.write("site.toml", replaced(tiny_case, "start = 0.2\nduration = 0.05", "duration = 0.5"));
    std::string record = "time (s),acceleration\n";
    for (int n = 0; n <= 50; ++n)
      record += fmt::format("{},{}\n", 0.01 * n, 100 * std::sin(0.4 * n) * std::sin(0.0628 * n));
    std::filesystem::create_directory(path("in"));
    scratch.write("in/pulse.csv", record);
    scratch.write("in/rows.csv", rows);
  }

  std::vector<std::string> texts(const std::string& file, const std::string& name) const {
    return text::Csv(path(file)).texts(name);
  }

  std::vector<float> map(const std::string& folder) const {
    const store::File file =
        store::File::open(parallel::Communicator::self(), path(folder + "/maps.h5"), {"kaname-maps"});
    return file.read<float>("pgv_median");
  }

  const std::string rows =
      "name,x,units,scale,azimuth,vs_factor\nplain,,,,,\nsoft,pulse.csv,gal,2,30,0.8\na/b,,,0.25,,\n";
  const std::string run = "ensemble site.toml --members in/rows.csv --out ";
};

TEST_F(Ensemble, AMemberEqualsItsOwnRunWhateverTheGrouping) {
  const std::string exact = " --set solver.tolerance=1e-9";
  succeed(run + "one" + exact);
  succeed(run + "dealt" + exact, 2);
  succeed(run + "grouped --group 2" + exact, 5);
  succeed(
      "run site.toml --out own --set mesh.file=one/mesh.h5 --set motion.x=in/pulse.csv --set "
      "motion.units=gal "
      "--set motion.scale=2 --set motion.azimuth=30 --set material.clay.vs=120" +
      exact);
  EXPECT_THAT(texts("one/members.csv", "member"),
              ElementsAre("plain", "plain", "soft", "soft", "a/b", "a/b"));
  for (const std::string folder : {"one", "dealt", "grouped"}) {
    for (const char* measure : {"pga", "pgv", "jma_intensity"})
      EXPECT_NEAR(column(folder + "/members.csv", measure)[3] / column("own/measures.csv", measure)[2], 1,
                  1e-6);
    EXPECT_THAT(map(folder), testing::Pointwise(testing::FloatNear(1e-6), map("one")));
  }
}

TEST_F(Ensemble, OfScaledElasticRunsHasTheMedianAndTheDeviationOfItsScales) {
  scratch.write("site.toml",
                replaced(text("site.toml"),
                         "model = \"ramberg-osgood\"\nreference_strain = 1.0e-4\nmax_damping = 0.20", ""));
  scratch.write("in/rows.csv", "Scales\r\n\r\nName;Scale\r\nhalf;0,5\r\nwhole;1\r\ndouble;2\r\n");
  succeed(run + "out");
  EXPECT_EQ(column("out/statistics.csv", "median")[1], column("out/members.csv", "pgv")[2]);
  EXPECT_THAT(column("out/statistics.csv", "log_deviation"),
              testing::Each(testing::DoubleNear(std::log(2), 1e-3)));
  EXPECT_NEAR(column("out/buildings.csv", "drift_ratio_log_deviation")[0], std::log(2), 1e-3);
}

TEST_F(Ensemble, RunsOnlyWhatIsMissingAndRefusesWhatHasChanged) {
  succeed(run + "out");
  const std::string whole = text("out/members.csv");
  std::filesystem::remove(path("out/runs/soft/summary.json"));
  EXPECT_THAT(succeed(run + "out --resume", 2), HasSubstr("1 of 3 members"));
  EXPECT_THAT(column("out/members.csv", "pgv"), testing::SizeIs(6));
  EXPECT_THAT(kaname(run + "out").err, HasSubstr("holds earlier results"));
  EXPECT_THAT(kaname(run + "out --resume --set material.clay.vs=140").err,
              HasSubstr("material.clay.vs was 150"));
  EXPECT_THAT(kaname(run + "out --resume --set motion.synthetic.seed=2").err,
              HasSubstr("'plain' has finished with another"));
  scratch.write("in/rows.csv", "name,scale\nmore,3\n");
  EXPECT_THAT(succeed(run + "out --resume"), HasSubstr("1 of 4 members"));
  EXPECT_THAT(text("out/members.csv"), testing::StartsWith(whole.substr(0, whole.find("\"soft\""))));
  succeed(run + "out --overwrite");
  EXPECT_THAT(texts("out/status.csv", "member"), ElementsAre("more"));
  EXPECT_FALSE(std::filesystem::exists(path("out/runs/soft")));
}

TEST_F(Ensemble, StopsAheadOfTheWallTimeAndGoesOn) {
  succeed(run + "whole");
  const Outcome stopped = kaname(run + "out --wall-time 0:00:00", 2);
  EXPECT_EQ(stopped.status, 4) << stopped.err;
  EXPECT_THAT(texts("out/status.csv", "status"), testing::Each("waiting"));
  succeed(run + "out --resume");
  EXPECT_THAT(column("out/members.csv", "pgv"),
              testing::Pointwise(testing::DoubleNear(1e-4), column("whole/members.csv", "pgv")));
}

TEST_F(Ensemble, ListsAMemberThatFailsAndKeepsTheOthers) {
  succeed(run + "out");
  scratch.write("in/rows.csv", rows + "blocked,,,1,,\n");
  scratch.write("out/runs/blocked", "A file where its folder should be.");
  const Outcome outcome = kaname(run + "out --resume", 2);
  EXPECT_EQ(outcome.status, 3);
  EXPECT_THAT(outcome.err, HasSubstr("1 of 4 members failed: blocked"));
  EXPECT_THAT(texts("out/status.csv", "status"), ElementsAre("finished", "finished", "finished", "failed"));
  EXPECT_TRUE(std::isnan(column("out/members.csv", "pgv").back()));
  EXPECT_EQ(column("out/statistics.csv", "members")[0], 3);
}

TEST_F(Ensemble, NamesAFaultInItsTableBeforeItWritesAnything) {
  for (const auto& [row, words] : std::vector<std::array<std::string, 2>>{{"PLAIN,,,,,", "rows.csv:5"},
                                                                          {"c,lost.csv,g,,,", "member 'c'"},
                                                                          {"c,,,,,80", "vs_factor"},
                                                                          {",,,2,,", "needs a name"}}) {
    scratch.write("in/rows.csv", rows + row + "\n");
    const Outcome outcome = kaname(run + "out", 2);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr(words));
    EXPECT_FALSE(std::filesystem::exists(path("out")));
  }
  scratch.write("in/members.csv", rows);
  EXPECT_THAT(kaname("ensemble site.toml --members in/members.csv --out in --overwrite").err,
              HasSubstr("is an input"));
}

TEST_F(Ensemble, KeepsEveryRowThatIsAMemberAndTellsOfWhatItLacks) {
  scratch.write("in/rows.csv", "name,x,units\nfirst,pulse.csv,gal\nmedian,pulse.csv,gal\nTotal,,\n");
  EXPECT_THAT(kaname(run + "out --set time.duration=0.2 --wall-time 0:00:00").err,
              HasSubstr("cuts off much"));
  scratch.write("in/rows.csv", "name,scale\nmore,3\n");
  EXPECT_THAT(kaname(run + "out --set time.duration=0.2 --resume").err, HasSubstr("lack 2 of 3"));
  EXPECT_THAT(texts("out/status.csv", "member"), ElementsAre("first", "median", "more"));
  EXPECT_THAT(texts("out/status.csv", "status"), ElementsAre("left out", "left out", "finished"));
}

TEST_F(Ensemble, ALongerDrawBeginsWithAShorterOne) {
  succeed("ensemble site.toml --draw 2 --seed 7 --out out");
  const std::string first = text("out/members.csv");
  EXPECT_THAT(succeed("ensemble site.toml --draw 3 --seed 7 --out out --resume"),
              HasSubstr("1 of 3 members"));
  EXPECT_THAT(text("out/members.csv"), testing::StartsWith(first));
  for (const char* member : {"s7-0001", "s7-0002", "s7-0003"}) {
    const std::string input = fmt::format("out/runs/{}/input.csv", member);
    EXPECT_NEAR(column(input, "vx").back(), 0, 2e-3);
  }
}

}  // namespace
}  // namespace kaname::test
