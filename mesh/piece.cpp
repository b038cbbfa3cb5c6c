#include "mesh/piece.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "mesh/geometry.hpp"
#include "mesh/partition.hpp"
#include "mesh/topology.hpp"
#include "parallel/numbering.hpp"

namespace kaname::mesh {
namespace {

Lots pack(const Piece& piece, std::span<const std::int32_t> element_to_rank) {
  const Mesh& mesh = piece.mesh;
  Lots lots;
  for (std::size_t e = 0; e < mesh.elements.size(); ++e) {
    lots.elements[element_to_rank[e]].push_back(
        {piece.element_ids[e], mesh.elements[e], mesh.element_to_material[e]});
  }
  std::vector<int> vertex_to_last_rank(mesh.vertices.size(), -1);
  std::vector<std::int32_t> vertex_to_place(mesh.vertices.size());
  for (auto& [rank, elements] : lots.elements) {
    std::vector<Lots::Vertex>& vertices = lots.vertices[rank];
    for (Lots::Element& element : elements) {
      for (std::int32_t& vertex : element.corners) {
        if (std::exchange(vertex_to_last_rank[vertex], rank) != rank) {
          vertex_to_place[vertex] = static_cast<std::int32_t>(vertices.size());
          vertices.push_back({piece.vertex_ids[vertex], mesh.vertices[vertex]});
        }
        vertex = vertex_to_place[vertex];
      }
    }
  }
  return lots;
}

std::vector<std::int64_t> counting(std::size_t count) {
  std::vector<std::int64_t> ids(count);
  std::iota(ids.begin(), ids.end(), 0);
  return ids;
}

}  // namespace

Bounds bounds_of_all(const parallel::Communicator& comm, const Mesh& mesh) {
  const auto [low, high] = bounds_of(mesh);
  std::array<double, 6> reach{-low[0], -low[1], -low[2], high[0], high[1], high[2]};
  comm.max(reach);
  return {{-reach[0], -reach[1], -reach[2]}, {reach[3], reach[4], reach[5]}};
}

Piece join(Lots lots, std::vector<std::string> material_names) {
  Piece piece{.mesh = {.material_names = std::move(material_names)}};
  std::vector<std::int64_t>& ids = piece.vertex_ids;
  for (const auto& [lot, vertices] : lots.vertices) {
    for (const Lots::Vertex& vertex : vertices) ids.push_back(vertex.id);
  }
  std::ranges::sort(ids);
  ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
  piece.mesh.vertices.resize(ids.size());
  for (const auto& [lot, vertices] : lots.vertices) {
    std::vector<std::int32_t> places;
    for (const Lots::Vertex& vertex : vertices) {
      places.push_back(static_cast<std::int32_t>(std::ranges::lower_bound(ids, vertex.id) - ids.begin()));
      piece.mesh.vertices[places.back()] = vertex.position;
    }
    for (Lots::Element& element : lots.elements[lot]) {
      for (std::int32_t& corner : element.corners) corner = places[corner];
    }
  }
  std::vector<Lots::Element> elements = parallel::concatenate(std::exchange(lots, {}).elements);
  std::ranges::stable_sort(elements, {}, &Lots::Element::id);  // A merge, which suits ascending lots.
  for (const Lots::Element& element : elements) {
    piece.element_ids.push_back(element.id);
    piece.mesh.elements.push_back(element.corners);
    piece.mesh.element_to_material.push_back(element.material);
  }
  return piece;
}

Piece marked_part(const Piece& piece, const std::vector<bool>& is_marked) {
  Lots lots = pack(piece, std::vector<std::int32_t>(is_marked.begin(), is_marked.end()));
  lots.vertices.erase(0);
  lots.elements.erase(0);
  return join(std::move(lots), piece.mesh.material_names);
}

Piece migrate(const parallel::Communicator& comm, Piece piece,
              std::span<const std::int32_t> element_to_rank) {
  if (comm.size() == 1) return piece;
  Lots lots = pack(piece, element_to_rank);
  std::vector<std::string> material_names = std::exchange(piece, {}).mesh.material_names;
  lots.vertices = comm.exchange(lots.vertices);
  lots.elements = comm.exchange(lots.elements);
  return join(std::move(lots), std::move(material_names));
}

Piece scatter(const parallel::Communicator& comm, Mesh whole, std::span<const int> material_weights) {
  Piece piece;
  std::vector<std::int32_t> element_to_rank;
  comm.on_root([&] {
    if (comm.size() > 1) element_to_rank = partition(whole, connect(whole), comm.size(), material_weights);
    piece.vertex_ids = counting(whole.vertices.size());
    piece.element_ids = counting(whole.elements.size());
    piece.mesh = std::move(whole);
  });
  comm.broadcast(piece.mesh.material_names);
  return migrate(comm, std::move(piece), element_to_rank);
}

}  // namespace kaname::mesh
