#pragma once

#include "io/cases/case.hpp"
#include "io/cases/virgin_ground.hpp"
#include "mesh/structures.hpp"

namespace kaname::cases {

/// For each of the problem's materials, whether gravity takes it for a structure, and not for ground that
/// was there before. Collective.
std::vector<bool> find_structure_materials(const parallel::Communicator& comm, const Case& input,
                                           const mesh::Structures& structures,
                                           const dynamics::Problem& problem,
                                           std::span<const LineStretch> stretches);

}  // namespace kaname::cases
