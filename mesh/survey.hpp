#pragma once

#include "mesh/quality.hpp"
#include "mesh/tiling.hpp"

namespace kaname::mesh {

/// Measures the whole model from its parts, for every rank, in the user's coordinates. Collective.
Quality survey(const parallel::Communicator& comm, const Part& part);

/// Turns the survey of a model into that of its tiling, without making the tiles. Collective.
void repeat_survey(const parallel::Communicator& comm, const Part& part, Counts tiles, Quality& quality);

}  // namespace kaname::mesh
