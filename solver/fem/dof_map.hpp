#pragma once

#include <span>
#include <vector>

#include "parallel/backend.hpp"
#include "parallel/communicator.hpp"
#include "solver/fem/body.hpp"

namespace kaname::fem {

enum class Order { linear, quadratic };

/// The order of one rank's elements and the numbers of its nodes, both chosen for the cache.
/// The nodes that this rank owns, because no lower rank holds them, come first. What is tied is one node.
struct DofMap {
  /// Each of `threads` gets a stretch of the slots and of the nodes. Collective.
  DofMap(const parallel::Communicator& comm, const Body& body, Order order,
         int threads = parallel::host_threads());
  /// With the nodes of `other`, which is of the same elements in other materials. Collective.
  DofMap(const parallel::Communicator& comm, const Body& body, DofMap other);

  int nodes() const { return static_cast<int>(node_to_vertices.size()); }
  std::span<const int> nodes_of(std::size_t element) const {
    return std::span(element_to_nodes).subspan(element * nodes_each, nodes_each);
  }
  /// A face's three corners, then on a quadratic grid the edge nodes opposite them.
  std::vector<int> face_nodes(int element, const std::array<std::int32_t, 3>& corners) const;

  int nodes_each;
  int owned = 0;
  std::vector<int> element_to_nodes;
  std::vector<std::array<int, 2>>
      node_to_vertices;  ///< An edge's ends, or one vertex twice; of any one of its places.
  std::vector<int> vertex_to_node;
  parallel::PerRank<int> shared;  ///< As `parallel::Halo` wants it.

  /// Batches hold one material. A spare slot has ~e, where e is the element before it.
  std::vector<int> slot_to_element;
  int interface_slots = 0;
};

inline Point node_position(const Body& body, const DofMap& dof_map, int node) {
  const auto [a, b] = dof_map.node_to_vertices[node];
  return 0.5 * (body.mesh.vertices[a] + body.mesh.vertices[b]);
}

inline Axes held_axes(const Body& body, const DofMap& dof_map, int node) {
  const auto [a, b] = dof_map.node_to_vertices[node];
  return body.vertex_to_held[a] & body.vertex_to_held[b];
}

inline bool node_is_fixed(const Body& body, const DofMap& dof_map, int node) {
  return held_axes(body, dof_map, node) == all_axes;
}

}  // namespace kaname::fem
