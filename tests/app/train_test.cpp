#include "io/results/json.hpp"
#include "parallel/store/file.hpp"
#include "tests/app/program.hpp"

namespace kaname::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

TEST_F(Program, TrainMakesANetworkThatRunsUseAndShowInTheirFields) {
  EXPECT_THAT(succeed("train tiny.toml --out net/a.h5 --steps 300 --trials 6 --test tiny.toml", 2),
              AllOf(HasSubstr("step 300/300"), HasSubstr("by ring"), HasSubstr("than the best rule")));
  succeed("run tiny.toml --out plain --set solver.tolerance=1e-7 --set solver.preset=gamera");
  succeed(
      "run tiny.toml --out helped --set solver.tolerance=1e-7 --set solver.preset=mothra --set "
      "solver.network=net/a.h5",
      2);
  EXPECT_LT(difference("helped", "plain"), 1e-5);

  const results::Json solver = results::Json::parse(text("helped/summary.json")).at("solver");
  EXPECT_GT(solver.at("region_iterations"), 0);
  const auto fields =
      store::File::open(parallel::Communicator::self(), path("helped/fields.h5"), {"kaname-fields"});
  const auto region = fields.read<std::int32_t>("region");
  EXPECT_DOUBLE_EQ(solver.at("region_fraction"), 1.0 * std::ranges::count(region, 1) / region.size());
  EXPECT_EQ(fields.rows("difficulty"), region.size());
}

TEST_F(Program, TrainRepeatsItselfAndGoesOnFromAnEarlierNetwork) {
  const auto parameters = [&](const std::string& arguments) {
    succeed("train --models 5 --steps 20 --overwrite --out b.h5 " + arguments);
    return store::File::open(parallel::Communicator::self(), path("b.h5"), {"kaname-network"})
        .read<float>("parameters");
  };
  const std::vector<float> first = parameters("--seed 4");
  EXPECT_EQ(parameters("--seed 4"), first);
  EXPECT_THAT(kaname("train --from b.h5 --out b.h5 --overwrite").err, HasSubstr("b.h5: is an input"));
  std::filesystem::rename(path("b.h5"), path("a.h5"));
  EXPECT_NE(parameters("--seed 4 --from a.h5 --trials 0"), first);
}

TEST_F(Program, TrainWritesOutTheBuiltInNetworksAndScoresThemAsThemselves) {
  succeed("train --built-in own.h5");
  const results::Json scores =
      results::Json::parse(succeed("train --from own.h5 --test tiny.toml --json --plot work.svg"));
  const results::Json& work = scores.at("tests").at(0).at("work");
  EXPECT_EQ(scores.at("tests").at(0).at("case"), "tiny.toml");
  EXPECT_NEAR(work.at("trained"), work.at("built_in"),
              rerun_difference(0.01) * work.at("built_in").get<double>());
  EXPECT_NE(work.at("none"), work.at("rule"));
  EXPECT_THAT(text("work.svg"), AllOf(HasSubstr("<svg"), HasSubstr("trained")));
}

TEST_F(Program, TrainAndRunRefuseBadNetworksAndOptionsByName) {
  scratch.write("broken.h5", "not a network");
  for (const auto& [arguments, cause] : std::vector<std::array<std::string, 2>>{
           {"run tiny.toml --set solver.preset=mothra --set solver.network=broken.h5", "broken.h5"},
           {"check tiny.toml --set solver.region=ann --set solver.network=broken.h5", "broken.h5"},
           {"train --from broken.h5 --out c.h5", "broken.h5"},
           {"train --out broken.h5", "--overwrite"},
           {"train tiny.toml", "--out"},
           {"train tiny.toml --samples tiny.toml --overwrite", "is an input"},
           {"train --out c.h5 --samples ./c.h5", "its own name"},
           {"train --built-in broken.h5", "--overwrite"},
           {"train --out c.h5 --sum tree", "tree"}}) {
    const Outcome outcome = kaname(arguments);
    EXPECT_EQ(outcome.status, 2) << arguments;
    EXPECT_THAT(outcome.err, HasSubstr(cause));
  }
}

}  // namespace
}  // namespace kaname::test
