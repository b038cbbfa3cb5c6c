#include "tests/app/program.hpp"

namespace kaname::test {
namespace {

using testing::HasSubstr;
using LargeOutput = Program;

TEST_F(LargeOutput, ReceiversFromAFileAreThoseOfTheCase) {
  scratch.write("stations.csv", "Harbour survey\r\n\r\nName;X (m);Y (m);Z (m)\r\na;1;1;0\r\nb;7,0;4;\r\n");
  const std::string run =
      "run tiny.toml --out a --set output.receivers=stations.csv --set output.checkpoint_every=1 ";
  succeed(run, 2);
  EXPECT_EQ(rows("a/receivers/a.csv"), rows("a/receivers/ground.csv"));
  EXPECT_EQ(rows("a/receivers/b.csv"), rows("a/receivers/roof.csv"));
  const auto refusal = [&](const std::string& table) {
    scratch.write("stations.csv", table);
    return kaname(run + "--resume --set time.duration=0.06").err;
  };
  EXPECT_THAT(refusal("name,x,y,z\na,1,2,0\nb,7,4,\n"), HasSubstr("output.receivers was"));
  EXPECT_THAT(refusal("name,x,y\na,1,2\nRoof,7,4\n"), HasSubstr("stations.csv:3"));
  EXPECT_THAT(refusal("name,x,y,depth\na,1,2,3\n"), HasSubstr("'depth'"));
  EXPECT_THAT(refusal("name,lon,lat\na,139,35\n"), HasSubstr("name,x,y,z"));
}

TEST_F(LargeOutput, ASavedMeshComesWithAPictureThatReplacesOnlyItsOwn) {
  EXPECT_THAT(
      succeed("mesh tiny.toml --set mesh.refine_to=12 --out m.h5", 2),
      testing::AllOf(HasSubstr("refining"), HasSubstr("m.png or m.xdmf"), HasSubstr("mesh.refine_to=0")));
  const std::string fine = text("m.png");
  EXPECT_TRUE(fine.starts_with("\x89PNG"));
  scratch.write("m.xdmf", "mine");
  const Outcome again = kaname("mesh tiny.toml --out m.h5 --overwrite");
  EXPECT_EQ(again.status, 0);
  EXPECT_THAT(again.err, HasSubstr("m.xdmf"));
  EXPECT_EQ(text("m.xdmf"), "mine");
  EXPECT_NE(text("m.png"), fine);
}

TEST_F(LargeOutput, APlanRefusesABoxBesideAllTiles) {
  const Outcome plan = kaname(
      "check tiny.toml --ranks 4 --set 'mesh.tile=[2,1]' --set output.fields_every=0.02 --set "
      "'output.box={min=[900,0,-5],max=[990,9,0]}'");
  EXPECT_EQ(plan.status, 2);
  EXPECT_THAT(plan.err, HasSubstr("output.box"));
}

TEST_F(LargeOutput, RackingIsTakenInTheFirstTileAlsoOfASavedMesh) {
  scratch.write("slice.toml", R"(
    material.rock = { vs = 700, poisson = 0.3, density = 2000 }
    ground = { size = [10, 30], layers = [{ material = "rock", thickness = 10 }] }
    box = [{ material = "rock", min = [-1, 5, -8], max = [11, 25, -2], wall = 2 }]
    mesh = { size = 10, tile = [2, 1] }
    motion = { kind = "outcrop", synthetic = { pga = 1, duration = 4 } }
    time = { step = 0.01, duration = 0.03 })");
  succeed("mesh slice.toml --out m.h5");
  const auto racking = [&](const std::string& folder, const std::string& options) {
    succeed(fmt::format("run slice.toml --out {} {}", folder, options));
    const std::string table = text(folder + "/racking.csv");
    return table.substr(0, table.find(",4,"));
  };
  const std::string alone = racking("a", "--set 'mesh.tile=[1,1]'");
  EXPECT_THAT(alone, testing::EndsWith(",5,15"));
  EXPECT_EQ(racking("b", ""), alone);
  EXPECT_EQ(racking("c", "--set mesh.file=m.h5 --set 'mesh.tile=[1,1]'"), alone);
}

}  // namespace
}  // namespace kaname::test
