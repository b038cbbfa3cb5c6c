#include "app/study/train.hpp"

#include <gmock/gmock.h>

#include <Eigen/Core>
#include <numeric>

#include "app/study/models_district.hpp"
#include "app/study/train_score.hpp"
#include "tests/support/measure.hpp"

namespace kaname::study {
namespace {

using parallel::Communicator;

TEST(Models, AreSoundForAnySeed) {
  std::vector<ModelSource> models = training_models(60, 99, false);
  std::ranges::copy(held_out_models(), std::back_inserter(models));
  for (const ModelSource& model : models)
    EXPECT_GT(model.make(Communicator::self()).part.mesh.elements.size(), 1000) << model.name;
}

TEST(Models, ADistrictHasBuildingsAndSoilThatYields) {
  if (!can_mesh_districts(Communicator::self())) GTEST_SKIP() << "needs Gmsh";
  const dynamics::Problem district = random_district("district", Random(5)).make(Communicator::self());
  EXPECT_GT(district.part.mesh.elements.size(), 3000);
  EXPECT_GT(district.materials.size(), 4);
  EXPECT_TRUE(std::ranges::any_of(district.materials, &materials::Material::yields));
}

Labels labels_of(const ModelSource& model, const Communicator& comm = Communicator::self()) {
  return label(comm, model.make(comm), 1);
}

TEST(ParallelLabels, AreTheSameOnAnyNumberOfRanks) {
  const ModelSource model = held_out_models()[4];
  const ann::Samples alone = labels_of(model).region;
  const ann::Samples shared = labels_of(model, Communicator::world()).region;
  ASSERT_EQ(shared.rows.size(), alone.rows.size());
  for (std::size_t i = 0; i < alone.rows.size(); ++i) ASSERT_NEAR(shared.rows[i], alone.rows[i], 1e-6);
  for (std::size_t i = 0; i < alone.targets.size(); ++i)
    ASSERT_NEAR(shared.targets[i], alone.targets[i], 1e-6);
}

/// The share of the labels' variance that a network accounts for.
double explained(const ann::Network& network, const std::string& name, const ann::Samples& samples) {
  const double mean =
      std::reduce(samples.targets.begin(), samples.targets.end(), 0.0) / samples.targets.size();
  double variance = 0;
  for (const float target : samples.targets) variance += std::pow(target - mean, 2) / samples.targets.size();
  return test::measured(name, 1 - ann::loss(Communicator::self(), network, samples) / variance);
}

/// The search moves the zone's values to where a zone pays, and so only their order still follows the labels.
double squared_correlation(const ann::Network& network, const ann::Samples& samples) {
  const std::vector<double> values = ann::predict(network, samples.rows);
  Eigen::VectorXd x = Eigen::VectorXd::Map(values.data(), std::ssize(values));
  Eigen::VectorXd y = Eigen::VectorXf::Map(samples.targets.data(), std::ssize(values)).cast<double>();
  x.array() -= x.mean();
  y.array() -= y.mean();
  const double correlation = x.normalized().dot(y.normalized());
  return test::measured("all", correlation * std::abs(correlation));
}

// The smoothing factor over all models together, as it is nearly even within some.
TEST(BuiltInNetworks, ExplainMostOfTheLabelsOfStructuresThatTheyNeverSaw) {
  const region::Networks networks = region::built_in_networks();
  Labels all;
  for (const ModelSource& model : held_out_models()) {
    const Labels labels = labels_of(model);
    EXPECT_GT(explained(networks.region, model.name, labels.region), 0.5);
    all.append(labels);
  }
  EXPECT_GT(squared_correlation(networks.zone, all.zone), 0.5);
}

TEST(BuiltInNetworks, KeepUpWithTheRuleAmongSliversAndBeatItInMixedGround) {
  const auto over_rule = [](const ModelSource& model) {
    const Score work = score(Communicator::self(), model, "");
    return test::measured(model.name, work.built_in / work.rule);
  };
  EXPECT_LT(over_rule(held_out_models()[4]), 1.05);
  EXPECT_LT(over_rule(held_out_models()[5]), 0.95);
}

TEST(Tuning, UndoesTheWasteOfAPoorNetwork) {
  const auto comm = Communicator::self();
  const Report quiet = [](const std::string&) {};
  const Lessons lessons(comm, training_models(2, 3, false), 1, true, quiet);
  region::Networks poor = region::built_in_networks();
  poor.degree.parameters.back() += 0.4F;
  const region::Networks tuned = tune_networks(comm, lessons, {poor}, {.trials = 40, .minutes = 1e6}, quiet);
  const Workload& workload = lessons.workloads.front();
  EXPECT_LT(test::measured("work", workload.work(tuned) / workload.work(poor)), 0.95);
}

TEST(Verdict, SaysWhatTheNetworksGainOrLoseAndKeepsNamesAsText) {
  const std::vector<Score> scores{{"a<b>.toml", true, 4, 2, 2, 1}, {"c.toml", false, 4, 2, 1, 1.1}};
  EXPECT_THAT(
      verdict_text(scores, true),
      testing::AllOf(
          testing::HasSubstr("were trained on, the trained networks need 50 % less work than the built-in"),
          testing::HasSubstr("did not see, the trained networks need 10 % more work than the built-in ones, "
                             "and 45 % less")));
  EXPECT_THAT(verdict_svg(scores, true), testing::HasSubstr("a&#60;b&#62;.toml"));
}

}  // namespace
}  // namespace kaname::study
