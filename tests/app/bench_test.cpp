#include "io/results/json.hpp"
#include "tests/app/program.hpp"

namespace kaname::test {
namespace {

using results::Json;

TEST_F(Program, BenchComparesKernelsAndSolversThatAgree) {
  const Json json = Json::parse(succeed(
      "bench tiny.toml --set solver.tolerance=1e-7 --json --steps 3 --only products,presets,features", 2));
  EXPECT_EQ(json.at("machine").at(0).at("ranks"), 2);
  EXPECT_EQ(json.at("products").at(0).at("kernel"), "assembled tet10");
  for (const Json& row : json.at("products")) EXPECT_GT(row.at("gigaflops").get<double>(), 0);
  EXPECT_EQ(json.at("presets").size(), 4);
  for (const char* table : {"presets", "features"}) {
    for (const Json& row : json.at(table)) {
      EXPECT_LT(row.at("difference").get<double>(), 1e-5) << row;
      EXPECT_GT(row.at("halo_megabytes").get<double>(), 0) << row;
    }
  }
}

TEST_F(Program, BenchJoinsATileForEachRankAtLittleMoreWork) {
  const Json rows = Json::parse(succeed("bench tiny.toml --json --steps 3 --only weak", 2)).at("weak");
  const auto joined_over_apart = [&](const char* key) {
    return rows.at(1).at(key).get<double>() / rows.at(0).at(key).get<double>();
  };
  // Two tiles share the nodes of one side.
  EXPECT_GT(joined_over_apart("dofs"), 1.8);
  EXPECT_LT(joined_over_apart("dofs"), 2);
  EXPECT_NEAR(joined_over_apart("gigaflop"), 1, 0.25);
  EXPECT_NEAR(rows.at(1).at("efficiency").get<double>() * joined_over_apart("seconds"), 1, 1e-9);
}

TEST_F(Program, BenchNamesWhatItDoesNotKnow) {
  for (const auto& [arguments, cause] :
       {std::pair{"bench --only presets", "--only presets needs a case"},
        {"bench tiny.toml --presets 'gamera, godzilla'", "--presets: godzilla not in {"},
        {"bench --steps 0", "--steps: \"0\" is not a number from 1 to"}}) {
    const Outcome outcome = kaname(arguments);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, testing::HasSubstr(cause));
  }
}

}  // namespace
}  // namespace kaname::test
