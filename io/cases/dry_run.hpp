#pragma once

#include <string>
#include <vector>

#include "io/cases/problem.hpp"

namespace kaname::cases {

/// What is known of a case without running it.
struct DryRun {
  /// Of the first tile alone, into which the sources have been moved.
  dynamics::Problem problem;
  mesh::Quality quality;    ///< Of all the tiles.
  double share_in_box = 0;  ///< Of the elements of a forecast that is not tiled; else 0.
  mesh::Structures structures;
  std::vector<std::string> warnings;
};

/// Whether the mesh is refined as the case asks, or only `quality` is, by a forecast.
enum class Refinement { made, forecast };

/// As `make_problem`, and checks the outputs too, but makes no more than one rank can hold of a case for
/// thousands. Collective.
DryRun dry_run(const parallel::Communicator& comm, const Case& input, Refinement refinement);

}  // namespace kaname::cases
