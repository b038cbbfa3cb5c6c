#pragma once

#include "ann/network.hpp"
#include "solver/region/neighbourhood.hpp"

/// A vertex's difficulty is the share of its error that a short solve on the corner mesh leaves: near 0 where
/// CG converges quickly, and near 1 where it has yet to begin.
namespace kaname::region {

/// From three solves whose answers are uniform translations. Collective.
Values measure_difficulty(const Neighbourhood& around);

/// Collective.
Values predict_difficulty(const Neighbourhood& around, const ann::Network& network);

ann::Network built_in_network();

/// The one in a file, or the built-in one for an empty path. Throws InputError. Collective.
ann::Network load_network(const parallel::Communicator& comm, const std::string& path);

}  // namespace kaname::region
