#include <sstream>

#include "io/results/json.hpp"
#include "tests/app/program.hpp"
#include "tests/support/measure.hpp"

namespace kaname::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

/// A copy of what release 0.1 wrote. Its `*-unbroken.csv` are of the same cases, run to their ends by 0.1.
class Stored : public Program {
 protected:
  Stored() { fs::copy(source_dir() / "tests/stored/0.1", scratch.path(), fs::copy_options::recursive); }

  /// Of the accelerations, which feel a change of physics most.
  double departure(const std::string& folder, const std::string& unbroken) const {
    const auto accelerations = [&](const std::string& file) {
      std::vector<Point> values;
      for (const Row& row : rows(file)) values.push_back({row[7], row[8], row[9]});
      return values;
    };
    const std::vector<Point> got = accelerations(folder + "/receivers/top.csv"),
                             expected = accelerations(unbroken);
    return got.size() == expected.size() ? relative_error(got, expected) : HUGE_VAL;
  }

  /// Of the only building.
  double drift_ratio(const std::string& table) const {
    std::string line = text(table);
    for (int column = 0; column < 2; ++column) line.resize(line.rfind(','));
    return std::stod(line.substr(line.rfind(',') + 1));
  }
};

class StoredCity : public Stored {
 protected:
  void SetUp() override {
    if (kaname("check city.toml").err.find("lacks") != std::string::npos)
      GTEST_SKIP() << "needs GDAL and Gmsh";
  }
};

TEST_F(Stored, AStoppedRunGoesOnWithThePhysicsThatItBeganWith) {
  fs::copy(path("soil-stopped"), path("other"), fs::copy_options::recursive);
  for (const auto& [folder, ranks] : {std::pair{"soil-stopped", 1}, {"other", 3}}) {
    EXPECT_THAT(succeed(fmt::format("run soil.toml --resume --out {}", folder), ranks),
                HasSubstr("Resuming from step 31"));
    EXPECT_LT(measured("departure", departure(folder, "soil-unbroken.csv")), 1e-4);
    EXPECT_THAT(text(std::string(folder) + "/case.toml"), HasSubstr("defaults = \"0.1\""));
  }
}

TEST_F(Stored, ARunThatWentOnCanStopAndGoOnAgain) {
  succeed(
      "run soil.toml --resume --out soil-stopped --set time.duration=0.45 --set output.checkpoint_every=1");
  EXPECT_THAT(succeed("run soil.toml --resume --out soil-stopped"), HasSubstr("Resuming from step 45"));
  EXPECT_LT(departure("soil-stopped", "soil-unbroken.csv"), 1e-4);
}

TEST_F(Stored, AStoppedRunRefusesOtherPhysics) {
  for (const auto& [setting, key] : {std::pair{"time.spectral_radius=0.5", "time.spectral_radius"},
                                     {"'defaults=\"0.2\"'", "defaults"},
                                     {"ground.defaults.hysteresis=reduced", "hysteresis"}}) {
    const Outcome outcome =
        kaname(fmt::format("run soil.toml --resume --out soil-stopped --set {}", setting));
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr(key));
  }
}

TEST_F(Stored, TheOldDefaultsGiveTheOldAnswerAndTheNewOnesAnother) {
  succeed("run soil.toml --out old --set 'defaults=\"0.1\"'");
  EXPECT_LT(departure("old", "soil-unbroken.csv"), 1e-4);
  succeed("run soil.toml --out new");
  EXPECT_GT(departure("new", "soil-unbroken.csv"), 0.02);
}

// Their confinement is summed in another order there, and the fit of a weak soil magnifies that.
TEST_F(Stored, ANewRunOfWeakSoilGoesOnOnOtherRanks) {
  const std::string run =
      "run soil.toml --out a --resume --set output.checkpoint_every=1 --set ground.defaults.friction_angle=8 "
      "--set time.duration=";
  succeed(run + "0.02", 3);
  EXPECT_THAT(succeed(run + "0.04"), HasSubstr("Resuming from step 2"));
}

TEST_F(Stored, TheCaseOfAFinishedRunRepeatsIt) {
  EXPECT_THAT(kaname("run column-finished/case.toml --out again").err, HasSubstr("kaname 0.1"));
  EXPECT_LT(departure("again", "column-finished/receivers/top.csv"), 1e-4);
  EXPECT_THAT(succeed("run column.toml --resume --out column-finished"), HasSubstr("already finished"));
}

TEST_F(Stored, ResultFoldersAndAStudyAreReported) {
  for (const auto& [folder, title] : {std::pair{"column-finished", "column"},
                                      {"soil-stopped", "A culvert in yielding soil"},
                                      {"city-stopped", "A house above a tunnel"}}) {
    succeed(fmt::format("report {}", folder));
    const std::string page = text(std::string(folder) + "/report.html");
    EXPECT_THAT(page, HasSubstr(title));
    EXPECT_THAT(page, testing::Not(HasSubstr("Left out of this page")));
    EXPECT_THAT(page, testing::Not(HasSubstr("/data/site")));
  }
  std::istringstream old_table(text("column-study/scaling.csv"));
  fs::remove(path("column-study/scaling.csv"));
  succeed("scale --collect --out column-study");
  std::istringstream table(text("column-study/scaling.csv"));
  for (std::string old_row, row; std::getline(old_table, old_row);) {
    ASSERT_TRUE(std::getline(table, row));
    EXPECT_THAT(row, testing::StartsWith(old_row + ","));
  }
}

TEST_F(Stored, MeshesAndANetworkAreRunWith) {
  succeed(
      "run column.toml --out a --set mesh.file=column.h5 --set solver.network=network.h5 --set "
      "solver.preset=mothra --set 'defaults=\"0.1\"'");
  EXPECT_LT(departure("a", "column-finished/receivers/top.csv"), 1e-3);
  succeed("run city.toml --out b --set mesh.file=city.h5 --set 'defaults=\"0.1\"'", 2);
  EXPECT_LT(departure("b", "city-unbroken.csv"), 1e-4);
}

TEST_F(StoredCity, GoesOnOnTheMeshThatItBeganWith) {
  succeed("run city.toml --resume --out city-stopped", 2);
  EXPECT_EQ(summary("city-stopped").at("elements"), 555);
  EXPECT_LT(measured("departure", departure("city-stopped", "city-unbroken.csv")), 1e-4);
  EXPECT_NEAR(drift_ratio("city-stopped/buildings.csv") / drift_ratio("city-unbroken-buildings.csv"), 1,
              1e-4);
  EXPECT_THAT(text("city-stopped/buildings.geojson"), HasSubstr("house"));
}

// The changed map stands for a reader or a mesher that now gives another model.
TEST_F(StoredCity, KeepsItsBuildingsHoweverItsMapIsNowRead) {
  scratch.write("house.geojson", replaced(text("house.geojson"), "\"house\"", "\"hall\""));
  fs::rename(path("city-stopped/fields.h5"), path("city-stopped/fields.h5.partial"));
  succeed("run city.toml --resume --out city-stopped");
  EXPECT_LT(departure("city-stopped", "city-unbroken.csv"), 1e-4);
  EXPECT_THAT(text("city-stopped/buildings.csv"), HasSubstr("\"house\""));
}

TEST_F(StoredCity, ANewRunKnowsThatItsMapHasChanged) {
  succeed(
      "run city.toml --out a --set time.duration=0.04 --set output.checkpoint_every=1 --set "
      "tunnel.0.sides=8");
  scratch.write("house.geojson", replaced(text("house.geojson"), "\"house\"", "\"hall\""));
  EXPECT_THAT(kaname("run city.toml --out a --resume --set tunnel.0.sides=8").err,
              HasSubstr("\"house.geojson\", holds other data"));
}

}  // namespace
}  // namespace kaname::test
