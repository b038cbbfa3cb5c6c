#include "ann/search.hpp"

#include <Eigen/Eigenvalues>
#include <algorithm>

#include "core/random.hpp"

namespace kaname::ann {
namespace {

/// The units that feed the output, with a column for each row of inputs.
Eigen::MatrixXd last_layer(const Network& network, std::span<const float> rows) {
  const auto inputs = static_cast<Eigen::Index>(network.inputs.size());
  Eigen::MatrixXd units = Eigen::MatrixXf::Map(rows.data(), inputs, std::ssize(rows) / inputs).cast<double>();
  const float* parameters = network.parameters.data();
  for (const int width : network.hidden) {
    const Eigen::Index before = units.rows();
    const Eigen::MatrixXd weights =
        Eigen::MatrixXf::Map(parameters, before + 1, width).cast<double>().transpose();
    parameters += weights.size();
    const Eigen::ArrayXXd sums = (weights.leftCols(before) * units).colwise() + weights.col(before);
    units = sums / (1 + sums.abs());
  }
  return units;
}

}  // namespace

std::vector<Direction> output_directions(const Network& network, std::span<const float> rows, int count) {
  // A component that hardly varies here would get weights that are wild on other inputs.
  constexpr double least_variance = 1e-3;
  Eigen::MatrixXd units = last_layer(network, rows);
  const Eigen::VectorXd mean = units.rowwise().mean();
  units.colwise() -= mean;
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> components(units * units.transpose() / units.cols());
  std::vector<Direction> directions{Direction(mean.size())};
  directions[0].push_back(1);
  for (Eigen::Index k = mean.size() - 1; k >= 0 && directions.size() < count; --k) {
    const double variance = components.eigenvalues()[k];
    if (!(variance > least_variance)) break;
    const Eigen::VectorXd weights = components.eigenvectors().col(k) / std::sqrt(variance);
    directions.emplace_back(weights.begin(), weights.end()).push_back(-weights.dot(mean));
  }
  return directions;
}

void move_output(Network& network, const Direction& direction, double length) {
  const std::span<float> output = std::span(network.parameters).last(direction.size());
  for (std::size_t i = 0; i < output.size(); ++i) output[i] += static_cast<float>(length * direction[i]);
}

std::vector<double> search(std::size_t dimensions, const Objective& objective, std::uint64_t seed,
                           const std::function<double(int round)>& progress) {
  constexpr double first_rate = 5;
  constexpr double steepest = 0.08;
  constexpr double pull_to_zero = 1e-3;  // Keeps what does not matter from wandering.
  std::vector<double> lengths(dimensions), signs(dimensions), probe(dimensions);
  Random random(seed);
  for (int round = 0;; ++round) {
    const double left = 1 - progress(round);
    if (!(left > 0)) return lengths;
    const double reach = (1 + left) / 2;
    for (double& sign : signs) sign = random.uniform() < 0.5 ? -1 : 1;
    double slope = 0;
    for (const double side : {-1, 1}) {
      for (std::size_t i = 0; i < dimensions; ++i) probe[i] = lengths[i] + side * reach * signs[i];
      slope += side * objective(probe, round) / (2 * reach);
    }
    if (std::isnan(slope)) continue;
    for (std::size_t i = 0; i < dimensions; ++i)
      lengths[i] -=
          first_rate * left * (std::clamp(slope, -steepest, steepest) * signs[i] + pull_to_zero * lengths[i]);
  }
}

}  // namespace kaname::ann
