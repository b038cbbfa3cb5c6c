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
  EXPECT_THAT(succeed("mesh tiny.toml --set mesh.refine_to=12 --out m.h5", 2),
              testing::AllOf(HasSubstr("refining"), HasSubstr("m.png or m.xdmf")));
  const std::string fine = text("m.png");
  EXPECT_TRUE(fine.starts_with("\x89PNG"));
  scratch.write("m.xdmf", "mine");
  const Outcome again = kaname("mesh tiny.toml --out m.h5 --overwrite");
  EXPECT_EQ(again.status, 0);
  EXPECT_THAT(again.err, HasSubstr("m.xdmf"));
  EXPECT_EQ(text("m.xdmf"), "mine");
  EXPECT_NE(text("m.png"), fine);
}

}  // namespace
}  // namespace kaname::test
