#pragma once

#include "io/cases/case.hpp"

namespace kaname::cases {

/// Tells the structures from the ground, and gives that its stress at rest. For a case with gravity, and a
/// problem whose soils have no bands yet. Collective.
dynamics::Gravity weigh_ground(const parallel::Communicator& comm, const Case& input,
                               const mesh::Structures& structures, const dynamics::Problem& problem);

}  // namespace kaname::cases
