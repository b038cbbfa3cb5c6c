#include "io/cases/problem.hpp"

#include "io/cases/locate.hpp"
#include "tests/support/cases.hpp"
#include "tests/support/files.hpp"

namespace kaname::cases {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

struct Made {
  dynamics::Problem problem;
  std::vector<std::string> warnings;
  std::vector<Point> receivers;
};

Made made(const Overrides& overrides) {
  const auto comm = parallel::Communicator::world();
  const Case input = parse_case(test::tiny_case, ".", overrides);
  Made result;
  result.problem = make_problem(comm, input, result.warnings);
  result.receivers = locate_receivers(comm, input, result.problem.part);
  return result;
}

auto making(const Overrides& overrides) {
  return [=] { made(overrides); };
}

TEST(ParallelProblem, EveryRankGetsTheMotionAndAShareOfTheMesh) {
  const auto comm = parallel::Communicator::world();
  const dynamics::Problem problem = made({"mesh.tile=[2,1]", "mesh.refine=1"}).problem;
  EXPECT_EQ(problem.steps, 5);
  ASSERT_EQ(problem.acceleration.size(), 6);
  EXPECT_GT(norm(problem.acceleration[3]), 0);
  EXPECT_EQ(comm.min(problem.acceleration[3][0]), comm.max(problem.acceleration[3][0]));
  double volume = 0;
  for (std::size_t e = 0; e < problem.part.mesh.elements.size(); ++e) {
    volume += mesh::signed_volume(problem.part.mesh.corners(e));
  }
  EXPECT_NEAR(comm.sum(volume), 2 * (12 * 8 * 8 + 6 * 4 * 4 - 4 * 2 * 6), 1e-8);
  EXPECT_THAT(making({"mesh.refine=8", "mesh.tile=[100,100]"}), test::refuses("mesh.refine"));
}

TEST(ParallelProblem, TwoCoordinatesMeanTheTopOfTheModelThere) {
  const std::vector<std::pair<std::string, double>> tops{{"[7, 4]", 4}, {"[4, 2]", 4},  {"[3.99, 4]", 0},
                                                         {"[0, 0]", 0}, {"[12, 8]", 0}, {"[11.3, 0.7]", 0}};
  for (const auto& [at, top] : tops)
    EXPECT_NEAR(made({"receiver.1.at=" + at}).receivers[1][2], top, 1e-12) << at;
}

TEST(ParallelProblem, PointsOutsideTheMeshAreRefused) {
  EXPECT_THAT(making({"receiver.1.at=[12.1, 4]"}),
              test::refuses("'roof'", "outside the mesh", "x = 0 to 12"));
  EXPECT_THAT(making({"receiver.0.at=[1, 1, 0.01]"}), test::refuses("'ground'", "z = -8 up to 0."));
  EXPECT_THAT(making({"receiver.0.at=[7, 4, 0]"}), test::refuses("void"));
  EXPECT_THAT(making({"source.0={at=[1,1,-9],force=[0,0,1],gaussian={sigma=0.1,centre=1}}"}),
              test::refuses("source.0.at", "outside the mesh"));
  EXPECT_THAT(made({"receiver.0.at=[7, 4, -3]"}).receivers[0], ElementsAre(7, 4, -3));
}

TEST(ParallelProblem, ABoxInTheAirIsNamedButMayRestOnAnother) {
  const std::string box = "box.1={name='tank', material='concrete', max=[10,6,8], min=";
  EXPECT_THAT(making({box + "[4,2,5]}"}), test::refuses("box \"tank\"", "z is up"));
  EXPECT_NEAR(made({box + "[4,2,4]}"}).receivers[1][2], 8, 1e-12);
}

TEST(ParallelProblem, WithinIsCheckedAgainstTheDepthOfTheGround) {
  EXPECT_THAT(made({"motion.kind=within", "motion.depth=8.3"}).warnings, IsEmpty());
  EXPECT_THAT(making({"motion.kind=within", "motion.depth=8.5"}), test::refuses("8 m deep", "8.5 m"));
  EXPECT_THAT(making({"motion.kind=within", "motion.depth=7.5"}), test::refuses("8 m deep", "7.5 m"));
  EXPECT_THAT(made({"motion.kind=within", "motion.depth=0"}).warnings, ElementsAre(HasSubstr("surface")));
  EXPECT_THAT(made({"motion.depth=8"}).warnings, ElementsAre(HasSubstr("borehole")));
  EXPECT_THAT(
      made({"motion.kind=within", "material.clay.damping=0", "material.concrete.damping=0.02"}).warnings,
      ElementsAre(HasSubstr("no damping")));
}

TEST(ParallelProblem, ABoreholeChannelAsOutcropDrawsAWarning) {
  KANAME_NEED_SHARED();
  const auto record = test::shared_dir() / "data/motions/kiknet/ISKH012401011610.EW1";
  EXPECT_THAT(made({"motion.x=" + record.string()}).warnings, testing::Contains(HasSubstr("borehole")));
}

TEST(BundledCases, AreValid) {
  for (const auto& file : std::filesystem::directory_iterator(test::source_dir() / "cases")) {
    if (file.path().extension() == ".toml") EXPECT_THAT(read_case(file.path()).warnings, IsEmpty()) << file;
  }
}

}  // namespace
}  // namespace kaname::cases
