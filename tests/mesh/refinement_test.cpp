#include <gmock/gmock.h>

#include "core/random.hpp"
#include "mesh/forecast.hpp"
#include "mesh/prepare.hpp"
#include "mesh/ties.hpp"
#include "tests/mesh/samples.hpp"

namespace kaname::mesh {
namespace {

parallel::Communicator alone() { return parallel::Communicator::self(); }

Mesh refined_to(const Mesh& mesh, const std::vector<double>& sizes) {
  Mesh fine = refine_to(alone(), scatter(alone(), mesh, {}), {alone(), mesh, sizes}).mesh;
  EXPECT_EQ(prepare(fine, "fine").mirrored_elements, 0);
  return fine;
}

TEST(Subdivision, AnyEdgesGiveChildrenThatFillTheElementAndUseThemAll) {
  Random random(3);
  for (int trial = 0; trial < 64 * 20; ++trial) {
    std::array<Point, 4> corners{};
    for (int i = 0; i < 12; ++i) corners[i / 3][i % 3] = random.uniform();
    if (signed_volume(corners) < 0) std::swap(corners[0], corners[1]);
    const Subdivision ways(corners);
    const EdgeSet edges = trial % 64;
    const Children children = ways.split(edges);
    double volume = 0;
    EdgeSet used = 0;
    for (const auto& [a, b, c, d] : children.all()) {
      const double own = signed_volume({ways.node(a), ways.node(b), ways.node(c), ways.node(d)});
      ASSERT_GT(own, 0) << edges;
      volume += own;
      used |= (1U << a | 1U << b | 1U << c | 1U << d) >> 4 & all_edges;
    }
    ASSERT_NEAR(volume, signed_volume(corners), 1e-14) << edges;
    ASSERT_EQ(used, edges);
  }
}

TEST(Refine, AThinLayerKeepsItsShapesHoweverOftenItIsSplit) {
  Layout layout = flat_ground();
  layout.layers = {{clay, 0.2}};
  const Mesh coarse = generate(layout);
  const double once = measure(refine(coarse)).min_shape;
  EXPECT_GT(once, 0.9 * measure(coarse).min_shape);
  EXPECT_NEAR(measure(refine(refine(coarse))).min_shape, once, 1e-9);
}

TEST(RefineTo, OnlyWhatIsTooLargeIsSplitAndTheShapesStay) {
  Layout thin = flat_ground();
  thin.layers = {{clay, 6}, {concrete, 0.3}, {rock, 12}};
  for (const Mesh& coarse :
       {shaken(generate(flat_ground()), 0.9), generate(built_ground()), generate(thin)}) {
    const Quality before = measure(coarse);
    EXPECT_EQ(refined_to(coarse, {9, 9, 9}).elements, coarse.elements);
    for (const double size : {2.7, 1.3}) {
      const Quality after = measure(refined_to(coarse, {size, 9, 9}));
      EXPECT_LE(after.materials[clay].max_size, size);
      EXPECT_GT(after.materials[clay].mean_size, 0.6 * size);
      EXPECT_GT(after.materials[rock].max_size, 0.75 * before.materials[rock].max_size);
      EXPECT_GT(after.min_shape, 0.5 * before.min_shape);
      for (const int m : {clay, rock, concrete})
        EXPECT_NEAR(after.materials[m].volume, before.materials[m].volume, 1e-8);
    }
  }
}

TEST(RefineTo, SidesThatMatchGoOnMatching) {
  Layout layout = flat_ground();
  layout.boxes = {{"block", concrete, {1, 1, -5}, {7, 4, 0}}};
  Part part = distribute(alone(), refined_to(moved_far(generate(layout)), {9, 9, 0.5}));
  EXPECT_GT(part.faces.size(), distribute(alone(), generate(layout)).faces.size());
  EXPECT_FALSE(tie_sides(alone(), part, {true, true}));
}

TEST(Forecast, ASampleTellsTheSizeOfTheRefinedMesh) {
  const Mesh coarse = shaken(generate(flat_ground(2)), 0.4);
  Quality twice = measure(coarse), deep = twice, deeper = twice;
  forecast_refinement(alone(), coarse, 2, {}, twice);
  EXPECT_EQ(twice.elements(), 64 * coarse.elements.size());
  EXPECT_NEAR(twice.nodes / (97.0 * 65 * 57), 1, 0.03);
  const Quality made = measure(refined_to(coarse, {0.7, 1.5, 9}));
  forecast_refinement(alone(), coarse, 0, {0.7, 1.5, 9}, deep);
  EXPECT_NEAR(1.0 * deep.nodes / made.nodes, 1, 0.05);
  forecast_refinement(alone(), coarse, 0, {0.7 / 16, 1.5 / 16, 9}, deeper);
  EXPECT_NEAR(deeper.elements() / 4096.0 / made.elements(), 1, 0.2);
}

}  // namespace
}  // namespace kaname::mesh
