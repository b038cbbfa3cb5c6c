#pragma once

#include "ann/training.hpp"
#include "study/models.hpp"

namespace kaname::study {

/// The features and the measured difficulty of up to about 2000 of a model's vertices, the same on all
/// ranks. Collective.
ann::Samples label(const parallel::Communicator& comm, const ModelSource& model, std::uint64_t seed);

/// Trains the network that predicts difficulty, from `start` or from random weights. Every fifth model is
/// kept for validation; if there are fewer, generated ones are added for that. Collective.
ann::Network train_network(const parallel::Communicator& comm, const std::vector<ModelSource>& models,
                           const std::optional<ann::Network>& start, const ann::TrainingPlan& plan,
                           const std::function<void(const std::string&)>& report);

/// The C++ file that builds a network into the program.
std::string network_source(const ann::Network& network);

}  // namespace kaname::study
