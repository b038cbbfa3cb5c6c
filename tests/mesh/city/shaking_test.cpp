#include <complex>

#include "io/cases/locate.hpp"
#include "io/cases/problem.hpp"
#include "io/cases/structures.hpp"
#include "io/meshes/own_mesh.hpp"
#include "tests/mesh/city/site.hpp"
#include "tests/solver/dynamics/problems.hpp"

namespace kaname::city {
namespace {

using dynamics::History;
using parallel::Communicator;

class Shaking : public City {
 protected:
  /// The velocities at the top of the model above some points, under a wavelet along x.
  static std::vector<History> pulse(cases::Case input, double frequency, int steps,
                                    const std::vector<Point2>& points) {
    for (const Point2& at : points) input.receivers.push_back({.at = at_level(at, 0), .on_top = true});
    std::vector<std::string> warnings;
    dynamics::Problem problem = cases::make_problem(Communicator::self(), input, warnings);
    problem.steps = steps;
    problem.solver.tolerance = 1e-5;
    problem.acceleration.clear();
    const dynamics::Wavelet wavelet{frequency, 1 / frequency};
    dynamics::shake(problem, [&](double time) { return Point{wavelet.acceleration(time), 0, 0}; });
    return dynamics::run(Communicator::self(), problem,
                         cases::locate_receivers(Communicator::self(), input, problem.part))
        .velocities;
  }

  const std::string on_rock = R"(
    ground = { size = [40, 30], layers = [{ material = "rock", thickness = 12 }] }
    buildings = { file = "map.geojson", centre = [20, 15] }
    mesh.size = 12
  )";
};

/// Of the highest peak in the spectrum of the free motion along x, which starts at step `first`.
double ringing_period(const History& velocity, std::size_t first, double step) {
  const auto count = static_cast<double>(velocity.size() - first);
  std::pair<double, double> peak;
  for (double period = 8 * step; period < count * step / 2; period *= 1.001) {
    std::complex<double> sum;
    for (int n = 0; n < count; ++n) {
      const double taper = std::pow(std::sin(std::numbers::pi * n / count), 2);
      sum += taper * velocity[first + n][0] * std::polar(1.0, 2 * std::numbers::pi * n * step / period);
    }
    peak = std::max(peak, {std::abs(sum), period});
  }
  return peak.second;
}

TEST_F(Shaking, ALoneBuildingOnRockHasItsPeriodWhetherSquatOrSlender) {
  for (const auto& [width, height, period] :
       std::vector<std::array<double, 3>>{{22, 6, 0.12}, {10, 60, 3.0}}) {
    write_map({block({10, 3}, {10 + width, 27}, fmt::format(R"("id": "a", "height": {})", height))});
    cases::Overrides overrides{fmt::format("time.step={}", period / 25), "motion.synthetic.band=[0.2,1]",
                               "motion.synthetic.duration=10"};
    if (period != 0.02 * height)
      overrides.push_back(fmt::format(R"(buildings.override=[{{id="a",period={}}}])", period));
    const History roof = pulse(parse(on_rock, overrides), 1 / period, 130, {{15, 15}})[0];
    EXPECT_NEAR(measured("period over the intended", ringing_period(roof, 50, period / 25) / period), 1,
                0.05);
  }
}

TEST_F(Shaking, NeighboursThatShareAWallKeepTheirOwnPeriods) {
  write_map({block({8, 8}, {18, 22}, R"("height": 12)"), block({18, 8}, {30, 22}, R"("height": 21)")});
  const std::vector<History> roofs = pulse(parse(on_rock), 3.3, 180, {{13, 15}, {24, 15}});
  EXPECT_NEAR(measured("lower's period", ringing_period(roofs[0], 60, 0.01) / 0.24), 1, 0.05);
  EXPECT_NEAR(measured("taller's period", ringing_period(roofs[1], 60, 0.01) / 0.42), 1, 0.05);
}

TEST_F(Shaking, EachEndOfAGentleSlopeMovesAsItsOwnColumn) {
  write_grid("slope.asc", 102, 6, [](double x, double) { return 6 + 0.025 * (x - 2); });
  const std::string layers =
      R"(layers = [{{ material = "clay", {} }}, {{ material = "sand", thickness = 6 }}])";
  const auto ground = [&](const std::string& keys, const std::string& end) {
    return parse(fmt::format("mesh.size = 6\n[ground]\n{}\n", keys) + fmt::format(fmt::runtime(layers), end));
  };
  const std::vector<History> ends =
      pulse(ground("size = [200, 8]\nterrain = \"slope.asc\"", "bottom = 0"), 3, 90, {{0, 4}, {200, 4}});
  for (const int end : {0, 1}) {
    const History flat =
        pulse(ground("size = [6, 6]", end == 0 ? "thickness = 6" : "thickness = 11"), 3, 90, {{3, 3}})[0];
    EXPECT_LT(measured("difference from flat ground", test::relative_error(ends[end], flat)), 0.05);
    EXPECT_GT(test::relative_error(ends[1 - end], flat), 0.5);
  }
}

using ParallelCity = Shaking;

TEST_F(ParallelCity, ARefinedBuildingIsTunedAsIfItHadBeenMeshedFinely) {
  write_map({block({10, 8}, {22, 22}, R"("height": 15)"), block({26, 8}, {34, 20}, R"("height": 9)")});
  const auto speeds = [&](const Communicator& comm, const cases::Overrides& overrides) {
    std::vector<std::string> warnings;
    mesh::Structures found;
    cases::make_piece(comm, parse(on_rock, overrides), warnings, &found);
    return std::array{found.buildings.at(0).vs, found.buildings.at(1).vs};
  };
  const Communicator self = Communicator::self();
  const auto coarse = speeds(self, {}), fine = speeds(self, {"mesh.size=3"});
  const auto refined = speeds(Communicator::world(), {"mesh.refine=2"});
  EXPECT_EQ(refined, speeds(self, {"mesh.refine=2"}));
  for (const int k : {0, 1}) {
    EXPECT_LT(measured("coarse over fine", coarse[k] / fine[k]), 0.985);
    EXPECT_NEAR(measured("refined over fine", refined[k] / fine[k]), 1, 0.005);
  }
}

TEST_F(ParallelCity, StructuresSurviveASavedMeshAndNewMaterials) {
  const Communicator comm = Communicator::world();
  write_map({block({8, 8}, {18, 22}, R"("name": "有楽町", "height": 12)"), block({30, 8}, {32, 10})});
  const std::string tables =
      on_rock + R"(pile = [{ material = "concrete", at = [30, 20], diameter = 2, length = 5 }])";
  const cases::Case input = parse(tables);
  std::vector<std::string> warnings;
  mesh::Structures built, read;
  std::string path = scratch.path() / "saved.h5";
  comm.broadcast(path);
  const mesh::Piece piece = cases::make_piece(comm, input, warnings, &built);
  meshes::write_prepared(comm, path, piece, cases::structures_text(input, built));

  mesh::Quality quality;
  const cases::Case later =
      parse("material.added = { vs = 1, poisson = 0.3, density = 1000 }\n" + tables, {"mesh.file=" + path});
  const dynamics::Problem problem = cases::make_problem(comm, later, warnings, &quality, &read);
  ASSERT_EQ(read.buildings.size(), 1);
  const mesh::Building& building = read.buildings[0];
  EXPECT_EQ(building.name, "有楽町");
  EXPECT_EQ(building.vs, built.buildings[0].vs);
  EXPECT_EQ(building.map_footprint, built.buildings[0].map_footprint);
  EXPECT_NEAR(quality.materials.at(building.material).volume, 140 * 12, 1e-6);
  EXPECT_EQ(problem.materials.at(building.material).density, 300);
  EXPECT_EQ(problem.materials.at(read.piles.at(0).material).name, "concrete");
  EXPECT_EQ(read.omitted.size(), 1);
}

}  // namespace
}  // namespace kaname::city
