#pragma once

#include "io/cases/case.hpp"

namespace kaname::cases {

/// Parts each soil that follows depth in bands, each a material of its own, and gives them to the elements
/// and the sides' profiles. A soil's first band takes its number, and the others follow all the case's
/// materials. With gravity, it also makes the ladders. Collective.
void split_by_depth(const parallel::Communicator& comm, const Case& input, dynamics::Problem& problem);

}  // namespace kaname::cases
