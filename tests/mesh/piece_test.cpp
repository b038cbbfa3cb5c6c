#include "mesh/piece.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <numeric>

#include "core/random.hpp"
#include "mesh/balance.hpp"
#include "mesh/enlarge.hpp"
#include "mesh/partition.hpp"
#include "mesh/survey.hpp"
#include "mesh/tiling.hpp"
#include "mesh/topology.hpp"
#include "tests/mesh/samples.hpp"

namespace kaname::mesh {
namespace {

parallel::Communicator world() { return parallel::Communicator::world(); }

/// Expects the pieces to be the whole mesh, bit for bit, and gives the rank of each of its elements.
std::vector<std::int64_t> owners_in(const Mesh& whole, const Piece& piece) {
  EXPECT_TRUE(std::ranges::is_sorted(piece.element_ids));
  EXPECT_TRUE(std::ranges::is_sorted(piece.vertex_ids));
  std::vector<std::int64_t> counts(whole.elements.size()), owners(counts);
  int wrong = 0;
  for (std::size_t e = 0; e < piece.element_ids.size(); ++e) {
    const std::int64_t id = piece.element_ids[e];
    ++counts.at(id);
    owners[id] = world().rank();
    wrong += piece.mesh.element_to_material[e] != whole.element_to_material[id];
    wrong += piece.mesh.corners(e) != whole.corners(id);
    for (int k = 0; k < 4; ++k) wrong += piece.vertex_ids[piece.mesh.elements[e][k]] != whole.elements[id][k];
  }
  EXPECT_EQ(wrong, 0);
  world().sum(std::span(counts));
  EXPECT_EQ(std::ranges::count(counts, 1), counts.size());
  world().sum(std::span(owners));
  return owners;
}

template <class Rank>
double faces_cut(const Adjacency& adjacency, const std::vector<Rank>& owners) {
  double cut = 0;
  for (std::size_t e = 0; e < owners.size(); ++e) {
    for (const std::int32_t other : adjacency.element_to_neighbours[e])
      cut += other >= 0 && owners[other] != owners[e] ? 0.5 : 0;
  }
  return cut;
}

Piece dealt_at_random(const Mesh& whole) {
  Piece piece = scatter(world(), whole, {});
  Random random(world().rank());
  std::vector<std::int32_t> ranks(piece.element_ids.size());
  for (std::int32_t& rank : ranks) rank = random.below(world().size());
  return migrate(world(), std::move(piece), ranks);
}

TEST(ParallelPieces, TilesAndRefinementAreTheSameOnAnyNumberOfRanks) {
  const Mesh seed = moved_far(generate(built_ground()));
  for (const Counts counts : {Counts{3, 2}, Counts{2, 2}, Counts{1, 2}}) {
    const Mesh whole = tile(seed, counts[0], counts[1]);
    const Piece piece = tile(world(), world().is_root() ? seed : Mesh{}, counts, {});
    owners_in(whole, piece);
    EXPECT_LT(imbalance(world(), piece, {}), 1.02);
    owners_in(refine(whole), refine(world(), piece));
  }
}

TEST(ParallelPieces, MirroredTilesAndTheirRefinementAreTheSameOnAnyNumberOfRanks) {
  const parallel::Communicator alone = parallel::Communicator::self();
  const Mesh seed = shaken(generate(flat_ground()), 0.9), whole = tile(seed, 3, 2);
  const Piece piece = tile(world(), seed, {3, 2}, {});
  owners_in(whole, piece);
  const std::vector<double> sizes{1.9, 4.5, 9};
  owners_in(refine_to(alone, scatter(alone, whole, {}), {alone, whole, sizes}).mesh,
            refine_to(world(), dealt_at_random(whole), {world(), piece.mesh, sizes}));
  const Part part = distribute(world(), seed);
  Quality quality = survey(world(), part);
  repeat_survey(world(), part, {3, 2}, quality);
  EXPECT_EQ(quality.nodes, measure(whole).nodes);
}

TEST(ParallelPieces, BalancingInBandsCutsAboutAsFewFacesAsMetis) {
  Mesh whole = shaken(generate(flat_ground(1)), 0.15);
  // Bent, so that no plane follows the grid.
  for (Point& p : whole.vertices) p = {p[0] + 0.5 * p[1] + 2 * std::sin(p[2] / 3), p[1], p[2]};
  const Adjacency adjacency = connect(whole);
  const std::vector<int> weights{7, 2};
  const Piece piece = balance(world(), dealt_at_random(whole), weights, 0);
  EXPECT_LT(imbalance(world(), piece, weights), 1.02);
  EXPECT_LE(faces_cut(adjacency, owners_in(whole, piece)),
            1.1 * faces_cut(adjacency, partition(whole, adjacency, world().size(), weights)));
}

TEST(ParallelPieces, OneElementIsBalancedAndRefined) {
  const Mesh whole{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, {{0, 1, 2, 3}}, {0}, {"clay"}};
  const Piece piece = balance(world(), scatter(world(), whole, {}), {});
  owners_in(whole, piece);
  const Piece fine = balance(world(), refine(world(), refine(world(), piece)), {});
  owners_in(refine(refine(whole)), fine);
  EXPECT_LT(imbalance(world(), fine, {}), 1.2);
}

TEST(ParallelPieces, IdsPast32BitsJoinTilesAsSmallOnesDo) {
  const Mesh seed = generate(flat_ground());
  const std::vector<int> last_four{99'989'998, 99'989'999, 99'999'998, 99'999'999};
  Piece piece = Tiling(seed, {10'000, 10'000}).make(last_four);
  // The seed has 6 x 4 x 4 cells.
  EXPECT_EQ(piece.vertex_ids.back() + 1, std::int64_t{60'001} * 40'001 * 5);
  EXPECT_EQ(piece.element_ids.back() + 1, std::int64_t{100'000'000} * 576);
  if (!world().is_root()) piece = {.mesh = {.material_names = seed.material_names}};
  const Piece fine = refine(world(), balance(world(), std::move(piece), {}));
  EXPECT_EQ(world().max(static_cast<double>(fine.element_ids.back() + 1)), 8e8 * 576);
  const Piece all = migrate(world(), fine, std::vector<std::int32_t>(fine.element_ids.size()));
  EXPECT_EQ(all.vertex_ids.size(), world().is_root() ? 25 * 17 * 9 : 0);
}

TEST(ParallelPieces, StretchesOfTheSidesGiveTheProfilesOfTheWhole) {
  Layout layout = flat_ground(1);
  layout.size = {4, 32};
  layout.boxes = {{"tunnel", concrete, {-5, 13, -5}, {30, 19, -1}, 1.0}};
  const Piece piece = dealt_at_random(generate(layout));
  const Part whole = finish(world(), piece), stretched = finish(world(), piece, 150);
  ASSERT_EQ(stretched.faces.size(), whole.faces.size());
  EXPECT_GT(stretched.profiles.size(), whole.profiles.size());
  const auto strata = [](const Part& part, std::size_t face) {
    std::vector<std::pair<int, long>> list;
    for (const Stratum& stratum : part.profiles.at(part.faces[face].profile))
      list.emplace_back(stratum.material, std::lround(1000 * stratum.top));
    return list;
  };
  for (std::size_t face = 0; face < whole.faces.size(); ++face) {
    if (whole.faces[face].axis != 2) {
      EXPECT_EQ(strata(stretched, face), strata(whole, face));
    }
  }
}

TEST(ParallelPieces, ASurveyOfOneTileMeasuresAllTiles) {
  const Mesh seed = moved_far(generate(built_ground()));
  const auto survey_tiles = [](const Mesh& one, Counts tiles) {
    const Part part = distribute(world(), one);
    Quality quality = survey(world(), part);
    repeat_survey(world(), part, tiles, quality);
    return quality;
  };
  const Quality found = survey_tiles(seed, {3, 2}), expected = measure(tile(seed, 3, 2));
  EXPECT_EQ(found.nodes, expected.nodes);
  EXPECT_NEAR(found.volume, expected.volume, 1e-5);
  EXPECT_NEAR(found.min_shape, expected.min_shape, 1e-8);
  EXPECT_NEAR(found.median_shape, expected.median_shape, 1e-8);
  EXPECT_NEAR(found.worst_position[1], 4e6 + 8, 8);
  EXPECT_EQ(found.materials[concrete].elements, expected.materials[concrete].elements);
  EXPECT_NEAR(found.materials[clay].mean_size, expected.materials[clay].mean_size, 1e-8);
  EXPECT_EQ(survey_tiles(generate(flat_ground()), {10'000, 10'000}).nodes,
            std::int64_t{120'001} * 80'001 * 9);
}

TEST(RankGrid, DealsRectanglesOfTilesWithTheLeastBorder) {
  EXPECT_EQ(rank_grid({8, 4}, 8), (Counts{4, 2}));
  EXPECT_EQ(rank_grid({5, 2}, 2), (Counts{1, 2}));
  EXPECT_EQ(rank_grid({800, 750}, 600'000), (Counts{800, 750}));
  EXPECT_FALSE(rank_grid({3, 3}, 2));
}

}  // namespace
}  // namespace kaname::mesh
