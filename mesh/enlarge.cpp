#include "mesh/enlarge.hpp"

#include <algorithm>

#include "mesh/geometry.hpp"
#include "mesh/topology.hpp"
#include "parallel/numbering.hpp"

namespace kaname::mesh {
namespace {

/// Children as nodes of the 10-node parent, all of positive volume.
using Children = std::array<Tetrahedron, 4>;
constexpr Children corner_children{{{0, 4, 6, 7}, {4, 1, 5, 8}, {6, 5, 2, 9}, {7, 8, 9, 3}}};
/// Each set surrounds the diagonal between its first two nodes.
constexpr std::array<Children, 3> inner_children{{
    {{{4, 9, 5, 6}, {4, 9, 6, 7}, {4, 9, 7, 8}, {4, 9, 8, 5}}},
    {{{5, 7, 6, 4}, {5, 7, 9, 6}, {5, 7, 8, 9}, {5, 7, 4, 8}}},
    {{{6, 8, 4, 5}, {6, 8, 5, 9}, {6, 8, 9, 7}, {6, 8, 7, 4}}},
}};

const Children& around_shortest_diagonal(const std::vector<Point>& vertices,
                                         const std::array<std::int32_t, 10>& nodes) {
  const auto length = [&](const Children& set) {
    return norm(vertices[nodes[set[0][0]]] - vertices[nodes[set[0][1]]]);
  };
  const Children* best = inner_children.data();
  for (const Children& set : inner_children) {
    // The margin keeps rounding from breaking ties, so that a moved mesh is split alike.
    if (length(set) < (1 - 1e-6) * length(*best)) best = &set;
  }
  return *best;
}

}  // namespace

Mesh refine(const Mesh& mesh) {
  check_element_count(8.0 * static_cast<double>(mesh.elements.size()), "the refined mesh");
  const Edges edges(mesh);
  const auto first_midpoint = static_cast<std::int32_t>(mesh.vertices.size());
  Mesh fine{.vertices = mesh.vertices, .material_names = mesh.material_names};
  fine.vertices.resize(first_midpoint + edges.size());
  fine.elements.reserve(8 * mesh.elements.size());
  for (std::size_t element = 0; element < mesh.elements.size(); ++element) {
    std::array<std::int32_t, 10> nodes{};
    std::ranges::copy(mesh.elements[element], nodes.begin());
    for (int edge = 0; edge < 6; ++edge) {
      const std::int32_t a = nodes[edge_to_corners[edge][0]], b = nodes[edge_to_corners[edge][1]];
      nodes[4 + edge] = first_midpoint + edges.between(a, b);
      fine.vertices[nodes[4 + edge]] = 0.5 * (mesh.vertices[a] + mesh.vertices[b]);
    }
    for (const Children& children : {corner_children, around_shortest_diagonal(fine.vertices, nodes)}) {
      for (const auto& [a, b, c, d] : children)
        fine.elements.push_back({nodes[a], nodes[b], nodes[c], nodes[d]});
    }
    fine.element_to_material.resize(fine.elements.size(), mesh.element_to_material[element]);
  }
  return fine;
}

Piece refine(const parallel::Communicator& comm, const Piece& piece) {
  Piece fine{.vertex_ids = piece.vertex_ids};
  comm.agree([&] { fine.mesh = refine(piece.mesh); });
  const std::int64_t first_midpoint = parallel::end_of_ids(comm, piece.vertex_ids);
  for (const std::int64_t edge : parallel::number_keys(comm, edge_keys(piece.mesh, piece.vertex_ids)).numbers)
    fine.vertex_ids.push_back(first_midpoint + edge);
  for (const std::int64_t parent : piece.element_ids) {
    for (int child = 0; child < 8; ++child) fine.element_ids.push_back(8 * parent + child);
  }
  return fine;
}

}  // namespace kaname::mesh
