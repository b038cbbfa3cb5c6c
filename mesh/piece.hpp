#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "mesh/part.hpp"

namespace kaname::mesh {

/// A rank's share of a prepared mesh that is not yet a `Part`: in the user's coordinates, with no boundary.
/// It may have no elements, but has all the material names.
struct Piece {
  Mesh mesh;
  std::vector<std::int64_t> vertex_ids;   ///< Global and ascending.
  std::vector<std::int64_t> element_ids;  ///< Likewise.
};

/// Lots of elements, each lot with the vertices that it uses.
struct Lots {
  struct Vertex {
    std::int64_t id;
    Point position;
  };
  struct Element {
    std::int64_t id;
    Tetrahedron corners;  ///< Among its lot's vertices.
    std::int32_t material;
  };

  parallel::PerRank<Vertex> vertices;
  parallel::PerRank<Element> elements;
};

/// Of all ranks' meshes. Collective.
Bounds bounds_of_all(const parallel::Communicator& comm, const Mesh& mesh);

/// One piece of all the lots, in which vertices of one id are one.
Piece join(Lots lots, std::vector<std::string> material_names);

/// The elements that are marked, with their ids and their vertices.
Piece marked_part(const Piece& piece, const std::vector<bool>& is_marked);

/// Sends each element to its rank. Collective.
Piece migrate(const parallel::Communicator& comm, Piece piece, std::span<const std::int32_t> element_to_rank);

/// Cuts the root's mesh with METIS, as `partition` does. The mesh is ignored on other ranks. Collective.
Piece scatter(const parallel::Communicator& comm, Mesh whole, std::span<const int> material_weights);

/// Recentres the model, and finds its base, its sides and their profiles. No rank handles much more than
/// `faces_at_once` side faces of others. Collective.
Part finish(const parallel::Communicator& comm, Piece piece, std::int64_t faces_at_once = 100'000);

}  // namespace kaname::mesh
