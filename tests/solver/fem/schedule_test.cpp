#include "solver/fem/schedule.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <map>

#include "mesh/generator.hpp"
#include "solver/fem/dof_map.hpp"
#include "solver/fem/sweep.hpp"
#include "tests/support/measure.hpp"

namespace kaname::fem {
namespace {

class Schedule : public testing::TestWithParam<int> {
 protected:
  Schedule() {
    Body body{.mesh = mesh::generate({{24, 16}, {{0, 4}, {1, 8}}, {}, {"clay", "rock"}, {1, 1}})};
    for (int v = 0; v < body.mesh.vertices.size(); ++v) body.vertex_ids.push_back(v);
    const DofMap dof_map(parallel::Communicator::self(), body, Order::linear, GetParam());
    for (const int e : dof_map.slot_to_element) {
      if (nodes.size() % batch_nodes == 0) materials.push_back(body.mesh.element_to_material[e]);
      std::ranges::copy(dof_map.nodes_of(e < 0 ? ~e : e), std::back_inserter(nodes));
    }
    count = static_cast<int>(materials.size());
    rounds = schedule(even_batches(nodes, batch_nodes), 0, count, GetParam());
  }

  static constexpr int batch_nodes = 4 * batch_size;
  std::vector<int> nodes;
  std::vector<int> materials;
  int count = 0;
  std::vector<Round> rounds;
};

INSTANTIATE_TEST_SUITE_P(Threads, Schedule, testing::Values(1, 2, 12));

TEST_P(Schedule, VisitsEachBatchOnceAndGivesNoNodeToTwoThreads) {
  std::vector<int> visits(count);
  for (const Round& round : rounds) {
    std::map<int, int> node_to_thread;
    for (int t = 0; t < round.size(); ++t) {
      for (const int batch : round[t]) {
        ++visits[batch];
        for (const int node : std::span(nodes).subspan(batch * batch_nodes, batch_nodes))
          ASSERT_EQ(node_to_thread.try_emplace(node, t).first->second, t);
      }
    }
  }
  EXPECT_EQ(visits, std::vector<int>(count, 1));
}

TEST_P(Schedule, KeepsTheThreadsBusy) {
  double longest_path = 0;
  for (const Round& round : rounds)
    longest_path += std::ranges::max_element(round, {}, &std::vector<int>::size)->size();
  test::measured("rounds", rounds.size());
  EXPECT_GT(test::measured("efficiency", count / longest_path / GetParam()), GetParam() <= 2 ? 0.9 : 0.5);
}

TEST_P(Schedule, GivesEachThreadItsShareOfEachMaterialAndAStretchOfTheNodes) {
  const int threads = GetParam();
  const int node_count = std::ranges::max(nodes) + 1;
  double in_own_stretch = 0;
  for (int t = 0; t < threads; ++t) {
    const int first = t * count / threads, last = (t + 1) * count / threads;
    const auto clay = std::count(materials.begin() + first, materials.begin() + last, 0);
    EXPECT_NEAR(1.0 * clay / (last - first), 1.0 / 3, 0.03) << t;
    for (int i = first * batch_nodes; i < last * batch_nodes; ++i)
      in_own_stretch += nodes[i] * threads / node_count == t ? 1 : 0;
  }
  EXPECT_GT(test::measured("own nodes", in_own_stretch / nodes.size()), threads <= 2 ? 0.85 : 2.0 / threads);
}

}  // namespace
}  // namespace kaname::fem
