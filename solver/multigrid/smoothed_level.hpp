#pragma once

#include "solver/multigrid/placement.hpp"
#include "solver/multigrid/sparse_inverse.hpp"

namespace kaname::multigrid {

/// A level with a sparse inverse B of its operator A.
struct SmoothedLevel {
  /// Collective.
  SmoothedLevel(const fem::Body& body, const fem::Level& level, const Placement& placement = {});

  const fem::Level& level;
  SparseInverse inverse;
  double largest = 1;    ///< A bound on the eigenvalues of B A.
  double condition = 1;  ///< Of B A outside the region; estimated on 4-node elements only.
};

}  // namespace kaname::multigrid
