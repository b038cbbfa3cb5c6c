#pragma once

#include <array>
#include <functional>
#include <string>
#include <string_view>

#include "ann/network.hpp"

namespace kaname::ann {

struct Samples {
  std::vector<float> rows;  ///< The inputs of the first sample, then those of the second, and so on.
  std::vector<float> targets;
};

/// How the ranks' gradients are added. It changes the speed and never the result.
enum class Summation { fastest, allreduce, ring };
inline constexpr std::array<std::string_view, 3> summation_names{"auto", "allreduce", "ring"};

struct TrainingPlan {
  int steps = 0;
  std::uint64_t seed = 1;
  Summation summation = Summation::fastest;
};

/// The mean of the squared errors, of samples that all ranks have. Collective.
double loss(const parallel::Communicator& comm, const Network& network, const Samples& samples);

/// Improves a network by Adam on random batches, of which each rank takes its share. All ranks give the same
/// samples and get the same network, whatever their number. `report` gets lines of progress. Collective.
void train(const parallel::Communicator& comm, Network& network, const Samples& training,
           const Samples& validation, const TrainingPlan& plan,
           const std::function<void(const std::string&)>& report);

}  // namespace kaname::ann
