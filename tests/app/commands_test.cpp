#include "app/commands.hpp"

#include "io/results/json.hpp"
#include "parallel/store/file.hpp"
#include "tests/app/program.hpp"

namespace kaname::test {
namespace {

using results::Json;
using testing::HasSubstr;

TEST_F(Program, TellsItsVersionOnceAndGivesAnExampleOfEachCommand) {
  EXPECT_THAT(succeed("--version", 2), testing::MatchesRegex("kaname " KANAME_VERSION " [^\n]*FP16[^\n]*\n"));
  for (const auto make : app::command_makers) {
    const std::string name = make()->usage().name;
    EXPECT_THAT(succeed(name + " --help"), testing::ContainsRegex("Example:\n.*kaname " + name));
  }
  EXPECT_EQ(kaname("").status, 2);
}

TEST_F(Program, PointsToTheCommandThatWasMeant) {
  EXPECT_THAT(kaname("rnu tiny.toml").err, HasSubstr("Did you mean 'run'?"));
  EXPECT_THAT(kaname("inspect tiny.toml").err, HasSubstr("kaname check tiny.toml"));
}

TEST_F(Program, InitWritesACaseThatRunsAndKeepsAnEarlierOne) {
  succeed("init new/site.toml", 2);
  EXPECT_EQ(kaname("run new/site.toml --set time.duration=0.02").err, "");
  EXPECT_EQ(rows("results/site/receivers/surface.csv").size(), 3);
  EXPECT_EQ(kaname("init tiny.toml").status, 2);
  EXPECT_EQ(text("tiny.toml"), tiny_case);
}

TEST_F(Program, CheckReportsWithoutWriting) {
  const Json json = Json::parse(succeed("check tiny.toml --json --set box=[] --set mesh.size=4", 2));
  EXPECT_EQ(json.at("elements"), 3 * 2 * 2 * 6);
  EXPECT_EQ(json.at("dofs"), 3 * 7 * 5 * 5);
  EXPECT_NEAR(json.at("volume").get<double>(), 12 * 8 * 8, 1e-9);
  EXPECT_NEAR(json.at("resolved_frequency").at("mesh").get<double>(), 150.0 / (5 * 4), 1e-9);
  EXPECT_THAT(succeed("check tiny.toml"), HasSubstr("ready to run"));
  EXPECT_FALSE(std::filesystem::exists(path("results")));
  const Outcome outside = kaname("check tiny.toml --json --set 'receiver.0.at=[7,4,0]'");
  EXPECT_EQ(outside.status, 2);
  EXPECT_EQ(outside.out, "");
}

TEST_F(Program, CheckWarnsOfAStepThatIsTooLongForTheMotion) {
  succeed("init site.toml");
  EXPECT_EQ(kaname("check site.toml").err, "");
  EXPECT_THAT(kaname("check site.toml --set time.step=0.1 --set motion.synthetic.duration=8", 2).err,
              HasSubstr("the time step resolves up to 1 Hz"));
}

TEST_F(Program, MeshPrintsTheCasesWarnings) {
  EXPECT_THAT(kaname("mesh tiny.toml --out tiny.h5 --set material.clay.density=17").err, HasSubstr("kg/m3"));
}

TEST_F(Program, ASavedMeshGivesTheSameRun) {
  succeed("mesh tiny.toml --out tiny.h5", 2);
  EXPECT_THAT(kaname("mesh tiny.toml --out tiny.h5").err, HasSubstr("--overwrite"));
  succeed("mesh tiny.toml --out tiny.h5 --overwrite");
  succeed("run tiny.toml --out built");
  succeed("run tiny.toml --out saved --set mesh.file=tiny.h5");
  EXPECT_LE(difference("built", "saved"), rerun_difference(1e-7));
  succeed("check built/case.toml --set mesh.file=tiny.h5");
  const Outcome edited = kaname("run tiny.toml --set box.0.wall=0.5 --set mesh.file=tiny.h5", 2);
  EXPECT_EQ(edited.status, 2);
  EXPECT_EQ(occurrences(edited.err, "box.0.wall was 1 and is now 0.5"), 1) << edited.err;

  const Json json = Json::parse(succeed("inspect tiny.h5 --json", 2));
  EXPECT_EQ(json.at("elements"), tiny_mesh().elements.size());
  EXPECT_NEAR(json.at("volume").get<double>(), 816, 1e-9);
  EXPECT_EQ(json.at("groups").at("clay").get<int>() + json.at("groups").at("concrete").get<int>(),
            json.at("elements"));
  EXPECT_THAT(succeed("inspect tiny.h5"), HasSubstr("group 'clay'"));
}

TEST_F(Program, MeshPrintsAnOverrideThatTheShellKeepsWhole) {
  EXPECT_THAT(succeed("mesh tiny.toml --out 'my mesh.h5'"), HasSubstr("--set 'mesh.file=my mesh.h5'"));
}

TEST_F(Program, NamesInAFileCannotSteerTheTerminal) {
  mesh::Mesh whole = tiny_mesh();
  whole.material_names[0] = "a\x1b[2Jb";
  write_gmsh("odd.msh", whole);
  EXPECT_THAT(succeed("inspect odd.msh"), HasSubstr("group 'a?[2Jb'"));
  EXPECT_THAT(kaname("check tiny.toml --set mesh.file=odd.msh").err, HasSubstr("\"a?[2Jb\""));
}

TEST_F(Program, InspectGivesNoPeakWithoutAUnit) {
  scratch.write("bare.txt", "0 0\n0.1 1\n0.2 -2\n0.3 0\n");
  const Json channel = Json::parse(succeed("inspect bare.txt --json")).at("channels").at(0);
  EXPECT_EQ(channel.at("samples"), 4);
  EXPECT_NEAR(channel.at("dt").get<double>(), 0.1, 1e-12);
  EXPECT_TRUE(channel.at("pga").is_null());
  scratch.write("peer.at2",
                "PEER NGA STRONG MOTION DATABASE RECORD\nNowhere, 1/1/2000, Station, 90\n"
                "ACCELERATION TIME SERIES IN UNITS OF G\nNPTS= 4, DT= .0100 SEC\n 0.0 0.1 -0.2 0.0\n");
  EXPECT_THAT(succeed("inspect peer.at2"), HasSubstr("PGA 1.9613 m/s2"));
}

TEST_F(Program, ExportWritesASystemThatItsSolutionSatisfies) {
  EXPECT_THAT(kaname("export tiny.toml --step 6 --out system.h5").err, HasSubstr("from 1 to 5"));
  succeed("export tiny.toml --step 3 --out system.h5 --set solver.tolerance=1e-8", 2);
  EXPECT_EQ(kaname("export tiny.toml --step 3 --out system.h5").status, 2);

  const auto file =
      store::File::open(parallel::Communicator::self(), path("system.h5"), {"kaname-system", 1});
  const auto starts = file.read<std::int64_t>("indptr");
  const auto columns = file.read<std::int32_t>("indices");
  const auto values = file.read<double>("data");
  const auto b = file.read<double>("b");
  const auto x = file.read<double>("x");
  ASSERT_EQ(b.size(), 3 * file.rows("coordinates"));
  ASSERT_EQ(starts.size(), b.size() + 1);
  double error = 0;
  double load = 0;
  for (std::size_t row = 0; row < b.size(); ++row) {
    double residual = b[row];
    for (std::int64_t k = starts[row]; k < starts[row + 1]; ++k)
      residual -= values.at(k) * x.at(columns.at(k));
    error += residual * residual;
    load += b[row] * b[row];
  }
  EXPECT_LT(std::sqrt(error / load), 1.01e-8);
  EXPECT_GT(file.attribute<double>("solve_seconds"), 0);
}

TEST_F(Program, CheckComparesTheNeedWithAGpu) {
  EXPECT_THAT(kaname("check tiny.toml --gpu-memory 0.5").err,
              testing::HasSubstr("on its GPU, which has 0.5 GB"));
  EXPECT_THAT(kaname("check tiny.toml --gpu-memory 16").err, testing::Not(testing::HasSubstr("GPU")));
}

}  // namespace
}  // namespace kaname::test
