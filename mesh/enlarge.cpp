#include "mesh/enlarge.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>

#include "mesh/balance.hpp"
#include "mesh/edge_marks.hpp"
#include "mesh/geometry.hpp"
#include "mesh/quality.hpp"
#include "mesh/topology.hpp"
#include "parallel/numbering.hpp"

namespace kaname::mesh {

namespace {

/// An element that is at its limit but for rounding stays whole.
constexpr double at_limit = 1 + 1e-6;

/// Ids for more vertices, in the order of their keys.
void number_vertices(const parallel::Communicator& comm, const std::vector<parallel::Key>& keys,
                     Piece& piece) {
  const std::int64_t first = parallel::end_of_ids(comm, piece.vertex_ids);
  for (const std::int64_t number : parallel::number_keys(comm, keys).numbers)
    piece.vertex_ids.push_back(first + number);
}

/// Each element's ten nodes among the vertices of `fine`, to which the middles of split edges are added.
std::vector<std::array<std::int32_t, 11>> add_middles(const parallel::Communicator& comm, const Piece& piece,
                                                      std::span<const std::uint8_t> element_to_edges,
                                                      Piece& fine) {
  const Mesh& mesh = piece.mesh;
  const Edges edges(mesh);
  std::vector<std::array<std::int32_t, 11>> element_to_nodes(mesh.elements.size());
  std::vector<std::array<std::int32_t, 2>> edge_to_ends(edges.size());
  for (std::size_t e = 0; e < mesh.elements.size(); ++e) {
    std::ranges::copy(mesh.elements[e], element_to_nodes[e].begin());
    for (int k = 0; k < 6; ++k) {
      if ((element_to_edges[e] >> k & 1) == 0) continue;
      const auto [a, b] =
          std::minmax(mesh.elements[e][edge_to_corners[k][0]], mesh.elements[e][edge_to_corners[k][1]]);
      edge_to_ends[element_to_nodes[e][4 + k] = edges.between(a, b)] = {a, b};
    }
  }
  std::vector<std::int32_t> edge_to_middle;
  std::vector<parallel::Key> keys;
  for (const auto& [a, b] : edge_to_ends) {
    edge_to_middle.push_back(static_cast<std::int32_t>(fine.mesh.vertices.size()));
    if (a == b) continue;
    fine.mesh.vertices.push_back(0.5 * (mesh.vertices[a] + mesh.vertices[b]));
    keys.push_back({piece.vertex_ids[a], piece.vertex_ids[b]});
  }
  number_vertices(comm, keys, fine);
  for (auto& nodes : element_to_nodes) {
    for (int k = 4; k < 10; ++k) nodes[k] = edge_to_middle[nodes[k]];
  }
  return element_to_nodes;
}

/// Each child has its parent's id, for the caller to replace.
Piece split(const parallel::Communicator& comm, const Piece& piece,
            std::span<const std::uint8_t> element_to_edges, Diagonal diagonal) {
  const Mesh& mesh = piece.mesh;
  double count = 0;
  for (const EdgeSet edges : element_to_edges) count += edges == all_edges ? 8 : 1 + std::popcount(edges);
  comm.agree([&] { check_element_count(count, "a rank's share of the refined mesh"); });
  Piece fine{.mesh = {.vertices = mesh.vertices, .material_names = mesh.material_names},
             .vertex_ids = piece.vertex_ids};
  auto element_to_nodes = add_middles(comm, piece, element_to_edges, fine);
  std::vector<parallel::Key> centres;
  for (std::size_t e = 0; e < mesh.elements.size(); ++e) {
    auto& nodes = element_to_nodes[e];
    const Subdivision ways(mesh.corners(e));
    const Children children = ways.split(element_to_edges[e], diagonal);
    if (children.has_centre) {
      nodes[Children::centre] = static_cast<std::int32_t>(fine.mesh.vertices.size());
      fine.mesh.vertices.push_back(ways.node(Children::centre));
      centres.push_back({piece.element_ids[e], 0});
    }
    for (const auto& [a, b, c, d] : children.all())
      fine.mesh.elements.push_back({nodes[a], nodes[b], nodes[c], nodes[d]});
    fine.mesh.element_to_material.resize(fine.mesh.elements.size(), mesh.element_to_material[e]);
    fine.element_ids.resize(fine.mesh.elements.size(), piece.element_ids[e]);
  }
  number_vertices(comm, centres, fine);
  return fine;
}

void number_children(const parallel::Communicator& comm, std::vector<std::int64_t>& ids) {
  std::vector<parallel::Key> keys(ids.size());
  for (std::size_t e = 0; e < ids.size(); ++e)
    keys[e] = {ids[e], e > 0 && ids[e] == ids[e - 1] ? keys[e - 1][1] + 1 : 0};
  ids = parallel::number_keys(comm, keys).numbers;
}

double height_of(const std::array<Point, 4>& corners) {
  const auto [low, high] = std::minmax({corners[0][2], corners[1][2], corners[2][2], corners[3][2]});
  return high - low;
}

/// The tall elements of each material whose elements are too tall on average.
std::vector<bool> find_tall(const parallel::Communicator& comm, const Mesh& mesh, const Fineness& fineness) {
  // Sums of integers do not depend on the ranks.
  const auto surplus = [&](std::size_t e) {
    return std::llround(
        1e4 * (height_of(mesh.corners(e)) / fineness.material_to_size[mesh.element_to_material[e]] - 1));
  };
  std::vector<std::int64_t> sums(fineness.material_to_size.size());
  for (std::size_t e = 0; e < mesh.elements.size(); ++e) sums[mesh.element_to_material[e]] += surplus(e);
  comm.sum(sums);
  std::vector<bool> is_tall(mesh.elements.size());
  for (std::size_t e = 0; e < is_tall.size(); ++e)
    is_tall[e] = sums[mesh.element_to_material[e]] > 0 && surplus(e) > 0;
  return is_tall;
}

/// The elements to split next. The largest go first, as their neighbours are split with them.
std::vector<bool> choose_elements(const parallel::Communicator& comm, const Mesh& mesh,
                                  const Fineness& fineness) {
  constexpr double at_once = 1.5;
  double most = 0;
  for (std::size_t e = 0; e < mesh.elements.size(); ++e)
    most = std::max(most, excess_of(mesh, e, fineness.material_to_size));
  most = comm.max(most);
  if (most <= at_limit) return find_tall(comm, mesh, fineness);
  std::vector<bool> is_chosen(mesh.elements.size());
  for (std::size_t e = 0; e < is_chosen.size(); ++e)
    is_chosen[e] = excess_of(mesh, e, fineness.material_to_size) > std::max(at_limit, most / at_once);
  return is_chosen;
}

/// The longest edge of each chosen element, and all that those entail. Nothing if keeping the shapes would
/// spread the splits far beyond those elements. Collective.
std::optional<std::vector<std::uint8_t>> choose_edges(const parallel::Communicator& comm, const Piece& piece,
                                                      const std::vector<bool>& is_chosen,
                                                      const Fineness& fineness) {
  const std::int64_t chosen = comm.sum(std::int64_t{std::ranges::count(is_chosen, true)});
  const std::int64_t affordable = 25 * chosen + 1000;
  EdgeMarks marks(comm, piece, fineness.bounds);
  for (std::size_t e = 0; e < is_chosen.size(); ++e) {
    if (is_chosen[e]) marks.request(e, Subdivision(piece.mesh.corners(e)).longest_edge());
  }
  std::vector<std::uint8_t> element_to_edges(is_chosen.size());
  while (marks.agree()) {
    std::int64_t splits = 0;
    for (std::size_t e = 0; e < is_chosen.size(); ++e) {
      const EdgeSet edges = marks.of(e);
      splits += std::popcount(edges);
      if (edges == element_to_edges[e]) continue;
      element_to_edges[e] = edges;
      marks.request(e, Subdivision(piece.mesh.corners(e)).completed(edges, fineness.least_shape));
    }
    if (comm.sum(splits) > affordable && fineness.least_shape > 0) return std::nullopt;
  }
  return element_to_edges;
}

}  // namespace

Piece refine(const parallel::Communicator& comm, const Piece& piece, Diagonal diagonal) {
  Piece fine = split(comm, piece, std::vector<std::uint8_t>(piece.element_ids.size(), all_edges), diagonal);
  for (std::size_t e = 0; e < fine.element_ids.size(); ++e)
    fine.element_ids[e] = 8 * fine.element_ids[e] + static_cast<int>(e % 8);
  return fine;
}

Fineness::Fineness(const parallel::Communicator& comm, const Mesh& mesh, std::vector<double> sizes)
    : material_to_size(std::move(sizes)), bounds(bounds_of_all(comm, mesh)) {
  constexpr double kept_share = 0.55;
  double worst = 1;
  for (std::size_t e = 0; e < mesh.elements.size(); ++e) worst = std::min(worst, shape(mesh.corners(e)));
  least_shape = kept_share * comm.min(worst);
}

double excess_of(const Mesh& mesh, std::size_t element, std::span<const double> material_to_size) {
  const double size = material_to_size[mesh.element_to_material[element]];
  return 6 * signed_volume(mesh.corners(element)) / (size * size * size);
}

Piece refine_to(const parallel::Communicator& comm, Piece piece, Fineness fineness,
                std::span<const int> material_weights) {
  constexpr double tolerated_imbalance = 1.3;
  for (;;) {
    const std::vector<bool> is_chosen = choose_elements(comm, piece.mesh, fineness);
    if (comm.sum(std::int64_t{std::ranges::count(is_chosen, true)}) == 0) return piece;
    const auto element_to_edges = choose_edges(comm, piece, is_chosen, fineness);
    if (!element_to_edges) {
      fineness.least_shape = fineness.least_shape > 1e-3 ? 0.7 * fineness.least_shape : 0;
      continue;
    }
    piece = split(comm, piece, *element_to_edges, Diagonal::best_shaped);
    number_children(comm, piece.element_ids);
    if (imbalance(comm, piece, material_weights) > tolerated_imbalance)
      piece = balance(comm, std::move(piece), material_weights);
  }
}

}  // namespace kaname::mesh
