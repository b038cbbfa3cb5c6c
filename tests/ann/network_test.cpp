#include <Eigen/Core>
#include <numeric>

#include "ann/evaluator.hpp"
#include "ann/search.hpp"
#include "ann/training.hpp"
#include "core/file.hpp"
#include "core/random.hpp"
#include "parallel/store/file.hpp"
#include "tests/support/files.hpp"

namespace kaname::ann {
namespace {

using parallel::Communicator;
using test::refuses;

Network small_network() { return random_network({"a", "b", "c"}, {9, 5}, 3); }

Samples smooth_samples(int count, int seed) {
  Random random(seed);
  Samples samples;
  for (int i = 0; i < count; ++i) {
    const double a = random.uniform(-2, 2), b = random.uniform(-1, 1), c = random.uniform(-1, 1);
    for (const double input : {a, b, c}) samples.rows.push_back(static_cast<float>(input));
    samples.targets.push_back(static_cast<float>(std::sin(a) + b * c));
  }
  return samples;
}

double plain_output(const Network& network, const float* row) {
  Eigen::VectorXd values = Eigen::Map<const Eigen::Vector3f>(row).cast<double>();
  const std::vector<int> widths = network.widths();
  for (int l = 1; l < widths.size(); ++l) {
    if (l > 1) values = values.array() / (1 + values.array().abs());
    const Eigen::MatrixXd units =
        Eigen::Map<const Eigen::MatrixXf>(&network.parameters[layer_starts(widths)[l - 1]], widths[l - 1] + 1,
                                          widths[l])
            .cast<double>()
            .transpose();
    values = (units.leftCols(widths[l - 1]) * values + units.rightCols(1)).eval();
  }
  return values[0];
}

TEST(Network, PredictsAsPlainMatrixProductsDoForAnyNumberOfRows) {
  const Network network = small_network();
  for (const int count : {0, 1, 33, 2100}) {
    const Samples samples = smooth_samples(count, 1);
    const std::vector<double> outputs = predict(network, samples.rows);
    ASSERT_EQ(outputs.size(), count);
    for (int i = 0; i < count; ++i)
      EXPECT_NEAR(outputs[i], plain_output(network, &samples.rows[3 * i]), 1e-14);
  }
}

TEST(Network, GradientMatchesFiniteDifferencesAndIsTheSameForEverySplit) {
  const Network network = small_network();
  const Samples samples = smooth_samples(75, 2);
  const std::vector<double> parameters(network.parameters.begin(), network.parameters.end());
  Evaluator evaluator(network.widths(), 100);
  evaluator.set_parameters(parameters);
  const std::vector<double> gradient = evaluator.gradient(samples.rows, samples.targets);
  ASSERT_GT(possible_splits().size(), 1);
  for (const Split& split : possible_splits()) {
    evaluator.split = split;
    EXPECT_EQ(evaluator.gradient(samples.rows, samples.targets), gradient);
  }

  const auto squares_with = [&](int p, double change) {
    std::vector<double> changed = parameters;
    changed[p] += change;
    evaluator.set_parameters(changed);
    const std::vector<double> outputs = evaluator.outputs(samples.rows);
    return std::inner_product(outputs.begin(), outputs.end(), samples.targets.begin(), 0.0, std::plus(),
                              [](double y, double target) { return (y - target) * (y - target); });
  };
  ASSERT_EQ(gradient.size(), 9 * 4 + 5 * 10 + 6);
  for (int p = 0; p < gradient.size(); ++p)
    EXPECT_NEAR(gradient[p], (squares_with(p, 1e-6) - squares_with(p, -1e-6)) / 2e-6, 1e-6) << p;
}

TEST(ParallelTraining, LearnsAFunctionWithTheSameBitsOnAnyRanksAndByEitherSum) {
  const Samples training = smooth_samples(1000, 3);
  const Samples unseen = smooth_samples(300, 4);
  const auto trained = [&](const Communicator& comm, Summation summation, std::uint64_t seed) {
    Network network = small_network();
    train(comm, network, training, unseen, {1500, seed, summation}, [](const std::string&) {});
    return network;
  };
  const auto world = Communicator::world();
  const Network alone = trained(Communicator::self(), Summation::fastest, 1);
  EXPECT_LT(loss(world, alone, unseen), 0.05 * loss(world, small_network(), unseen));
  EXPECT_NEAR(loss(world, alone, unseen), loss(Communicator::self(), alone, unseen), 1e-14);
  EXPECT_EQ(trained(world, Summation::allreduce, 1).parameters, alone.parameters);
  EXPECT_EQ(trained(world, Summation::ring, 1).parameters, alone.parameters);
  EXPECT_NE(trained(world, Summation::fastest, 2).parameters, alone.parameters);
}

TEST(ParallelNetworkFile, GivesEveryRankWhatWasWritten) {
  const test::Scratch scratch;
  const Network network = small_network();
  write_network(Communicator::world(), scratch.path() / "net.h5", network);
  const Network read = read_network(Communicator::world(), scratch.path() / "net.h5", network.inputs);
  EXPECT_EQ(read.hidden, network.hidden);
  EXPECT_EQ(read.parameters, network.parameters);
  EXPECT_THAT(
      [&] {
        read_network(Communicator::world(), scratch.path() / "net.h5", {"a", "c", "b"});
      },
      refuses("net.h5", "other inputs"));
}

TEST(Search, DirectionsMoveTheOutputByOneAndOnlyTheBiasMovesItsMean) {
  const Samples samples = smooth_samples(500, 1);
  const Network network = small_network();
  const std::vector<double> before = predict(network, samples.rows);
  const std::vector<Direction> directions = output_directions(network, samples.rows, 3);
  ASSERT_GT(directions.size(), 1);
  for (std::size_t k = 0; k < directions.size(); ++k) {
    Network moved = network;
    move_output(moved, directions[k], 1);
    const std::vector<double> after = predict(moved, samples.rows);
    const Eigen::ArrayXd change =
        Eigen::ArrayXd::Map(after.data(), 500) - Eigen::ArrayXd::Map(before.data(), 500);
    EXPECT_NEAR(change.mean(), k == 0 ? 1 : 0, 1e-5);
    EXPECT_NEAR(change.square().mean(), 1, 1e-5);
  }
}

TEST(Search, FindsTheBottomOfANoisyBowl) {
  const std::vector<double> bottom{2, -1, 0, 3, -2, 0.5};
  Random noise(7);
  const Objective bowl = [&](std::span<const double> at, int round) {
    double cost = round % 3 + noise.uniform(-0.01, 0.01);
    for (std::size_t i = 0; i < at.size(); ++i) cost += 0.01 * std::pow(at[i] - bottom[i], 2);
    return cost;
  };
  const std::vector<double> found = search(bottom.size(), bowl, 1, [](int round) { return round / 200.0; });
  EXPECT_THAT(found, testing::Pointwise(testing::DoubleNear(0.3), bottom));
}

TEST(NetworkFile, IsRefusedByNameIfDamagedOrOfAnotherKind) {
  const test::Scratch scratch;
  const auto self = Communicator::self();
  const auto path = scratch.path() / "net.h5";
  const Network sound = small_network();
  const auto read = [&] { read_network(self, path, sound.inputs); };
  const auto write_changed = [&](auto&& change) {
    Network network = sound;
    change(network);
    write_network(self, path, network);
  };
  EXPECT_THAT(read, refuses("net.h5"));
  write_changed([](Network& n) { n.parameters.pop_back(); });
  EXPECT_THAT(read, refuses("net.h5", "do not fit"));
  write_changed([](Network& n) { n.parameters[7] = NAN; });
  EXPECT_THAT(read, refuses("net.h5", "not finite"));
  write_changed([](Network& n) { n.hidden[0] = 2'000'000'000; });
  EXPECT_THAT(read, refuses("net.h5", "512 units"));

  write_network(self, path, sound);
  std::string bytes = read_file(path, 1 << 20);
  bytes.at(bytes.find(reinterpret_cast<const char*>(&sound.parameters[20]), 0, 8)) ^= 1;
  scratch.write("net.h5", bytes);
  EXPECT_THAT(read, refuses("net.h5", "checksum"));
  scratch.write("net.h5", bytes.substr(0, bytes.size() / 2));
  EXPECT_THAT(read, refuses("net.h5"));
  store::File::create(self, path, {"kaname-mesh"}).commit();
  EXPECT_THAT(read, refuses("net.h5", "kaname-mesh"));
  store::File::create(self, path, {"kaname-network", 2}).commit();
  EXPECT_THAT(read, refuses("net.h5", "version 2"));
}

}  // namespace
}  // namespace kaname::ann
