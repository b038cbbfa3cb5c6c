#include "solver/linear/region.hpp"

#include <algorithm>
#include <unordered_map>

#include "mesh/curve.hpp"
#include "mesh/geometry.hpp"

namespace kaname::linear {
namespace {

struct TravellingElement {
  std::array<std::int64_t, 4> ids;
  std::array<Point, 4> corners;
  std::array<bool, 4> is_fixed;
  std::int32_t material;
};

std::vector<int> touching_elements_along_curve(const mesh::Mesh& mesh, const std::vector<bool>& is_chosen) {
  const mesh::Curve curve(mesh.vertices);
  std::vector<std::pair<std::uint64_t, int>> places;
  for (int e = 0; e < mesh.elements.size(); ++e) {
    if (std::ranges::any_of(mesh.elements[e], [&](int v) -> bool { return is_chosen[v]; }))
      places.emplace_back(curve.position(mesh::centre(mesh.corners(e))), e);
  }
  std::ranges::sort(places);
  std::vector<int> elements(places.size());
  std::ranges::transform(places, elements.begin(), [](const auto& place) { return place.second; });
  return elements;
}

/// A dashpot's element counts from the first that its rank sent.
void unpack(const parallel::Mail<TravellingElement>& elements, parallel::Mail<fem::Dashpot> dashpots,
            fem::Body& region) {
  std::unordered_map<std::int64_t, int> id_to_vertex;
  for (const auto& [rank, list] : elements) {
    for (fem::Dashpot dashpot : dashpots[rank]) {
      dashpot.element += static_cast<int>(region.mesh.elements.size());
      region.dashpots.push_back(dashpot);
    }
    for (const TravellingElement& element : list) {
      mesh::Tetrahedron& vertices = region.mesh.elements.emplace_back();
      region.mesh.element_to_material.push_back(element.material);
      for (int k = 0; k < 4; ++k) {
        const auto [entry, is_new] = id_to_vertex.try_emplace(element.ids[k], region.vertex_ids.size());
        vertices[k] = entry->second;
        if (!is_new) continue;
        region.vertex_ids.push_back(element.ids[k]);
        region.mesh.vertices.push_back(element.corners[k]);
        region.vertex_is_fixed.push_back(element.is_fixed[k]);
      }
    }
  }
}

/// The nodes below `end` whose vertex is free and, unless that list is empty, chosen.
std::vector<parallel::Relay::Node> free_nodes(const fem::Body& body, const fem::Grid& grid, int end,
                                              const std::vector<bool>& is_chosen = {}) {
  std::vector<parallel::Relay::Node> nodes;
  for (int node = 0; node < end; ++node) {
    const int v = grid.node_to_vertices[node][0];
    if (!body.vertex_is_fixed[v] && (is_chosen.empty() || is_chosen[v]))
      nodes.push_back({body.vertex_ids[v], node});
  }
  return nodes;
}

}  // namespace

// The region's elements stand in one line, rank after rank and along a space-filling curve within each.
// Equal stretches of that line are compact, and a prefix sum finds them on any number of ranks.
fem::Body share_out_region(const parallel::Communicator& comm, const fem::Body& body,
                           const std::vector<bool>& vertex_is_chosen) {
  const std::vector<int> mine = touching_elements_along_curve(body.mesh, vertex_is_chosen);
  const std::int64_t total = comm.sum(std::int64_t{std::ssize(mine)});
  std::int64_t place = comm.offset(std::ssize(mine));

  parallel::Mail<TravellingElement> elements;
  std::unordered_map<int, std::pair<int, int>> element_to_address;
  for (const int e : mine) {
    const auto rank = static_cast<int>(place++ * comm.size() / total);
    element_to_address[e] = {rank, elements[rank].size()};
    TravellingElement element{.corners = body.mesh.corners(e), .material = body.mesh.element_to_material[e]};
    for (int k = 0; k < 4; ++k) {
      const int v = body.mesh.elements[e][k];
      element.ids[k] = body.vertex_ids[v];
      element.is_fixed[k] = body.vertex_is_fixed[v] || !vertex_is_chosen[v];
    }
    elements[rank].push_back(element);
  }
  parallel::Mail<fem::Dashpot> dashpots;
  for (const fem::Dashpot& dashpot : body.dashpots) {
    if (!element_to_address.contains(dashpot.element)) continue;
    const auto [rank, position] = element_to_address[dashpot.element];
    dashpots[rank].push_back({position, dashpot.corners, dashpot.viscosity});
  }

  fem::Body region{.moduli = body.moduli, .step = body.step};
  elements = comm.exchange(elements);
  unpack(elements, comm.exchange(dashpots), region);
  return region;
}

RegionLevel::RegionLevel(const fem::Body& body, const fem::Level& coarse,
                         const std::vector<bool>& vertex_is_chosen, const fem::Body& region)
    : level(coarse.comm(), region, fem::Order::linear),
      from_coarse(coarse.comm(), free_nodes(body, coarse.grid(), coarse.grid().owned, vertex_is_chosen),
                  free_nodes(region, level.grid(), level.nodes())),
      to_coarse(coarse.comm(), free_nodes(region, level.grid(), level.grid().owned),
                free_nodes(body, coarse.grid(), coarse.nodes(), vertex_is_chosen)) {}

}  // namespace kaname::linear
