#include "mesh/part.hpp"

#include <gmock/gmock.h>

#include <algorithm>

#include "mesh/partition.hpp"
#include "mesh/prepare.hpp"
#include "mesh/topology.hpp"
#include "tests/mesh/samples.hpp"

namespace kaname::mesh {
namespace {

using parallel::Communicator;
using Strata = std::vector<std::pair<int, double>>;

Part spread(Mesh mesh) {
  prepare(mesh, "model");
  return distribute(Communicator::world(), Communicator::world().is_root() ? std::move(mesh) : Mesh{});
}

/// Materials and tops in the user's coordinates, to the millimetre.
Strata strata_at(const Part& part, const BoundaryFace& face) {
  Strata strata;
  for (const Stratum& stratum : part.profiles.at(face.profile)) {
    strata.emplace_back(stratum.material, std::round(1000 * (stratum.top + part.origin[2])) / 1000);
  }
  return strata;
}

const Strata flat_strata{{rock, -6}, {clay, 0}};

TEST(ParallelDistribute, EveryElementArrivesOnceAsItWas) {
  const Mesh whole = moved_far(generate(built_ground()));
  const Part part = spread(whole);
  EXPECT_EQ(part.origin, (Point{5e5 + 12, 4e6 + 8, -4.5}));
  EXPECT_EQ(part.bounds.max, (Point{12, 8, 8.5}));
  EXPECT_EQ(part.mesh.material_names, whole.material_names);
  EXPECT_TRUE(std::ranges::is_sorted(part.element_ids));
  std::vector<std::int64_t> owners(whole.elements.size());
  for (std::size_t element = 0; element < part.mesh.elements.size(); ++element) {
    const std::int64_t id = part.element_ids[element];
    ++owners[id];
    EXPECT_EQ(part.mesh.element_to_material[element], whole.element_to_material[id]);
    for (int corner = 0; corner < 4; ++corner) {
      EXPECT_EQ(part.vertex_ids[part.mesh.elements[element][corner]], whole.elements[id][corner]);
      EXPECT_EQ(part.mesh.corners(element)[corner] + part.origin, whole.corners(id)[corner]);
    }
  }
  Communicator::world().sum(std::span(owners));
  EXPECT_THAT(owners, testing::Each(1));
}

TEST(ParallelDistribute, FacesCoverTheBaseAndSidesAndPointOutwards) {
  const Part part = spread(generate(built_ground()));
  std::array<double, 6> areas{};
  for (const BoundaryFace& face : part.faces) {
    const auto [a, b, c] = points_of(part.mesh, face);
    areas[2 * face.axis + (face.sign > 0)] += face.sign * cross(b - a, c - a)[face.axis] / 2;
    EXPECT_EQ(face.profile < 0, face.axis == 2);
  }
  Communicator::world().sum(std::span<double>(areas));
  EXPECT_THAT(
      areas, testing::Pointwise(testing::DoubleNear(1e-9), {16 * 13, 16 * 13, 24 * 13, 24 * 13, 24 * 16, 0}));
}

TEST(ParallelDistribute, RanksMayGetNothing) {
  const Mesh whole{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, {{0, 1, 2, 3}}, {0}, {"clay"}};
  const Part part = distribute(Communicator::world(), whole);
  EXPECT_EQ(part.mesh.elements.size(), Communicator::world().is_root() ? 1 : 0);
  EXPECT_EQ(part.vertex_ids.size(), 4 * part.mesh.elements.size());
  EXPECT_EQ(part.bounds.max, (Point{0.5, 0.5, 0.5}));
}

TEST(ParallelProfiles, FlatLayersGiveOneOnAnIrregularMesh) {
  const Part part = spread(moved_far(shaken(generate(flat_ground(2)), 0.3)));
  ASSERT_EQ(part.profiles.size(), 1);
  for (const BoundaryFace& face : part.faces) {
    if (face.axis != 2) {
      EXPECT_EQ(strata_at(part, face), flat_strata);
    }
  }
  EXPECT_THAT(part.profiles[0][1].element_size, testing::AllOf(testing::Gt(1.4), testing::Lt(2)));
}

TEST(ParallelProfiles, ATunnelsVoidTakesTheMaterialBelowIt) {
  Layout layout = flat_ground(1);
  layout.size = {4, 16};
  layout.boxes = {{"tunnel", concrete, {-5, 5, -5}, {30, 11, -1}, 1.0}};
  const Part part = spread(generate(layout));
  for (const BoundaryFace& face : part.faces) {
    if (face.axis == 2) continue;
    const double y = centre(points_of(part.mesh, face))[1] + part.origin[1];
    const Strata through_tunnel{{rock, -6}, {clay, -5}, {concrete, -1}, {clay, 0}};
    EXPECT_EQ(strata_at(part, face), y > 5 && y < 11 ? through_tunnel : flat_strata);
  }
}

TEST(ParallelProfiles, FollowSlopingGroundNearOrFar) {
  Mesh mesh = generate(flat_ground(2));
  for (Point& vertex : mesh.vertices) vertex[2] += (vertex[2] + 13) * vertex[0] / 130;
  const Part part = spread(mesh);
  for (const BoundaryFace& face : part.faces) {
    if (face.axis == 2) continue;
    const double x = centre(points_of(part.mesh, face))[0] + part.origin[0];
    const Strata strata = strata_at(part, face);
    EXPECT_NEAR(strata.at(0).second, -6 + x * 7 / 130, 0.03);
    EXPECT_NEAR(strata.at(1).second, x / 10, 0.05);
  }
  const Part far = spread(moved_far(mesh));
  ASSERT_EQ(far.faces.size(), part.faces.size());
  for (std::size_t i = 0; i < far.faces.size(); ++i) {
    if (far.faces[i].axis != 2) {
      EXPECT_EQ(strata_at(far, far.faces[i]), strata_at(part, part.faces[i]));
    }
  }
}

TEST(Partition, BalancesWeightsAndCutsFewFaces) {
  const Mesh mesh = generate(flat_ground(1.5));
  const Adjacency adjacency = connect(mesh);
  for (const std::vector<int>& weights : {std::vector{5, 1, 1}, std::vector{2'000'000'000, 400'000'000, 1}}) {
    const std::vector<std::int32_t> parts = partition(mesh, adjacency, 7, weights);
    std::array<double, 7> loads{};
    double total = 0;
    int cut = 0;
    for (std::size_t element = 0; element < parts.size(); ++element) {
      loads.at(parts[element]) += weights[mesh.element_to_material[element]];
      total += weights[mesh.element_to_material[element]];
      for (const std::int32_t other : adjacency.element_to_neighbours[element])
        cut += other >= 0 && parts[other] != parts[element];
    }
    EXPECT_LT(std::ranges::max(loads), 1.02 * total / 7);
    EXPECT_LT(cut / 2, 6 * 2 * 11 * 9);  // Seven slices across x.
  }
}

TEST(Partition, IsSilentForAnyNumberOfParts) {
  const Mesh mesh = generate(flat_ground());
  const Adjacency adjacency = connect(mesh);
  testing::internal::CaptureStdout();
  for (const int count : {2, 13, 36, 37, 576, 5000}) {
    EXPECT_THAT(partition(mesh, adjacency, count, {}),
                testing::Each(testing::AllOf(testing::Ge(0), testing::Lt(count))));
  }
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "");
}

}  // namespace
}  // namespace kaname::mesh
