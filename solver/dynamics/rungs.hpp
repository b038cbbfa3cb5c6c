#pragma once

#include "solver/dynamics/problem.hpp"

/// Choosing the bands of soils by the stress that gravity gives them.
namespace kaname::dynamics {

/// Each element's place in its ladder, if its mean effective stress is the geostatic one and
/// `element_to_rise`.
std::vector<std::int32_t> find_rungs(const Problem& problem, std::span<const double> element_to_rise);

/// Gives the elements the bands of `Settled::element_to_rung`, and adds those past the ends of the ladders to
/// the materials. Collective.
void move_to_rungs(const parallel::Communicator& comm, Problem& problem);

}  // namespace kaname::dynamics
