#include "io/results/json.hpp"
#include "parallel/store/file.hpp"
#include "tests/app/program.hpp"
#include "tests/support/measure.hpp"

namespace kaname::test {
namespace {

using results::Json;
using testing::HasSubstr;

class Predictor : public Program {
 protected:
  Predictor() {
    scratch.write("flat.toml", tiny_materials + R"(
[ground]
size = [4.0, 4.0]
layers = [{ material = "clay", thickness = 6.0 }]
[mesh]
size = 2.0
[motion]
kind = "outcrop"
synthetic = { pga = 1.0, duration = 1.0 }
lowpass = 6
[boundary]
halfspace = "concrete"
[time]
step = 0.01
[[receiver]]
name = "top"
at = [2.0, 2.0]
[[receiver]]
name = "deep"
at = [2.0, 2.0, -3.3]
)");
    scratch.write("site.toml", replaced(replaced(tiny_case, "start = 0.2\nduration = 0.05", "duration = 1.2"),
                                        "step = 0.01", "step = 0.02"));
  }
};

TEST_F(Predictor, ItsColumnIsFlatGroundsOwnOnAnyBase) {
  for (const std::string kind : {"outcrop", "incident", "within"}) {
    succeed(fmt::format("ensemble flat.toml --draw 3 --set output.cutoff=0 --set motion.kind={0} --out {0}",
                        kind),
            2);
    const Json learnt = Json::parse(succeed(fmt::format("learn {0} --json --out {0}.h5", kind)));
    for (const char* part : {"receivers", "surface"})
      EXPECT_LT(measured(kind, learnt["parts"][part]["held_out"]["pgv"]["column"]), 0.02);
  }
}

TEST_F(Predictor, BeatsItsRivalsOnUnseenEarthquakesAndKnowsItsError) {
  succeed("ensemble site.toml --draw 48 --out seen", 2);
  succeed("ensemble site.toml --draw 24 --seed 2 --out unseen", 2);
  const Json learnt = Json::parse(succeed("learn seen --out model.h5 --json"));
  EXPECT_LT(learnt["held_out"]["network"], 0.85 * learnt["held_out"]["regression"].get<double>());
  EXPECT_LT(learnt["held_out"]["network"], learnt["held_out"]["column"]);
  succeed("predict model.h5 --members unseen/drawn.csv --out predicted --case site.toml");
  double covered = 0, squares = 0, count = 0;
  for (const std::string measure : {"pga", "pgv", "jma_intensity"}) {
    const std::vector<double> run = column("unseen/members.csv", measure),
                              guess = column("predicted/members.csv", measure),
                              low = column("predicted/members.csv", measure + "_low"),
                              high = column("predicted/members.csv", measure + "_high");
    for (std::size_t k = 0; k < run.size(); ++k, ++count) {
      covered += run[k] >= low[k] && run[k] <= high[k] ? 1 : 0;
      squares += measure == "pgv" ? 3 * std::pow(std::log(guess[k] / run[k]), 2) : 0;
    }
  }
  EXPECT_LT(measured("error in PGV", std::sqrt(squares / count)), 0.15);
  EXPECT_NEAR(measured("covered", covered / count), 0.9, 0.08);

  scratch.write("two.csv",
                "name,file,pga\nusual,seen/motions/s1-0001.csv,1\nstrong,seen/motions/s1-0001.csv,12\n");
  EXPECT_THAT(kaname("predict model.h5 --members two.csv --out two").err,
              HasSubstr("'strong' lies outside the training, so its band may not hold: PGA is 12"));
  EXPECT_THAT(text::Csv(path("two/members.csv")).texts("in_range"),
              testing::ElementsAre("true", "true", "false", "false"));
  EXPECT_THAT(kaname("predict model.h5 --members two.csv --out two").err, HasSubstr("holds earlier results"));
  EXPECT_THAT(kaname("predict model.h5 --members two.csv --out seen --overwrite").err,
              HasSubstr("results of runs"));
  EXPECT_THAT(kaname("predict model.h5 --members two.csv --out other --case flat.toml").err,
              HasSubstr("another model"));
  EXPECT_EQ(kaname("predict seen/mesh.h5 --members two.csv --out other").status, 2);
}

TEST_F(Predictor, HoldsOutAllScalesOfARecordTogether) {
  scratch.write("scales.csv", "name,scale\na,1\nb,2\nc,3\nd,0.5\n");
  succeed("ensemble flat.toml --members scales.csv --out out", 2);
  EXPECT_THAT(kaname("learn out --out model.h5", 2).err, HasSubstr("of 1 earthquakes"));
}

TEST_F(Predictor, FlagsADirectionThatItHasNotSeen) {
  scratch.write("x.csv", "time (s),a (m/s2)\n0,0\n0.1,1\n0.2,-2\n0.3,1\n0.4,0\n");
  scratch.write("along.csv", "name,x,scale,earthquake\na,x.csv,1,1\nb,x.csv,2,2\nc,x.csv,0.5,3\n");
  scratch.write("turned.csv", "name,x,azimuth\na,x.csv,0\nb,x.csv,90\n");
  succeed("ensemble flat.toml --members along.csv --out out", 2);
  succeed("learn out --out model.h5");
  succeed("predict model.h5 --members turned.csv --out turned");
  EXPECT_THAT(text::Csv(path("turned/status.csv")).texts("message"),
              testing::ElementsAre("", HasSubstr("the share along x is 0, and was 1")));
}

TEST_F(Predictor, HasOneRanksWeightsOnAGridOfEight) {
  succeed("ensemble site.toml --draw 3 --out out", 2);
  const Json alone = Json::parse(succeed("learn out --out one.h5 --json"));
  const Json grid = Json::parse(succeed("learn out --out eight.h5 --grid 2x2x2 --json", 8));
  const auto weights = [&](const std::string& name, const std::string& layer, int columns) {
    return store::File::open(parallel::Communicator::self(), path(name), {"kaname-predictor"})
        .read<double>(layer, columns);
  };
  for (const std::string layer : {"surface/layer_1", "receivers/layer_2"})
    EXPECT_THAT(weights("eight.h5", layer, 65),
                testing::Pointwise(testing::DoubleNear(1e-9), weights("one.h5", layer, 65)));
  const auto held = grid["parts"]["surface"]["weights_by_rank"].get<std::vector<int>>();
  EXPECT_EQ(held[0] + held[1] + held[2] + held[3], alone["parts"]["surface"]["weights_by_rank"][0]);
  EXPECT_THAT(kaname("learn out --out two.h5 --grid 1x2x1").err, HasSubstr("mpirun -n 2"));
}

}  // namespace
}  // namespace kaname::test
