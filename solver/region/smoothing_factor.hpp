#pragma once

#include "solver/region/neighbourhood.hpp"

/// A vertex's smoothing factor is five times the share of a rough residual that cycles leave around it
/// although the region is solved: what only more work on the 10-node mesh can remove, as in thin walls,
/// slivers and saturated soil.
namespace kaname::region {

/// From cycles of the lowest degree, with the given region. Collective.
Values measure_smoothing_factors(const Neighbourhood& around, const std::vector<bool>& vertex_in_region);

}  // namespace kaname::region
