#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "mesh/topology.hpp"

namespace kaname::mesh {

/// A material's entry of `material_weights`; past the end of those, their least, or 1 if there are none.
std::vector<int> element_weights(const Mesh& mesh, std::span<const int> material_weights);

/// The part, from 0 to `parts` - 1, of each element, so that parts weigh alike and share few faces. An
/// element weighs as `element_weights` says. A part may be empty.
std::vector<std::int32_t> partition(const Mesh& mesh, const Adjacency& adjacency, int parts,
                                    std::span<const int> material_weights);

/// Points of some weight, and for each in turn its neighbours.
struct Graph {
  std::vector<std::int64_t> weights;
  std::vector<std::int32_t> starts{0};  ///< Into `neighbours`, with one more for their end.
  std::vector<std::int32_t> neighbours;
};

/// The half, 0 or 1, of each point, so that halves weigh the same to 0.1 % and few links join them.
std::vector<std::int32_t> halve(const Graph& graph);

}  // namespace kaname::mesh
