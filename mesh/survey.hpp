#pragma once

#include "mesh/quality.hpp"
#include "mesh/tiling.hpp"

namespace kaname::mesh {

/// Measures the whole model from its parts, for every rank, in the user's coordinates. With `tiles`, it
/// measures what repeating the model would give, at the cost of one tile. Collective.
Quality survey(const parallel::Communicator& comm, const Part& part, Counts tiles = {1, 1});

}  // namespace kaname::mesh
