#pragma once

#include <vector>

#include "io/cases/case.hpp"

namespace kaname::cases {

/// Where the case's receivers are, in the user's coordinates. Throws InputError for one that is outside the
/// mesh. Collective.
std::vector<Point> locate_receivers(const parallel::Communicator& comm, const Case& input,
                                    const mesh::Part& part);

/// Throws InputError for a source that is outside the mesh. Collective.
void check_sources(const parallel::Communicator& comm, const Case& input, const mesh::Part& part);

/// Throws InputError for an `output.box` outside the bounds, which is all that can be said without the
/// elements.
void check_box_meets_bounds(const Case& input, const mesh::Part& part);

/// Throws InputError for a section that severs no member, or a racking, profile or `output.box` outside the
/// mesh. Collective.
void check_outputs(const parallel::Communicator& comm, const Case& input, const dynamics::Problem& problem);

}  // namespace kaname::cases
