#pragma once

#include "solver/dynamics/problem.hpp"
#include "solver/terms/solid.hpp"

namespace kaname::store {
class Archive;
}

/// The stage of gravity, for a problem that has it. All is collective.
namespace kaname::dynamics {

/// Chooses the soils' bands, and fills in `Gravity::settled`. Gives the history that the soil is left with,
/// which is empty if nothing had to move. Throws SolutionError if the ground gives way.
terms::SoilMemory settle(const parallel::Communicator& comm, Problem& problem);

/// Does the same to the problem from a checkpoint, whose state has that history.
void restore_settled(const parallel::Communicator& comm, store::Archive& archive, Problem& problem);

void serialize_settled(store::Archive& archive, const mesh::Part& part, Settled& settled);

}  // namespace kaname::dynamics
