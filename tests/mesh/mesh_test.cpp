#include <numeric>

#include "mesh/enlarge.hpp"
#include "mesh/prepare.hpp"
#include "mesh/quality.hpp"
#include "mesh/tiling.hpp"
#include "mesh/topology.hpp"
#include "tests/mesh/samples.hpp"
#include "tests/support/files.hpp"

namespace kaname::mesh {
namespace {

using test::refuses;

/// Measures a mesh that must be sound as it is.
Quality measure_sound(Mesh mesh) {
  const Prepared prepared = prepare(mesh, "model");
  EXPECT_EQ(prepared.mirrored_elements, 0);
  EXPECT_EQ(prepared.unused_vertices, 0);
  return measure(mesh);
}

/// Includes the faces of any crack or mismatch inside.
double free_area(const Mesh& mesh) {
  double area = 0;
  for (const BoundaryFace& face : find_surface(mesh, connect(mesh)).free) {
    const auto [a, b, c] = points_of(mesh, face);
    area += norm(cross(b - a, c - a)) / 2;
  }
  return area;
}

constexpr double built_free_area = 24 * 16 + 2 * (10 + 6) * 4 + 2 * (8 * 4 + 8 * 7 + 4 * 7);

auto generating(const std::function<void(Layout&)>& change) {
  Layout layout = built_ground();
  change(layout);
  return [layout] { generate(layout); };
}

auto preparing(const Mesh& mesh) {
  return [mesh] {
    Mesh copy = mesh;
    prepare(copy, "model");
  };
}

void add_element(Mesh& mesh, Tetrahedron element) {
  mesh.elements.push_back(element);
  mesh.element_to_material.push_back(0);
}

TEST(Generator, MaterialsFillTheirVolumesAndTheGridConforms) {
  const Mesh mesh = generate(built_ground());
  const Quality quality = measure_sound(mesh);
  EXPECT_NEAR(quality.materials[clay].volume, 24 * 16 * 6 - 10 * 6 * 5, 1e-9);
  EXPECT_NEAR(quality.materials[rock].volume, 24 * 16 * 7, 1e-9);
  EXPECT_NEAR(quality.materials[concrete].volume, 10 * 6 * 9 - 8 * 4 * 7, 1e-9);
  EXPECT_NEAR(free_area(mesh), built_free_area, 1e-9);
}

TEST(Generator, LaterBoxesWin) {
  Layout layout = built_ground();
  layout.boxes.push_back({"slab", rock, {5, 5, -1}, {15, 11, 0}});
  EXPECT_NEAR(measure_sound(generate(layout)).materials[rock].volume, 24 * 16 * 7 + 60, 1e-9);
  std::swap(layout.boxes[0], layout.boxes[1]);
  EXPECT_NEAR(measure_sound(generate(layout)).materials[rock].volume, 24 * 16 * 7, 1e-9);
}

TEST(Generator, NoCellIsLongerThanItsMaterialAllows) {
  Layout layout = built_ground();
  layout.material_to_size = {2, 7, 1.5};
  const Mesh mesh = generate(layout);
  std::array<double, 3> longest{};
  for (std::size_t element = 0; element < mesh.elements.size(); ++element) {
    const auto corners = mesh.corners(element);
    double& length = longest[mesh.element_to_material[element]];
    for (const auto& [a, b] : edge_to_corners) {
      for (const double step : corners[a] - corners[b]) length = std::max(length, std::abs(step));
    }
  }
  EXPECT_THAT(longest, testing::ElementsAre(testing::Le(2), 7, testing::Le(1.5)));
}

TEST(Generator, NoDirectionIsPreferred) {
  const Mesh mesh = generate(flat_ground());
  Point mixed_moments{};
  for (std::size_t element = 0; element < mesh.elements.size(); ++element) {
    const auto corners = mesh.corners(element);
    for (const auto& [a, b] : edge_to_corners) {
      const Point edge = corners[a] - corners[b];
      mixed_moments = mixed_moments + Point{edge[0] * edge[1], edge[1] * edge[2], edge[2] * edge[0]};
    }
  }
  EXPECT_LT(norm(mixed_moments), 1e-9);
}

TEST(Generator, PlanesApartByRoundingAreOne) {
  Layout layout = flat_ground();
  layout.layers = {{clay, 1.1}, {clay, 2.2}, {rock, 4}};
  layout.boxes = {{"pad", concrete, {4, 4, -3.3}, {8, 8, 0}}};
  EXPECT_GT(measure_sound(generate(layout)).min_shape, 0.2);
}

TEST(Generator, RefusesSliversAndImpossibleLayouts) {
  EXPECT_THAT(generating([](Layout& l) { l.boxes[0].min[2] = -6.001; }),
              refuses("building", "layer", "-6.001", "slivers"));
  EXPECT_THAT(generating([](Layout& l) { l.boxes[0].wall = 3; }), refuses("building", "wall = 3"));
  EXPECT_THAT(generating([](Layout& l) { l.boxes[0].max[1] = 5; }), refuses("building", "max must be above"));
  EXPECT_THAT(generating([](Layout& l) { l.boxes[0].min[2] = -20; }), refuses("building", "outside"));
  EXPECT_THAT(generating([](Layout& l) {
                l.boxes[0] = {"pad", rock, {1, 1, -1}, {30, 2, 0}};
              }),
              refuses("pad", "outside"));
  EXPECT_THAT(generating([](Layout& l) { l.layers[1].thickness = 0; }), refuses("layer 2"));
  EXPECT_THAT(generating([](Layout& l) { l.size[0] = NAN; }), refuses("ground.size"));
  EXPECT_THAT(generating([](Layout& l) { l.material_to_size[rock] = 0; }), refuses("rock", "positive"));
  EXPECT_THAT(generating([](Layout& l) { l.material_to_size[clay] = 1e-9; }), refuses("at most 100000000"));
}

TEST(Prepare, RepairsMirroredElementsAndDropsUnusedVertices) {
  Mesh mesh = moved_far(generate(flat_ground()));
  mesh.vertices.insert(mesh.vertices.begin(), Point{NAN, 0, 0});
  for (Tetrahedron& element : mesh.elements) {
    for (std::int32_t& vertex : element) ++vertex;
  }
  for (const int element : {0, 17, 40}) std::swap(mesh.elements[element][1], mesh.elements[element][3]);
  const Prepared prepared = prepare(mesh, "model");
  EXPECT_EQ(prepared.mirrored_elements, 3);
  EXPECT_EQ(prepared.unused_vertices, 1);
  EXPECT_NEAR(measure_sound(mesh).volume, 24 * 16 * 13, 1e-6);
}

TEST(Prepare, AcceptsTerrainAndNoiseInThePlanes) {
  Mesh mesh = generate(flat_ground());
  for (Point& vertex : mesh.vertices) {
    if (vertex[2] == 0) vertex[2] = 0.1 * vertex[0];
    vertex = vertex + 1e-7 * Point{std::sin(vertex[1]), std::sin(vertex[2]), std::sin(vertex[0])};
  }
  EXPECT_NEAR(measure_sound(moved_far(mesh)).volume, 24 * 16 * (13 + 1.2), 1e-3);
}

TEST(Prepare, NamesABadElementNearOrFar) {
  for (const Mesh& sound : {generate(flat_ground()), moved_far(generate(flat_ground()))}) {
    Mesh mesh = sound;
    mesh.vertices[0][1] = INFINITY;
    EXPECT_THAT(preparing(mesh), refuses("model: element 1 ", "finite"));

    mesh = sound;
    const auto [a, b, c, d] = mesh.corners(0);
    mesh.vertices[mesh.elements[0][3]] = centre(std::array{a, b, c});
    EXPECT_THAT(preparing(mesh), refuses("element 1 at (", "flat"));

    mesh = sound;
    add_element(mesh, mesh.elements[200]);
    EXPECT_THAT(preparing(mesh), refuses("element 577 at (", "duplicate of element 201"));

    mesh = sound;
    mesh.vertices.push_back(centre(mesh.corners(200)));
    add_element(mesh, mesh.elements[200]);
    mesh.elements.back()[0] = static_cast<std::int32_t>(sound.vertices.size());
    EXPECT_THAT(preparing(mesh), refuses("577", "at most two"));
  }
}

TEST(Prepare, TellsAVolumeThatIsLeftOutFromALinedOne) {
  Mesh lined = generate(built_ground());
  EXPECT_THAT(prepare(lined, "model").bare_cavities, testing::IsEmpty());
  Layout layout = flat_ground();
  layout.boxes = {{"lens", concrete, {4, 4, -8}, {12, 8, -3}}};
  const Mesh whole = moved_far(generate(layout));
  Mesh mesh{.vertices = whole.vertices};
  for (std::size_t element = 0; element < whole.elements.size(); ++element) {
    if (whole.element_to_material[element] != concrete) add_element(mesh, whole.elements[element]);
  }
  const std::vector<Cavity> cavities = prepare(mesh, "model").bare_cavities;
  ASSERT_EQ(cavities.size(), 1);
  EXPECT_NEAR(cavities[0].volume, 8 * 4 * 5, 1e-6);
  EXPECT_LT(norm(cavities[0].bounds.max - cavities[0].bounds.min - Point{8, 4, 5}), 1e-6);
}

TEST(Prepare, RefusesATangledMesh) {
  Mesh mesh = generate(flat_ground());
  *std::ranges::find(mesh.vertices, Point{8, 8, -6}) = {13.1, 8.3, -6.2};
  EXPECT_THAT(preparing(mesh), refuses("overlaps"));
}

TEST(Prepare, RefusesABodyThatFloatsOrHangsByAnEdge) {
  for (const Point& corner : {Point{8, 4, 8}, Point{8, 4, 4}}) {
    Layout layout = flat_ground();
    layout.boxes = {{"tower", concrete, {4, 4, 0}, {8, 8, 4}},
                    {"loose", concrete, corner, corner + Point{4, 4, 4}}};
    Mesh mesh = generate(layout);
    std::vector<std::int64_t> numbers(mesh.elements.size());
    std::iota(numbers.begin(), numbers.end(), 1001);
    EXPECT_THAT([&] { prepare(mesh, "model", numbers); },
                refuses("element 1583 at (", "6 elements", "connected to nothing"));
  }
}

TEST(Prepare, RefusesAnUnbondedPatchHoweverItsSidesAreMeshed) {
  const Mesh sound = generate(flat_ground());
  const auto middle =
      static_cast<std::int32_t>(std::ranges::find(sound.vertices, Point{8, 8, -6}) - sound.vertices.begin());
  // The rock gets a node of its own: in the same place, along the interface, a hair below it, or inside the
  // clay.
  for (const Point& shift : {Point{0, 0, 0}, Point{0.9, 0.4, 0}, Point{0, 0, -1e-4}, Point{0, 0, 0.3}}) {
    Mesh mesh = sound;
    mesh.vertices.push_back(sound.vertices[middle] + shift);
    for (std::size_t e = 0; e < mesh.elements.size(); ++e) {
      if (mesh.element_to_material[e] == rock)
        std::ranges::replace(mesh.elements[e], middle, static_cast<std::int32_t>(sound.vertices.size()));
    }
    EXPECT_THAT(preparing(mesh), refuses("model: elements", "not bonded", " at ("));
    EXPECT_THAT(preparing(moved_far(mesh)), refuses("not bonded"));
  }
}

TEST(Prepare, AcceptsANarrowJoint) {
  Layout layout = flat_ground();
  layout.boxes = {{"west", concrete, {4, 4, 0}, {8, 8, 4}}, {"east", concrete, {8.05, 4, 0}, {12, 8, 4}}};
  EXPECT_NEAR(measure_sound(generate(layout)).materials[concrete].volume, 16 * 7.95, 1e-9);
}

TEST(Prepare, RefusesOtherOutlines) {
  const std::array<Point (*)(const Point&), 4> distortions{
      [](const Point& p) {
        return Point{p[0], p[1], p[2] + 0.01 * p[0]};
      },
      [](const Point& p) {
        return Point{p[0] + 0.01 * p[2], p[1], p[2]};
      },
      [](const Point& p) {
        return Point{p[0] - 0.1 * p[1], p[1] + 0.1 * p[0], p[2]};
      },
      [](const Point& p) {
        return p == Point{8, 8, -13} ? Point{8, 8, -12} : p;
      }};
  for (const auto distort : distortions) {
    Mesh mesh = generate(flat_ground());
    std::ranges::transform(mesh.vertices, mesh.vertices.begin(), distort);
    EXPECT_THAT(preparing(mesh), refuses("flat base", "element"));
    EXPECT_THAT(preparing(moved_far(mesh)), refuses("flat base", "element"));
  }
}

TEST(Quality, MatchesKnownShapesAndCounts) {
  EXPECT_NEAR(shape({{{1, 1, 1}, {1, -1, -1}, {-1, 1, -1}, {-1, -1, 1}}}), 1, 1e-14);
  EXPECT_NEAR(shape({{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}), std::sqrt(3) - 1, 1e-14);
  Layout layout = flat_ground();
  layout.layers = {{clay, 8}};
  const Quality quality = measure_sound(generate(layout));
  EXPECT_EQ(quality.nodes, 13 * 9 * 5);
  EXPECT_EQ(quality.materials[clay].elements, 6 * 6 * 4 * 2);
  EXPECT_NEAR(quality.materials[clay].mean_size, 4, 1e-12);
  EXPECT_NEAR(quality.median_shape, std::sqrt(3) * (std::sqrt(2) - 1), 1e-12);
  EXPECT_EQ(quality.poor_elements, 0);
}

TEST(Quality, PointsAtAThinLayer) {
  Layout layout = flat_ground();
  layout.layers = {{clay, 4}, {concrete, 0.05}, {rock, 4}};
  const Quality quality = measure_sound(generate(layout));
  EXPECT_EQ(quality.poor_elements, quality.materials[concrete].elements);
  EXPECT_NEAR(quality.worst_position[2], -4.025, 0.025);
}

TEST(Refine, ChildrenAreEighthsAndConform) {
  const Mesh coarse = shaken(generate(flat_ground()), 0.6);
  const Mesh fine = refine(coarse);
  ASSERT_EQ(fine.elements.size(), 8 * coarse.elements.size());
  for (std::size_t child = 0; child < fine.elements.size(); ++child) {
    EXPECT_NEAR(8 * signed_volume(fine.corners(child)), signed_volume(coarse.corners(child / 8)), 1e-11);
    EXPECT_EQ(fine.element_to_material[child], coarse.element_to_material[child / 8]);
  }
  EXPECT_EQ(fine.vertices.size(), measure(coarse).nodes);
  EXPECT_NEAR(free_area(fine), 24 * 16, 1e-9);
  EXPECT_NEAR(measure_sound(fine).volume, 24 * 16 * 13, 1e-9);
}

TEST(Refine, AMovedMeshIsSplitAlike) {
  const Mesh mesh = generate(built_ground());
  EXPECT_EQ(refine(moved_far(mesh)).elements, refine(mesh).elements);
}

TEST(Tile, CopiesBecomeOneBodyWithNoSeams) {
  const Mesh one = moved_far(generate(built_ground()));
  const Mesh six = tile(one, 3, 2);
  EXPECT_NEAR(measure_sound(six).materials[concrete].volume, 6 * measure(one).materials[concrete].volume,
              1e-5);
  EXPECT_NEAR(free_area(six), 6 * built_free_area, 1e-5);
  EXPECT_EQ(bounds_of(six).max, (Point{5e5 + 72, 4e6 + 32, 4}));
}

TEST(Tile, UnlikeSidesAreJoinedByMirrorImages) {
  const Mesh one = shaken(generate(flat_ground()), 0.6);
  const Mesh twelve = tile(one, 4, 3);
  const Quality quality = measure_sound(twelve);
  EXPECT_NEAR(quality.volume, 12 * 24 * 16 * 13, 1e-6);
  EXPECT_NEAR(quality.min_shape, measure(one).min_shape, 1e-9);
  EXPECT_NEAR(free_area(twelve), 12 * 24 * 16, 1e-6);
  const Point at = centre(one.corners(7));
  EXPECT_LT(norm(centre(twelve.corners(5 * one.elements.size() + 7)) - Point{48 - at[0], 32 - at[1], at[2]}),
            1e-9);
  EXPECT_LT(norm(centre(twelve.corners(10 * one.elements.size() + 7)) - at - Point{48, 32, 0}), 1e-9);
}

TEST(Snapper, GivesAValueTheSameResultWhateverComesBetween) {
  Snapper snap(1);
  EXPECT_EQ(snap(1.5), 1.5);
  EXPECT_EQ(snap(0.7), 1.5);
  EXPECT_EQ(snap(-2), -2);
  snap(0);
  EXPECT_EQ(snap(0.7 + 1e-12), 1.5);
}

}  // namespace
}  // namespace kaname::mesh
