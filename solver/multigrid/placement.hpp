#pragma once

#include <vector>

namespace kaname::multigrid {

/// Where a preconditioner works harder, by one rank's vertices. Each list may be empty.
struct Placement {
  std::vector<bool> vertex_in_region;
  std::vector<bool> vertex_in_zone;
  /// Rows of the sparse inverse take neighbours that gain 10 to this power less than usual.
  std::vector<float> vertex_to_effort;
  double region_degree_factor = 1;  ///< The same on all ranks.
};

}  // namespace kaname::multigrid
