#include "study/train.hpp"

#include <numeric>

#include "solver/region/difficulty.hpp"
#include "tests/support/measure.hpp"

namespace kaname::study {
namespace {

using parallel::Communicator;

TEST(Models, AreSoundForAnySeed) {
  std::vector<ModelSource> models = training_models(40, 99);
  std::ranges::copy(held_out_models(), std::back_inserter(models));
  for (const ModelSource& model : models)
    EXPECT_GT(model.make(Communicator::self()).part.mesh.elements.size(), 1000) << model.name;
}

TEST(ParallelLabels, AreTheSameOnAnyNumberOfRanks) {
  const ModelSource model = held_out_models().back();
  const ann::Samples alone = label(Communicator::self(), model, 1);
  const ann::Samples shared = label(Communicator::world(), model, 1);
  ASSERT_EQ(shared.rows.size(), alone.rows.size());
  for (std::size_t i = 0; i < alone.rows.size(); ++i) ASSERT_NEAR(shared.rows[i], alone.rows[i], 1e-6);
  for (std::size_t i = 0; i < alone.targets.size(); ++i)
    ASSERT_NEAR(shared.targets[i], alone.targets[i], 1e-6);
}

TEST(BuiltInNetwork, ExplainsMostOfTheDifficultyInStructuresThatItNeverSaw) {
  const auto self = Communicator::self();
  for (const ModelSource& model : held_out_models()) {
    const ann::Samples samples = label(self, model, 1);
    const double mean =
        std::reduce(samples.targets.begin(), samples.targets.end(), 0.0) / samples.targets.size();
    double variance = 0;
    for (const float target : samples.targets)
      variance += std::pow(target - mean, 2) / samples.targets.size();
    EXPECT_GT(test::measured(model.name, 1 - ann::loss(self, region::built_in_network(), samples) / variance),
              0.5);
  }
}

}  // namespace
}  // namespace kaname::study
