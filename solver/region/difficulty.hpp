#pragma once

#include "solver/region/neighbourhood.hpp"

/// A vertex's difficulty is the share of its error that a short solve on the corner mesh leaves: near 0 where
/// CG converges quickly, and near 1 where it has yet to begin.
namespace kaname::region {

/// From three solves whose answers are uniform translations. Collective.
Values measure_difficulty(const Neighbourhood& around);

}  // namespace kaname::region
