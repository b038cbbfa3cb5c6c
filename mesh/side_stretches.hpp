#pragma once

#include <cstdint>

#include "mesh/part.hpp"

namespace kaname::mesh {

/// Gives the part's side faces their profiles. A vertical line crosses the parts of many ranks, so one rank
/// reads all lines of a stretch of the sides. Up to `faces_at_once` faces make one stretch, and more make
/// several, which do not depend on the number of ranks. Collective.
void share_out_profiles(const parallel::Communicator& comm, Part& part, std::int64_t faces_at_once);

}  // namespace kaname::mesh
