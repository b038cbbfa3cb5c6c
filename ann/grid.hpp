#pragma once

#include <Eigen/Core>
#include <array>
#include <cstdint>
#include <functional>
#include <vector>

#include "parallel/communicator.hpp"

/// Perceptrons with many outputs, trained on ranks that share out samples, units and layers.
namespace kaname::ann {

/// Samples are columns.
using Matrix = Eigen::MatrixXd;

/// Each has a row for each of its units: the weights, and then the bias. Hidden units apply x / (1 + |x|).
using Layers = std::vector<Matrix>;

Matrix outputs_of(const Layers& layers, const Matrix& inputs);

struct Grid {
  int data = 1;      ///< Ranks that each take a part of every batch.
  int tensor = 1;    ///< Ranks that each hold a part of every layer's units.
  int pipeline = 1;  ///< Stages. The last has the output layer, and the others share the hidden ones.
};

/// Adam with decay, on the mean squared error. The outputs begin as zero.
struct Lesson {
  std::array<int, 2> hidden{64, 64};
  int steps = 0;
  int batch = 64;
  double rate = 0;   ///< At the start, from which it falls as a cosine.
  double decay = 0;  ///< Of the weights in a step, over the rate.
  std::uint64_t seed = 1;
};

struct Trained {
  Layers layers;
  std::vector<std::int64_t> held;  ///< How many of the weights each rank had.
  double seconds = 0;
};

using Trainer = std::function<Trained(const Matrix& inputs, const Matrix& targets, const Lesson&)>;

/// Runs `work` on the root, while all ranks serve its trainer. The grid changes the weights only by rounding.
/// It must have the communicator's size. Collective.
void with_trainer(const parallel::Communicator& comm, const Grid& grid,
                  const std::function<void(const Trainer&)>& work);

}  // namespace kaname::ann
