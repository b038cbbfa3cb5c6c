#pragma once

#include "io/cases/case.hpp"

namespace kaname::cases {

/// For `motion.kind = "surface"`: replaces the problem's motion with the outcrop motion under which the
/// ground at the model's south-west corner has it at its top. Throws InputError if that ground can yield.
/// Collective.
void take_motion_down(const parallel::Communicator& comm, const Case& input, dynamics::Problem& problem,
                      std::vector<std::string>& warnings);

}  // namespace kaname::cases
