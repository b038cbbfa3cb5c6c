#pragma once

#include <filesystem>

#include "ann/training.hpp"
#include "solver/dynamics/problem.hpp"

namespace kaname::study {

/// Vertices' features, with their measured difficulties and smoothing factors. All ranks have them all.
struct Labels {
  ann::Samples region;
  ann::Samples zone;

  void append(const Labels& more);
};

/// Of up to about 2000 of a model's vertices. Collective.
Labels label(const parallel::Communicator& comm, dynamics::Problem problem, std::uint64_t seed);

/// Throws OutputError. Collective.
void write_labels(const parallel::Communicator& comm, const std::filesystem::path& path,
                  const Labels& labels);

}  // namespace kaname::study
