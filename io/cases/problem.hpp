#pragma once

#include <string>
#include <vector>

#include "io/cases/case.hpp"
#include "mesh/quality.hpp"

namespace kaname::cases {

/// The whole mesh on this rank alone: generated or read, prepared, refined and tiled. Throws InputError.
mesh::Mesh build_mesh(const Case& input, std::vector<std::string>& warnings);

/// Has the root read the records and build the mesh, and shares them out. Adds the same warnings on every
/// rank. If `quality` is given, the root measures the whole mesh into it. Throws InputError. Collective.
dynamics::Problem make_problem(const parallel::Communicator& comm, const Case& input,
                               std::vector<std::string>& warnings, mesh::Quality* quality = nullptr);

}  // namespace kaname::cases
