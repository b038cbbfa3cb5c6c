#include <nlohmann/json.hpp>

#include "tests/app/program.hpp"

namespace kaname::test {
namespace {

using testing::HasSubstr;

class Scale : public Program {
 protected:
  const std::string launcher = std::string(" --launcher ") + KANAME_MPIEXEC;
};

TEST_F(Scale, AWeakStudyGivesEachRankATileAndTheSameWork) {
  const auto json = nlohmann::json::parse(
      succeed("scale tiny.toml --ranks 4,1 --steps 2 --repeat 2 --out study --json" + launcher));
  const nlohmann::json &one = json["runs"][0], &four = json["runs"][1];
  EXPECT_EQ(four["elements"], 4 * one["elements"].get<int>());
  EXPECT_EQ(four["steps"], 2);
  EXPECT_EQ(four["repeats"], 2);
  EXPECT_LT(four["least_seconds_per_step"], four["most_seconds_per_step"]);
  EXPECT_EQ(four["settings"], one["settings"]);
  EXPECT_EQ(four["machine"]["nodes"], 1);
  EXPECT_NEAR(1e9 * one["gflops"].get<double>() * one["seconds_per_step"].get<double>(), one["flop_per_step"],
              1);
  double phases = 0;
  for (const double seconds : one["phases"]) phases += seconds;
  EXPECT_NEAR(phases / one["seconds_per_step"].get<double>(), 1, 0.2);
  EXPECT_EQ(one["efficiency"], 1);
  EXPECT_EQ(four["efficiency"].is_null(), four["oversubscribed"].get<bool>());
  EXPECT_EQ(one["halo_bytes_per_step"], 0);
  EXPECT_GT(four["halo_bytes_per_step"], 0);
  EXPECT_LT(four["imbalance"], 1.05);
  EXPECT_EQ(occurrences(text("study/scaling.csv"), "\nauto,"), 2);
  EXPECT_THAT(text("study/scaling.svg"), HasSubstr("efficiency"));
  EXPECT_THAT(kaname("scale tiny.toml --ranks 1 --out study").err, HasSubstr("--overwrite"));
}

TEST_F(Scale, ScriptsAreWrittenRunAndCollected) {
  scratch.write("it's a case.toml", tiny_case);
  succeed(
      "scale \"it's a case.toml\" --strong --ranks 1,2 --presets gamera --steps 1 --torus 2 --scripts slurm "
      "--out 'a study'" +
      launcher);
  EXPECT_THAT(text("a study/gamera-2.sh"), HasSubstr("#SBATCH --ntasks=2\n"));
  EXPECT_EQ(kaname("scale --collect --out 'a study'").status, 2);
  ASSERT_EQ(kaname("", 1, "'a study/gamera-2.sh'").status, 0);
  const Outcome outcome = kaname("scale --collect --out 'a study' --json");
  EXPECT_THAT(outcome.err, HasSubstr("gamera-1 has not finished"));
  const auto json = nlohmann::json::parse(outcome.out);
  EXPECT_EQ(json["runs"][0]["elements"], tiny_mesh().elements.size());
  EXPECT_EQ(json["mean_hops"]["subdomains"]["after"], 1);
}

TEST_F(Scale, AJobForATorusGetsItsRankMap) {
  EXPECT_THAT(succeed("scale tiny.toml --ranks 4,256 --torus 4x4x4 --scripts pjm --out study"),
              HasSubstr("Mean hops"));
  EXPECT_THAT(text("study/auto-256.sh"),
              testing::AllOf(HasSubstr("node=4x4x4:torus"), HasSubstr("mesh.tile=[16,16]"),
                             HasSubstr("subdomains.vcoord -n 256 ")));
  EXPECT_THAT(text("study/auto-4.sh"), HasSubstr("\"node=1\""));
  EXPECT_EQ(occurrences(text("study/ring.vcoord"), "(3,3,3)\n"), 4);
}

TEST_F(Scale, AJobHasItsSitesNamesAndNoneIsWrittenForACaseThatWouldFail) {
  const std::string scale = "scale tiny.toml --ranks 8,64 --scripts slurm --out study ";
  EXPECT_THAT(kaname(scale + "--set motion.file=none.txt").err, HasSubstr("none.txt"));
  EXPECT_THAT(kaname(scale + "--set mesh.refine=7").err, HasSubstr("the run auto-8"));
  EXPECT_THAT(kaname(scale + "--account 'a; b'").err, HasSubstr("--account"));
  EXPECT_FALSE(std::filesystem::exists(path("study")));
  succeed(scale + "--account ab@h100 --queue large --time 1-2:05 --modules gcc/13,openmpi --gpus 4");
  for (const char* line : {"--nodes=16\n", "--gpus-per-node=4\n", "--account=ab@h100\n",
                           "--partition=large\n", "--time=26:05:00\n", "\nmodule load gcc/13 openmpi ",
                           " solver.halo=fp32 ", " solver.steps_at_once=1 "})
    EXPECT_THAT(text("study/auto-64.sh"), HasSubstr(line));
}

TEST_F(Scale, APlanComesNearTheRun) {
  const std::string keys =
      "tiny.toml --set mesh.refine_to=20 --set output.checkpoint_every=1 --set output.fields_every=0.01 "
      "--set 'output.fields=[\"stress\"]' --set 'output.box={min=[0,0,-8],max=[6,8,0]}' ";
  const auto plan = nlohmann::json::parse(succeed("check " + keys + "--ranks 2 --json"))["plan"];
  succeed("run " + keys + "--out a", 2);
  const auto summary = nlohmann::json::parse(text("a/summary.json"));
  double output = 0;
  for (const auto& file : std::filesystem::recursive_directory_iterator(path("a")))
    output += file.is_regular_file() && !file.path().stem().string().starts_with("step-")
                  ? 1.0 * file.file_size()
                  : 0;
  const std::map<std::string, double> made{
      {"elements", summary["elements"]},
      {"dofs", summary["dofs"]},
      {"output_bytes", output},
      {"checkpoint_bytes", std::filesystem::file_size(path("a/checkpoints/step-00000005.h5"))}};
  for (const auto& [key, value] : made) EXPECT_NEAR(plan[key].get<double>() / value, 1, 0.2) << key;
  const auto huge =
      nlohmann::json::parse(succeed("check tiny.toml --set mesh.refine=7 --ranks 8192 --json"))["plan"];
  EXPECT_EQ(huge["elements"], tiny_mesh().elements.size() << 21);
  EXPECT_THAT(kaname("check tiny.toml --set mesh.refine=7 --ranks 2").err, HasSubstr("more ranks"));
}

TEST_F(Scale, BadOptionsAndAFailedLaunchAreNamed) {
  EXPECT_THAT(kaname("scale tiny.toml --ranks 1,two --out study").err, HasSubstr("\"two\""));
  EXPECT_THAT(kaname("scale tiny.toml --ranks 1 --latency nan --out study").err, HasSubstr("\"nan\""));
  EXPECT_THAT(kaname("scale tiny.toml --ranks 4 --torus -2x-2 --out study").err, HasSubstr("8x8x16"));
  EXPECT_THAT(kaname("scale tiny.toml --ranks 6 --torus 2x2 --out study").err, HasSubstr("4 nodes"));
  EXPECT_FALSE(std::filesystem::exists(path("study")));
  const Outcome outcome = kaname("scale tiny.toml --ranks 1 --launcher false --out study");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("auto-1 left no record"));
}

TEST_F(Scale, MoreRanksThanElementsGiveTheSameAnswer) {
  const std::string one_cell = R"(
[ground]
size = [8.0, 8.0]
layers = [{ material = "clay", thickness = 8.0 }]

[mesh]
size = 8.0
)";
  scratch.write("cell.toml", tiny_materials + one_cell + tiny_motion + tiny_run);
  EXPECT_THAT(succeed("run cell.toml --out one --set solver.tolerance=1e-7"), HasSubstr("\n6 elements"));
  succeed("run cell.toml --out seven --set solver.tolerance=1e-7", 7);
  EXPECT_LT(difference("one", "seven"), 1e-6);
}

TEST_F(Scale, CheckCountsUnknownsPast32BitsFromOneTile) {
  const std::string arguments = "check tiny.toml --json --set 'mesh.tile=[10000,10000]' --set ";
  const auto json = nlohmann::json::parse(succeed(arguments + "'receiver.1.at=[119995,79996]'"));
  EXPECT_EQ(json["elements"], 100'000'000 * tiny_mesh().elements.size());
  EXPECT_GT(json["dofs"], json["elements"]);
  EXPECT_THAT(kaname(arguments + "'receiver.1.at=[120001,4]'").err, HasSubstr("x = 0 to 120000"));
}

}  // namespace
}  // namespace kaname::test
