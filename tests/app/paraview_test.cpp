#include "io/results/json.hpp"
#include "parallel/store/file.hpp"
#include "tests/app/program.hpp"

namespace kaname::test {
namespace {

using ParaView = Program;

TEST_F(ParaView, ItsReadersLoadQuadraticElementsOverTime) {
  if (!std::filesystem::exists("/usr/bin/pvpython")) GTEST_SKIP() << "needs Debian's python3-paraview";
  scratch.write("tiny.toml", tiny_case + "[material.'<\"粘土\"/>']\nvs = 1\nvp = 2\ndensity = 1\n");
  succeed(
      "run tiny.toml --out '<a> & 駅' --set output.fields_every=0.02 --set output.surface_every=0.05 "
      "--set 'output.fields=[\"velocity\",\"stress\"]'",
      3);
  succeed("mesh tiny.toml --out '<a> & 駅/m & n.h5'");
  succeed(fmt::format("--version && /usr/bin/pvpython '{}' '<a> & 駅' >read.json",
                      (source_dir() / "tests/app/read_in_paraview.py").string()));
  const results::Json found = results::Json::parse(text("read.json"));
  const auto file =
      store::File::open(parallel::Communicator::self(), path("<a> & 駅/fields.h5"), {"kaname-fields", 1});
  const auto expect_read = [&](const results::Json& grid, int cell_type, double size,
                               const std::vector<double>& times) {
    EXPECT_EQ(grid.at("cell_types"), results::Json::array({cell_type}));
    EXPECT_LT(grid.at("off_edge").get<double>(), 1e-12);
    EXPECT_NEAR(grid.at("size").get<double>(), size, 1e-6);
    EXPECT_THAT(grid.at("times").get<std::vector<double>>(),
                testing::Pointwise(testing::DoubleNear(1e-6), times));
  };
  const auto greatest = [&](const std::string& name, int columns) {
    const std::vector<float> values = file.read<float>(name, columns);
    double largest = 0;
    for (const float* v = values.data(); v != values.data() + values.size(); v += columns) {
      largest = std::max<double>(largest, columns == 3 ? std::hypot(v[0], v[1], v[2]) : v[0]);
    }
    return largest;
  };
  constexpr int quadratic_tetrahedron = 24;
  constexpr int quadratic_triangle = 22;
  for (int reader = 0; reader < 2; ++reader) {
    const results::Json& volume = found.at("fields").at(reader);
    expect_read(volume, quadratic_tetrahedron, 816, {0.2, 0.22, 0.24});
    EXPECT_FLOAT_EQ(volume.at("greatest").at("velocity"), greatest("snapshots/2/velocity", 3));
    EXPECT_FLOAT_EQ(volume.at("greatest").at("peak_shear_strain"), greatest("peak_shear_strain", 1));
    EXPECT_GT(volume.at("greatest").at("stress"), 0);
    EXPECT_EQ(volume.at("components").at("stress"), 6);
    EXPECT_NEAR(found.at("m & n").at(reader).at("size"), 816, 1e-6);
    // The top, the sides, the box's outer walls and its void.
    const results::Json& surface = found.at("surface").at(reader);
    expect_read(surface, quadratic_triangle, 96 + 320 + 80 + 88, {0.2, 0.25});
    EXPECT_FLOAT_EQ(surface.at("greatest").at("velocity"), greatest("surface/snapshots/1/velocity", 3));
    EXPECT_FLOAT_EQ(surface.at("greatest").at("pgv"), greatest("surface/pgv", 1));
  }
}

}  // namespace
}  // namespace kaname::test
