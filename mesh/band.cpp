#include "mesh/band.hpp"

#include <algorithm>
#include <cstdlib>

#include "mesh/partition.hpp"
#include "mesh/topology.hpp"

namespace kaname::mesh {
namespace {

Adjacency connect_band(std::span<const BandElement> band) {
  std::vector<std::int64_t> ids;
  for (const BandElement& element : band) std::ranges::copy(element.vertex_ids, std::back_inserter(ids));
  std::ranges::sort(ids);
  ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
  Mesh mesh{.vertices = std::vector<Point>(ids.size())};
  for (const BandElement& element : band) {
    std::ranges::transform(element.vertex_ids, mesh.elements.emplace_back().begin(),
                           [&](std::int64_t id) { return std::ranges::lower_bound(ids, id) - ids.begin(); });
  }
  return connect(mesh);
}

/// The band's elements, and then two anchors that stand for all that lies beyond it on either side. Their
/// weights keep them apart, and make equal halves of the graph the wanted shares of the band.
Graph anchored_graph(std::span<const BandElement> band, std::int64_t lower_weight) {
  const Adjacency adjacency = connect_band(band);
  const auto count = static_cast<std::int32_t>(band.size());
  Graph graph;
  std::array<std::vector<std::int32_t>, 2> anchored, anchor_costs;
  std::int64_t total = 0;
  for (std::int32_t e = 0; e < count; ++e) {
    for (int face = 0; face < 4; ++face) {
      const auto [a, b, c] = face_to_corners[face];
      const std::array<std::int8_t, 4>& beyond = band[e].beyond;
      if (const std::int32_t other = adjacency.element_to_neighbours[e][face]; other != Adjacency::outside) {
        graph.neighbours.push_back(other);
        graph.costs.push_back(
            std::max(band[e].costs[face], band[other].costs[face_towards(adjacency, other, e)]));
      } else if (beyond[a] != BandElement::within && beyond[a] == beyond[b] && beyond[a] == beyond[c]) {
        graph.neighbours.push_back(count + beyond[a]);
        anchored[beyond[a]].push_back(e);
        anchor_costs[beyond[a]].push_back(graph.costs.emplace_back(band[e].costs[face]));
      }
    }
    graph.starts.push_back(static_cast<std::int32_t>(graph.neighbours.size()));
    total += graph.weights.emplace_back(band[e].weight);
  }
  for (const int side : {0, 1}) {
    std::ranges::copy(anchored[side], std::back_inserter(graph.neighbours));
    std::ranges::copy(anchor_costs[side], std::back_inserter(graph.costs));
    graph.starts.push_back(static_cast<std::int32_t>(graph.neighbours.size()));
    graph.weights.push_back(total / 2 + (side == 0 ? total - lower_weight : lower_weight));
  }
  return graph;
}

std::int64_t cost_of_cut(const Graph& graph, const std::vector<std::int8_t>& sides) {
  std::int64_t ends = 0;
  for (std::size_t point = 0; point < sides.size(); ++point) {
    for (std::int32_t k = graph.starts[point]; k < graph.starts[point + 1]; ++k)
      ends += sides[graph.neighbours[k]] != sides[point] ? graph.costs[k] : 0;
  }
  return ends / 2;
}

}  // namespace

std::vector<std::int8_t> redraw_cut(std::span<const BandElement> band, std::int64_t lower_weight,
                                    std::int64_t tolerance) {
  if (band.empty()) return {};
  const Graph graph = anchored_graph(band, lower_weight);
  std::vector<std::int8_t> by_plane(band.size());
  std::ranges::transform(band, by_plane.begin(), &BandElement::side);
  by_plane.insert(by_plane.end(), {0, 1});

  const std::vector<std::int32_t> halves = halve(graph);
  std::vector<std::int8_t> by_metis(halves.size());
  std::ranges::transform(halves, by_metis.begin(), [&](int half) { return half ^ halves[band.size()]; });
  std::int64_t miss = lower_weight;
  for (std::size_t e = 0; e < band.size(); ++e) miss -= by_metis[e] == 0 ? band[e].weight : 0;

  const bool is_better = by_metis.back() == 1 && std::abs(miss) <= tolerance &&
                         cost_of_cut(graph, by_metis) < cost_of_cut(graph, by_plane);
  const std::vector<std::int8_t>& best = is_better ? by_metis : by_plane;
  return {best.begin(), best.end() - 2};
}

}  // namespace kaname::mesh
