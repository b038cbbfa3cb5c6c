#include <gmock/gmock.h>

#include <algorithm>

#include "app/study/scale_projection.hpp"
#include "core/random.hpp"
#include "tests/support/files.hpp"

namespace kaname::study {
namespace {

bool fills_evenly(const Torus& torus, RankMap map) {
  std::ranges::sort(map);
  return map == map_in_order(torus, static_cast<int>(map.size()));
}

TEST(Torus, TheRingsRouteIsClosedAndVisitsEachNodeOnce) {
  for (int code = 1; code < 5 * 5 * 5; ++code) {
    const Torus torus{{1 + code % 5, 1 + code / 5 % 5, 1 + code / 25}};
    const RankMap map = map_ring(torus, torus.nodes());
    EXPECT_TRUE(fills_evenly(torus, map)) << code;
    EXPECT_EQ(mean_hops(torus, ring_traffic(torus.nodes()), map), 1) << code;
  }
}

TEST(Torus, AGridIsFoldedSoThatFewLinksAreLong) {
  const Torus torus{{16, 16, 16}};
  const Traffic traffic = grid_traffic({64, 64}, {1, 1});
  const RankMap map = map_subdomains(torus, traffic);
  EXPECT_TRUE(fills_evenly(torus, map));
  // Of a line's 63 links, 3 cross a fold, in 1 hop along x and 4 along y.
  EXPECT_DOUBLE_EQ(mean_hops(torus, traffic, map), (63 + 60 + 3 * 4) / 126.0);
  EXPECT_GT(mean_hops(torus, traffic, map_in_order(torus, 4096)), 2.5);
}

TEST(Torus, RanksInAnyOrderFindTheirNeighboursAndShareNodes) {
  Traffic traffic = grid_traffic({12, 8}, {1, 1});
  const auto shuffled = [](int rank) { return rank * 37 % 96; };
  const Traffic ordered = traffic;
  Random random(1);
  for (int rank = 0; rank < 96; ++rank) {
    for (const int k : {0, 1})
      traffic.centres[shuffled(rank)][k] = ordered.centres[rank][k] + random.uniform(0, 0.5);
  }
  for (Traffic::Link& link : traffic.links) link = {shuffled(link.from), shuffled(link.to)};
  const Torus torus{{4, 6, 1}, 2};
  const RankMap map = map_subdomains(torus, traffic);
  EXPECT_TRUE(fills_evenly(torus, map));
  // Each node gets 2 x 2 ranks, so the links between nodes are 5 lines of 8 and 3 of 12, of 172.
  EXPECT_DOUBLE_EQ(mean_hops(torus, traffic, map), 76.0 / 172);
  EXPECT_EQ(vcoord_text(torus, {0, 7, 7}), "(0,0)\n(3,1)\n(3,1)\n");
  EXPECT_EQ(rankfile_text(torus, {7, 7}), "rank 0=+n7 slot=0\nrank 1=+n7 slot=1\n");
}

TEST(Scaling, TilesStayNearASquare) {
  EXPECT_THAT(weak_tiles({1, 1}, 32, 1), testing::ElementsAre(8, 4));
  EXPECT_THAT(weak_tiles({1, 3}, 2, 2), testing::ElementsAre(2, 6));
  EXPECT_THAT([] { weak_tiles({1, 1}, 10'007, 1); }, test::refuses("10007 by 1"));
}

TEST(Scaling, AProjectionIgnoresABusyMachineButNotASlowNetwork) {
  const ScaleRow one{{"auto", 1, {1, 1}}, {.seconds = 1, .processor_seconds = 1, .flop = 10}};
  ScaleRow two{{"auto", 2, {2, 1}}, {.seconds = 9, .busy_seconds = 5, .processor_seconds = 1.25, .flop = 20}};
  EXPECT_DOUBLE_EQ(project({one, two}, {0, 1}).back().efficiency, 1.0 / 9);
  two.record.processor_share = 0.2;
  EXPECT_DOUBLE_EQ(project({one, two}, {0, 1}).back().efficiency, 0.8);
}

TEST(Scaling, EfficiencyAndProjectionFollowFromTheRecords) {
  const test::Scratch scratch;
  ScalePlan plan{
      "t", false, {{"auto", 1, {1, 1}}, {"auto", 2, {2, 1}}, {"auto", 4, {2, 2}}, {"pcge", 1, {1, 1}}}};
  begin_study(scratch.path(), plan, false);
  write_record(scratch.path(), plan.runs[0],
               {.seconds = 1, .processor_seconds = 1, .flop = 10, .ranks_per_core = 0.5});
  write_record(scratch.path(), plan.runs[1],
               {.seconds = 1.25, .processor_seconds = 1.2, .flop = 20, .ranks_per_core = 1});
  write_record(scratch.path(), plan.runs[2],
               {.seconds = 9,
                .flop = 44,
                .most_halo_bytes = 1e6,
                .exchanges = 100,
                .reductions = 50,
                .ranks_per_core = 2});
  const ScaleResults weak = collect(scratch.path(), {1e-3, 1e7});
  EXPECT_THAT(weak.missing, testing::ElementsAre("pcge-1"));
  EXPECT_EQ(weak.rows[1].efficiency, 0.8);
  EXPECT_FALSE(weak.rows[2].efficiency);
  ASSERT_EQ(weak.projection[0].ranks, 256);
  // A tenth more work, 100 latencies, twice the bytes of a corner's two sides, and 50 reductions of 8 stages.
  EXPECT_NEAR(weak.projection[0].seconds, 1.32 + 0.1 + 0.2 + 0.4, 1e-12);
  EXPECT_THAT(scale_text(weak),
              testing::AllOf(testing::HasSubstr("9.000*"), testing::HasSubstr("not a measurement")));

  plan.strong = true;
  EXPECT_THAT([&] { begin_study(scratch.path(), plan, false); }, test::refuses("--overwrite"));
  begin_study(scratch.path(), plan, true);
  write_record(scratch.path(), plan.runs[0], {.seconds = 1});
  write_record(scratch.path(), plan.runs[1], {.seconds = 0.625});
  const ScaleResults strong = collect(scratch.path(), {1e-3, 1e7});
  ASSERT_EQ(strong.rows.size(), 2);
  EXPECT_EQ(strong.rows[1].efficiency, 0.8);
  EXPECT_THAT(strong.projection, testing::IsEmpty());
  scratch.write("auto-2.json", "{\"format_version\": 1, \"elem");
  EXPECT_THAT([&] { collect(scratch.path(), {}); }, test::refuses("auto-2.json", "damaged"));
}

}  // namespace
}  // namespace kaname::study
