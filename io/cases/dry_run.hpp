#pragma once

#include <string>
#include <vector>

#include "io/cases/problem.hpp"

namespace kaname::cases {

/// As `make_problem`, and checks the receivers too, but makes only the first of a tiled model's tiles, so
/// that one rank can check a case for thousands. `quality` is that of all the tiles. Collective.
dynamics::Problem dry_run(const parallel::Communicator& comm, const Case& input,
                          std::vector<std::string>& warnings, mesh::Quality& quality,
                          mesh::Structures& structures);

}  // namespace kaname::cases
