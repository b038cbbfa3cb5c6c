#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "mesh/topology.hpp"

namespace kaname::mesh {

/// A material's entry of `material_weights`; past the end of those, their least, or 1 if there are none.
std::vector<int> element_weights(const Mesh& mesh, std::span<const int> material_weights);

/// The part, from 0 to `parts` - 1, of each element, so that parts weigh alike and share few faces, above all
/// few broad faces of flat elements. An element weighs as `element_weights` says. A part may be empty.
std::vector<std::int32_t> partition(const Mesh& mesh, const Adjacency& adjacency, int parts,
                                    std::span<const int> material_weights);

/// What it costs to cut at each of an element's faces: more by the square of its flatness across that face. A
/// link costs the greater of its two. So a border crosses a thin wall squarely, and leaves the nodes that are
/// tied through its thickness on one rank.
std::array<std::int16_t, 4> cut_costs(const std::array<Point, 4>& corners);

/// The face at which an element meets a neighbour.
inline int face_towards(const Adjacency& adjacency, std::int32_t element, std::int32_t neighbour) {
  const auto& around = adjacency.element_to_neighbours[element];
  return static_cast<int>(std::ranges::find(around, neighbour) - around.begin());
}

/// Points of some weight, and for each in turn its neighbours.
struct Graph {
  std::vector<std::int64_t> weights;
  std::vector<std::int32_t> starts{0};  ///< Into `neighbours`, with one more for their end.
  std::vector<std::int32_t> neighbours;
  std::vector<std::int32_t> costs;  ///< Of cutting each link; alike from both its ends.
};

/// The half, 0 or 1, of each point, so that halves weigh the same to 0.1 % and cheap links join them.
std::vector<std::int32_t> halve(const Graph& graph);

}  // namespace kaname::mesh
