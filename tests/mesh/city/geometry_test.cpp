
#include <numbers>

#include "core/random.hpp"
#include "mesh/city/boreholes.hpp"
#include "mesh/city/outline.hpp"
#include "tests/mesh/city/site.hpp"

namespace kaname::city {
namespace {

using std::numbers::pi;
using Geometry = City;

const std::string flat_ground = R"(
  ground = { size = [40, 30], layers = [{ material = "clay", thickness = 9 }, { material = "sand", thickness = 15 }] }
  mesh.size = 8
)";

double disc(double diameter) { return pi * diameter * diameter / 4; }

TEST_F(Geometry, BuildingsFoundationsAndPilesHaveTheirVolumes) {
  write_map(
      {feature({{rectangle({4, 4}, {22, 24}), rectangle({10, 10}, {16, 18})}}, R"("id": "a", "height": 12)"),
       block({26, 4}, {36, 14}, R"("id": "b", "building:levels:underground": 2)"),
       block({26, 18}, {36, 26}, R"("id": "c")")});
  const Built built = mesh_of(flat_ground + R"(
    buildings = { file = "map.geojson", centre = [20, 15], override = [{ id = "c", height = 30, density = 500 }] }
    pile = [{ material = "concrete", at = [7, 14], diameter = 1.5, length = 12, count = [1, 2], spacing = [8, 8] }])");
  const std::vector<mesh::Building>& buildings = built.structures.buildings;
  ASSERT_EQ(buildings.size(), 3);
  EXPECT_NEAR(built.volume(buildings[0].material), 312 * 12, 1e-6);
  EXPECT_NEAR(built.volume(buildings[1].material), 100 * 10, 1e-6);
  EXPECT_NEAR(built.volume(buildings[2].material), 80 * 30, 1e-6);
  EXPECT_EQ(built.structures.guessed_heights, 1);
  EXPECT_EQ(buildings[2].density, 500);
  const double foundations = 312 * 2 + 100 * 8.4 + 80 * 2;
  EXPECT_NEAR(built.volume(concrete + 1), foundations, 1e-6);
  EXPECT_NEAR(built.volume(concrete), 2 * 12 * disc(1.5), 1e-6);
  EXPECT_EQ(built.structures.piles[1].head, (Point{7, 18, -2}));
  EXPECT_NEAR(built.volume(clay) + built.volume(sand), 40 * 30 * 24 - foundations - built.volume(concrete),
              1e-6);
  EXPECT_NEAR(built.volume(sand) / (40 * 30 * 15 - 2 * 5 * disc(1.5)), 1, 1e-3);
}

TEST_F(Geometry, ABentTunnelHasItsVolumesThroughAnInterface) {
  const Built built = mesh_of(flat_ground + R"(
    tunnel = [{ material = "concrete", axis = [[0, 12, -9], [10, 12, -9], [30, 16, -9], [40, 16, -9]], diameter = 6, lining = 0.5 }])");
  const double length = 20 + std::hypot(20, 4);
  EXPECT_NEAR(built.volume(concrete), length * (disc(6) - disc(5)), 1e-6);
  EXPECT_NEAR(built.quality.volume, 40 * 30 * 24 - length * disc(5), 1e-6);
  EXPECT_NEAR(built.volume(clay) / (40 * 30 * 9 - length * disc(6) / 2), 1, 1e-3);
}

TEST_F(Geometry, ATunnelHasTheSidesForTheStiffestGroundThatItMayMeet) {
  write_grid("level.asc", 30, 20, [](double, double) { return -10.0; });
  const auto sides = [&](const std::string& ground) {
    return parse(R"(
      mesh.size = 8
      tunnel = [{ material = "concrete", axis = [[0, 15, -13], [40, 15, -13]], diameter = 4, lining = 0.2 }]
      [ground]
      size = [40, 30]
      )" + ground)
        .mesh.city->tunnels.at(0)
        .sides;
  };
  const auto over_rock = [](const std::string& end) {
    return R"(layers = [{ material = "clay")" + end + R"( }, { material = "rock", bottom = -40 }])";
  };
  const int in_rock = sides(over_rock(", thickness = 5"));
  EXPECT_GT(in_rock, 80);
  EXPECT_EQ(sides(over_rock(", thickness = 20")), 48);
  EXPECT_EQ(sides(over_rock(", bottom = 'level.asc'")), in_rock);
  EXPECT_EQ(sides("boreholes = [{ at = [0, 0], thicknesses = [5] }]\n" + over_rock("")), in_rock);
  EXPECT_EQ(sides("terrain = 'level.asc'\n" + over_rock(", thickness = 2")), in_rock);
  EXPECT_EQ(sides("terrain = 'level.asc'\n" + over_rock(", bottom = -20")), 48);
}

TEST_F(Geometry, ATunnelOpensIntoAStationWithFloorsAndColumns) {
  const Built built = mesh_of(flat_ground + R"(
    tunnel = [{ material = "concrete", axis = [[0, 15, -13], [14, 15, -13]], diameter = 4, lining = 0.5, sides = 8 }]
    [[station]]
    material = "concrete"
    from = [10, 15]
    to = [34, 15]
    width = 12
    top = -3
    bottom = -18
    wall = 1.5
    floors = [-8]
    slab = 1
    columns = { side = 1, spacing = 7 })");
  ASSERT_EQ(built.structures.stations[0].columns, (std::vector<Point2>{{18.5, 15}, {25.5, 15}}));
  const double hollow = 21 * 9 * (12 - 1) - 2 * 11 + 11.5 * disc(3);
  EXPECT_NEAR(built.quality.volume, 40 * 30 * 24 - hollow, 1e-6);
  EXPECT_NEAR(built.volume(concrete), 24 * 12 * 15 + 10 * disc(4) - hollow, 1e-6);
}

TEST_F(Geometry, AComplexOfAnyOutlineHasItsFloorsAndColumnsAndPilesPassThroughIt) {
  const std::string station = R"(
    pile = [{ material = "rock", at = [16, 16], diameter = 1, length = 22 }, { material = "rock", at = [4, 10], diameter = 1, length = 2 }]
    [[station]]
    material = "concrete"
    outline = [[4, 4], [4, 26], [20, 26], [20, 20], [36, 20], [36, 4], [20, 4], [4, 4]]
    top = -3
    bottom = -15
    wall = 1
    floors = [-8]
    columns = { side = 1, spacing = 7 })";
  const Built built = mesh_of(flat_ground + station);
  const mesh::Station& complex = built.structures.stations[0];
  EXPECT_EQ(complex.columns.size(), 6);
  const double hollow = (30 * 14 + 14 * 6 - 6) * 9;
  EXPECT_NEAR(built.quality.volume, 40 * 30 * 24 - hollow, 1e-6);
  EXPECT_NEAR(built.volume(concrete), (32 * 16 + 16 * 6) * 12 - hollow, 1e-6);
  EXPECT_NEAR(built.volume(rock), (10 + 2) * disc(1), 1e-6);
  EXPECT_GT(distance_to_edges(complex.outline, between(complex.from, complex.to, 0.5)), 7.5);
  const auto with = [&](const std::string& outline) {
    return [&, outline] { parse(flat_ground + station, {"station.0.outline=" + outline}); };
  };
  EXPECT_THAT(with("[[4,4],[30,20],[30,4],[4,20]]"), refuses("station.0.outline", "crosses"));
  EXPECT_THAT(with("[[4,4],[30,4],[30,20],[18,5],[4,20]]"), refuses("station.0.wall", "no void"));
  const Ring hook{{10, 20}, {50, 20}, {50, 0}, {90, 0}, {90, 28}, {10, 28}};
  EXPECT_NEAR(deepest_point(hook, {40, 30})[1], 24, 0.5);
  EXPECT_NO_THROW(with("[[4,4],[30,4],[30,19.8],[29.8,20],[4,20]]")());
}

TEST_F(Geometry, APileThatMeetsAWallGivesWayToIt) {
  const Built built = mesh_of(flat_ground + R"(
    pile = [{ material = "rock", at = [10, 15], diameter = 2, length = 12 }]
    box = [{ material = "concrete", min = [10, 5, -6], max = [20, 25, -2] }])");
  EXPECT_NEAR(built.volume(rock), (12 - 4 / 2.0) * disc(2), 1e-6);
}

TEST_F(Geometry, ALayerPinchesOutBetweenTwoGrids) {
  write_grid("terrain.asc", 52, 22, [](double x, double) { return 50 + 0.1 * (x - 2); });
  write_grid("rock.asc", 52, 22, [](double x, double) { return 38 + 0.3 * (x - 2); });
  const Built built = mesh_of(R"(
    mesh.max_frequency = 4
    [ground]
    size = [100, 40]
    terrain = "terrain.asc"
    layers = [{ material = "clay", bottom = "rock.asc" }, { material = "sand", bottom = 20 }])");
  EXPECT_NEAR(built.quality.volume / (100 * 40 * 35), 1, 1e-3);
  EXPECT_NEAR(measured("wedge's volume", built.volume(clay) / (60 * 40 * 12 / 2.0)), 1, 0.01);
  EXPECT_LE(built.quality.materials[clay].max_size, 150.0 / 5 / 4);
  EXPECT_LE(built.quality.materials[sand].max_size, 300.0 / 5 / 4);
  EXPECT_GT(built.quality.materials[sand].mean_size, 1.2 * built.quality.materials[clay].mean_size);
}

TEST_F(Geometry, StructuresKeepTheirShapeOnAHill) {
  const auto hill = [](double x, double y) { return 20 + 8 * std::sin(pi * x / 60) * std::sin(pi * y / 40); };
  write_grid("hill.asc", 30, 20, hill);
  write_map({block({10, 8}, {22, 18}, R"("height": 9)"), block({22, 8}, {30, 18}, R"("height": 15)")});
  const cases::Case input = parse(R"(
    mesh.size = 6
    buildings = { file = "map.geojson", centre = [30, 20] }
    tunnel = [{ material = "concrete", axis = [[45, 0, 14], [45, 40, 14]], diameter = 5, lining = 0.6, sides = 8 }]
    [ground]
    size = [60, 40]
    terrain = "hill.asc"
    layers = [{ material = "clay", thickness = 4 }, { material = "sand", bottom = 5 }])");
  const Built built = mesh_of(input);
  for (const mesh::Building& one : built.structures.buildings) {
    EXPECT_NEAR(built.volume(one.material), area(one.footprint) * (one.roof - one.base), 1e-6);
    EXPECT_GT(one.base, hill(one.inside[0], one.inside[1]));
  }
  EXPECT_NEAR(built.volume(concrete), 40 * (disc(5) - disc(3.8)), 1e-6);
  const Built again = mesh_of(input);
  EXPECT_TRUE(again.mesh.vertices == built.mesh.vertices && again.mesh.elements == built.mesh.elements);
}

TEST_F(Geometry, BoreholesOnALineMakeASection) {
  const Built built = mesh_of(R"(
    mesh.size = 6
    [ground]
    size = [80, 24]
    layers = [{ material = "clay" }, { material = "sand", bottom = -20 }]
    boreholes = [{ at = [10, 5], thicknesses = [0] }, { at = [20, 5], thicknesses = [0] },
                 { at = [50, 5], thicknesses = [9] }, { at = [80, 5], thicknesses = [9] }])");
  EXPECT_NEAR(built.quality.volume, 80 * 24 * 20, 1e-6);
  EXPECT_NEAR(measured("basin's volume", built.volume(clay) / (24 * 9 * 45)), 1, 0.02);
}

TEST(Boreholes, InterpolationMeetsTheLogsAndKeepsAPlane) {
  Random random(1);
  std::vector<Point2> sites = rectangle({0, 0}, {100, 100});
  for (int i = 0; i < 20; ++i) sites.push_back({random.uniform(0, 100), random.uniform(0, 100)});
  std::vector<double> rough, plane;
  for (const auto& [x, y] : sites) {
    rough.push_back(random.uniform(0, 10));
    plane.push_back(3 + 0.1 * x - 0.02 * y);
  }
  EXPECT_THAT(interpolate(sites, rough, sites), testing::Pointwise(testing::DoubleNear(1e-9), rough));
  EXPECT_NEAR(interpolate(sites, plane, {{33, 77}})[0], 3 + 3.3 - 1.54, 1e-9);
}

TEST_F(Geometry, ImpossiblePlansAreRefused) {
  const auto refusal = [&](const std::string& tables, const auto&... pieces) {
    EXPECT_THAT([&] { mesh_of(flat_ground + tables); }, refuses(pieces...)) << tables;
  };
  const std::string tunnel = R"(tunnel = [{ material = "concrete", diameter = 6, lining = 0.5, axis = )";
  refusal(tunnel + "[[0, 50, -9], [40, 50, -9]] }]", "tunnel.0.axis", "outside the model");
  refusal(tunnel + "[[0, 10, -23], [40, 10, -23]] }]", "tunnel 0", "Deepen");
  refusal(tunnel + "[[0, 10, -9], [20, 10, -9], [20, 11, -9], [0, 12, -9]] }]", "bends too sharply");
  refusal(tunnel + "[[0, 10], [40, 10]] }]", "tunnel.0.axis", "[x, y, z]");
  refusal(R"(pile = [{ material = "concrete", at = [50, 5], diameter = 1, length = 5 }])", "not inside");
  refusal(R"(buildings.file = "none.geojson")", "none.geojson", "not a file");
  write_map({block({5, 5}, {15, 15})});
  refusal(R"(buildings = { file = "map.geojson", override = [{ id = "x", period = 1 }] })", "override.0.id");
  EXPECT_THAT([&] { mesh_of(parse(flat_ground + R"(buildings.file = "map.geojson")", {"mesh.size=0.01"})); },
              refuses("elements", "coarsen"));
}

TEST_F(Geometry, RealDistrictsKeepTheirBuildings) {
  KANAME_NEED_SHARED();
  for (const auto& [name, side] :
       std::vector<std::pair<std::string, double>>{{"new_york_overpass", 140},
                                                   {"brussels_place_saint_jean", 320},
                                                   {"tokyo_yurakucho", 640},
                                                   {"geo_shibuya_buildings", 400}}) {
    const std::filesystem::path file = test::shared_dir() / "data/footprints" / (name + ".geojson");
    const Footprints found = maps().read_footprints({{file}}, {side, side});
    double built = 0;
    for (const Feature& one : found.features) {
      for (const Piece& piece : one.pieces) built += area(piece.footprint);
    }
    const double skipped = std::ranges::count(found.omitted, false, &mesh::OmittedBuilding::ignored);
    EXPECT_LE(measured(name + " skipped", skipped / (skipped + found.features.size())), 0.02);
    EXPECT_NEAR(measured(name + " area", built / found.map_area), 1, 0.07);
    if (side > 320) continue;
    mesh_of(parse(flat_ground, {"buildings.file=" + file.string(), fmt::format("ground.size=[{0},{0}]", side),
                                "mesh.max_frequency=1.5"}));
  }
}

}  // namespace
}  // namespace kaname::city
