#include <algorithm>

#include "io/results/json.hpp"
#include "parallel/store/file.hpp"
#include "tests/app/program.hpp"

namespace kaname::test {
namespace {

using results::Json;
using std::filesystem::exists;
using testing::HasSubstr;
using RunCommand = Program;

TEST_F(RunCommand, WritesReceiversSummaryAndProfile) {
  const std::string out = succeed(
      "run --set solver.preset=gamera tiny.toml --profile --set time.spectral_radius=1 --set output.cutoff=0",
      2);
  EXPECT_EQ(occurrences(out, "step 5/5"), 1);
  EXPECT_THAT(out, HasSubstr("The results are in results/tiny\n"));

  const std::vector<Row> roof = rows("results/tiny/receivers/roof.csv");
  ASSERT_EQ(roof.size(), 6);
  EXPECT_THAT(std::span(roof[0]).first(7), testing::ElementsAre(0.2, 0, 0, 0, 0, 0, 0));
  EXPECT_EQ(roof[5][0], 0.25);
  const std::vector<Row> ground = rows("results/tiny/receivers/ground.csv");
  for (int k = 1; k < 7; ++k) {  // The trapezoid ties each column to the one three further on.
    const double change = ground[5][k] - ground[4][k];
    EXPECT_LT(std::abs(change - 0.005 * (ground[5][k + 3] + ground[4][k + 3])), 1e-8 * std::abs(change));
  }

  const Json summary = Json::parse(text("results/tiny/summary.json"));
  const Json check = Json::parse(succeed("check tiny.toml --json"));
  EXPECT_EQ(summary.at("status"), "finished");
  EXPECT_EQ(summary.at("ranks"), 2);
  EXPECT_EQ(summary.at("steps"), 5);
  EXPECT_EQ(summary.at("elements"), check.at("elements"));
  EXPECT_EQ(summary.at("dofs"), check.at("dofs"));
  EXPECT_NEAR(summary.at("receivers").at(1).at("at").at(2).get<double>(), 4, 1e-12);
  const auto number = [&](const char* pointer) {
    return summary.at(Json::json_pointer(pointer)).get<double>();
  };
  for (const char* positive :
       {"/seconds/setup", "/seconds/stepping", "/solver/outer_iterations", "/solver/bytes",
        "/solver/fine_iterations", "/solver/coarse_iterations", "/solver/flop", "/solver/halo_bytes",
        "/solver/max_residual", "/memory/peak_bytes_per_rank"}) {
    EXPECT_GT(number(positive), 0) << positive;
  }
  EXPECT_GE(number("/seconds/total"), number("/seconds/setup") + number("/seconds/stepping"));
  EXPECT_LE(number("/solver/max_residual"), number("/solver/tolerance"));
  EXPECT_EQ(summary.at("solver").at("preset"), "gamera");

  const Json phases = Json::parse(text("results/tiny/profile.json")).at("phases");
  double flop = 0;
  for (const Json& phase : phases) flop += 2 * phase.at("flop").at("mean").get<double>();
  EXPECT_GE(flop, number("/solver/flop"));
  EXPECT_EQ(occurrences(text("results/tiny/profile.csv"), "\n"), phases.size() + 1);
}

TEST_F(RunCommand, FieldsAreQuadraticTetrahedraThatMoveAsTheReceiversDo) {
  succeed("run tiny.toml --out a --set output.fields_every=0.02 --set 'receiver.0.at=[0,0,0]'", 3);
  const auto file =
      store::File::open(parallel::Communicator::self(), path("a/fields.h5"), {"kaname-fields", 1});
  const std::vector<double> xyz = file.read<double>("coordinates", 3);
  const std::vector<std::int64_t> nodes = file.read<std::int64_t>("elements", 10);
  const auto at = [&](std::size_t node) {
    return Point{xyz.at(3 * node), xyz[3 * node + 1], xyz[3 * node + 2]};
  };
  double volume = 0;
  for (const std::int64_t* n = nodes.data(); n != nodes.data() + nodes.size(); n += 10) {
    volume += mesh::signed_volume({at(n[0]), at(n[1]), at(n[2]), at(n[3])});
    for (int edge = 0; edge < 6; ++edge) {
      const auto [a, b] = mesh::edge_to_corners[edge];
      ASSERT_LT(norm(at(n[a]) + at(n[b]) - 2 * at(n[4 + edge])), 1e-12);
    }
  }
  EXPECT_NEAR(volume, 816, 1e-9);
  EXPECT_EQ(std::ranges::max(file.read<std::int32_t>("rank")), 2);

  std::size_t corner = 0;
  while (norm(at(corner)) > 1e-9) ++corner;
  const std::vector<Row> history = rows("a/receivers/ground.csv");
  double peak = 0;
  for (const Row& row : history) peak = std::max(peak, std::hypot(row[4], row[5], row[6]));
  EXPECT_FLOAT_EQ(file.read<float>("peak_velocity")[corner], peak);
  EXPECT_FLOAT_EQ(file.read<float>("snapshots/2/acceleration", 3)[3 * corner + 1], history[4][8]);
  EXPECT_EQ(occurrences(text("a/fields.xdmf"), "<Time "), 3);
}

TEST_F(RunCommand, AnyNumberOfRanksAndBothPresetsAgree) {
  succeed("run tiny.toml --out pcge --set solver.preset=pcge --set solver.tolerance=1e-7");
  for (const int ranks : {1, 2, 3, 7}) {
    succeed(
        fmt::format("run tiny.toml --out on{} --set solver.preset=gamera --set solver.tolerance=1e-7", ranks),
        ranks);
    EXPECT_LT(difference("pcge", fmt::format("on{}", ranks)), 1e-5) << ranks;
  }
}

TEST_F(RunCommand, AMeshMovedToMapCoordinatesOrMirroredGivesTheSameMotion) {
  succeed("run tiny.toml --out built");
  mesh::Mesh moved = tiny_mesh();
  for (Point& vertex : moved.vertices) vertex = vertex + Point{5e5, 4e6, 0};
  write_gmsh("moved.msh", moved);
  succeed(
      "run tiny.toml --out moved --set mesh.file=moved.msh --set 'receiver.0.at=[500001,4000001,0]' "
      "--set 'receiver.1.at=[500007,4000004]'");
  EXPECT_LT(difference("built", "moved"), 1e-9 + rerun_difference(1e-7));

  mesh::Mesh mirrored = tiny_mesh();
  for (const int e : {0, 7, 20}) std::swap(mirrored.elements[e][0], mirrored.elements[e][1]);
  write_gmsh("mirrored.msh", mirrored);
  succeed("run tiny.toml --out mirrored --set mesh.file=mirrored.msh");
  EXPECT_LT(difference("built", "mirrored"), 1e-5);
  EXPECT_THAT(text("mirrored/summary.json"), HasSubstr("3 mirrored elements were repaired"));
}

TEST_F(RunCommand, TheSavedCaseRepeatsTheRunExactly) {
  scratch.write("pulse.txt", "0 0\n0.01 10\n0.02 40\n0.03 -40\n0.04 -10\n0.05 0\n");
  succeed(
      "run tiny.toml --out a/b --set motion.x=pulse.txt --set motion.units=gal --set 'time={step=0.01}' "
      "--set solver.tolerance=1e-5",
      2);
  succeed("run a/b/case.toml --out again", 2);
  EXPECT_LE(difference("a/b", "again"), rerun_difference(1e-5));
  EXPECT_EQ(text("a/b/case.toml"), text("again/case.toml"));
}

TEST_F(RunCommand, TheSummaryAndTheReportSayWhatWasRunAndNameNoFolder) {
  std::filesystem::create_directory(path("my records"));
  scratch.write("my records/pulse.txt", "0 0\n0.1 100\n0.2 400\n0.3 400\n0.4 100\n0.5 0\n");
  const std::string arguments =
      "tiny.toml --set 'motion.x=my records/pulse.txt' --set motion.units=gal --set motion.scale=0.5 "
      "--set 'material.clay={vs=150, poisson=0.3, density=1600, model=\"darendeli\", plasticity_index=20}' ";
  succeed("run " + arguments + "--out a");
  const Json summary = Json::parse(text("a/summary.json"));
  EXPECT_EQ(summary.at("soils"), Json::parse(succeed("check " + arguments + "--json")).at("soils"));
  EXPECT_GT(summary.at("soils").size(), 1);
  EXPECT_THAT(summary.at("warnings").dump(), HasSubstr("/my records/pulse.txt"));
  const std::string page = text("a/report.html");
  for (const char* fact : {"x: pulse.txt", "scale 0.5; no filter", "from 0.2 to 0.25 s, of a motion of 0.5 s",
                           "<td>clay<td>darendeli", "G / G0"})
    EXPECT_THAT(page, HasSubstr(fact));
  for (const char* unwanted : {"my records", "<td>clay at"})
    EXPECT_THAT(page, testing::Not(HasSubstr(unwanted)));
}

TEST_F(RunCommand, ReplacesEarlierResultsOnlyWhenAskedAndForAValidCase) {
  succeed("run tiny.toml --out a --set 'receiver.0.name=../=駅\"'");
  const std::string stale = "a/receivers/%2E.%2F=駅%22.csv";
  const std::string summary = text("a/summary.json");
  EXPECT_EQ(Json::parse(summary).at("receivers").at(0).at("name"), "../=駅\"");
  scratch.write("a/notes.txt", "mine");

  EXPECT_EQ(kaname("run tiny.toml --out a").status, 2);
  EXPECT_EQ(kaname("run tiny.toml --out a --overwrite --set 'receiver.0.at=[99,0]'").status, 2);
  EXPECT_EQ(text("a/summary.json"), summary);
  EXPECT_TRUE(exists(path(stale)));

  succeed("run tiny.toml --out a --overwrite");
  EXPECT_FALSE(exists(path(stale)));
  EXPECT_EQ(text("a/notes.txt"), "mine");
}

}  // namespace
}  // namespace kaname::test
