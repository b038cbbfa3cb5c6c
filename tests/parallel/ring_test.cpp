#include "parallel/ring.hpp"

#include <gtest/gtest.h>

#include "core/random.hpp"

namespace kaname::parallel {
namespace {

TEST(ParallelRing, SumsAsAllreduceDoesWithTheSameBitsOnAllRanks) {
  const auto comm = Communicator::world();
  Ring ring(comm, 20'001);
  for (const int count : {0, 1, 2, 5, 6, 7, 100, 20'001}) {
    Random random(count, comm.rank());
    std::vector<double> values(count);
    for (double& value : values) value = random.uniform(-1, 1);
    std::vector<double> expected = values;
    comm.sum(std::span(expected));
    ring.sum(values);
    for (int i = 0; i < count; ++i) EXPECT_NEAR(values[i], expected[i], 1e-14);
    std::vector<double> roots = values;
    comm.broadcast(roots);
    EXPECT_EQ(values, roots);
  }
}

}  // namespace
}  // namespace kaname::parallel
