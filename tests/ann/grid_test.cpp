#include "ann/grid.hpp"

#include <gmock/gmock.h>

#include <numeric>

#include "core/random.hpp"

namespace kaname::ann {
namespace {

using parallel::Communicator;

Matrix random_inputs(std::uint64_t seed) {
  Random random(seed);
  return Matrix::NullaryExpr(3, 300, [&] { return random.uniform(-1.5, 1.5); });
}

Matrix waves_of(const Matrix& x) {
  return Matrix::NullaryExpr(41, x.cols(), [&](Eigen::Index i, Eigen::Index k) {
    return std::sin(x(0, k) + 0.1 * i) * x(1, k) + 0.01 * i * x(2, k);
  });
}

Trained trained_on(const Communicator& comm, const Grid& grid, int steps) {
  Trained trained;
  with_trainer(comm, grid, [&](const Trainer& trainer) {
    trained = trainer(random_inputs(1), waves_of(random_inputs(1)),
                      {.hidden = {17, 10}, .steps = steps, .batch = 14, .rate = 0.02, .decay = 0.01});
  });
  return trained;
}

TEST(Grid, LearnsAFunctionThatNoLineFits) {
  const Matrix unseen = random_inputs(2);
  const Matrix misses =
      outputs_of(trained_on(Communicator::self(), {}, 2000).layers, unseen) - waves_of(unseen);
  EXPECT_LT(misses.norm(), 0.1 * waves_of(unseen).norm());
}

TEST(ParallelGrid, GivesOneRanksWeightsAndSharesThemOut) {
  const Communicator world = Communicator::world();
  const int ranks = world.size();
  const Trained alone = trained_on(Communicator::self(), {}, 60);
  for (const Grid& grid : {Grid{ranks, 1, 1}, Grid{1, ranks, 1}, Grid{1, 1, ranks}}) {
    const Trained shared = trained_on(world, grid, 60);
    if (!world.is_root()) continue;
    for (int k = 0; k < 3; ++k)
      EXPECT_LT((shared.layers[k] - alone.layers[k]).norm(), 1e-10 * alone.layers[k].norm());
    EXPECT_EQ(std::accumulate(shared.held.begin(), shared.held.end(), 0L), grid.data * alone.held[0]);
    EXPECT_LT(std::ranges::max(shared.held), 1.15 * alone.held[0] / grid.tensor);
  }
}

TEST(ParallelGrid, EndsOnAllRanksIfTheWorkFails) {
  const Communicator world = Communicator::world();
  EXPECT_THROW(with_trainer(world, {.tensor = world.size()}, [](const Trainer&) { throw InputError("no"); }),
               Error);
}

}  // namespace
}  // namespace kaname::ann
