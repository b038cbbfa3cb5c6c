#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "mesh/topology.hpp"

namespace kaname::mesh {

/// The part, from 0 to `parts` - 1, of each element, so that parts weigh alike and share few faces. An
/// element weighs its material's entry of `material_weights`, or 1 if that is empty. A part may be empty.
std::vector<std::int32_t> partition(const Mesh& mesh, const Adjacency& adjacency, int parts,
                                    std::span<const int> material_weights);

}  // namespace kaname::mesh
