#pragma once

#include "solver/region/neighbourhood.hpp"

namespace kaname::region {

/// At each vertex, the decimal logarithm of stiffness over inertia on the diagonal of the corner mesh's
/// operator. The ratio is about the square of the number of elements that a wave crosses in a step.
/// Collective.
Values stiffness_over_inertia(const Neighbourhood& around);

}  // namespace kaname::region
