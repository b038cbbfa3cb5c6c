#include "solver/multigrid/region.hpp"

#include <algorithm>
#include <functional>
#include <numeric>
#include <unordered_map>

#include "mesh/curve.hpp"
#include "mesh/geometry.hpp"

namespace kaname::multigrid {
namespace {

struct TravellingElement {
  std::array<std::int64_t, 4> ids;
  std::array<mesh::Images, 4> images;
  std::array<Point, 4> corners;
  std::array<fem::Axes, 4> held;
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
void unpack(const parallel::PerRank<TravellingElement>& elements, parallel::PerRank<fem::Dashpot> dashpots,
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
        region.vertex_images.push_back(element.images[k]);
        region.mesh.vertices.push_back(element.corners[k]);
        region.vertex_to_held.push_back(element.held[k]);
      }
    }
  }
}

using Nodes = std::vector<parallel::Redistributor::Node>;

/// The nodes of this rank's stretch of the region's line of elements, once for each element that has them,
/// and named by their place in that line. Collective.
Nodes nodes_in_line(const fem::Level& level, const std::vector<int>& elements) {
  const fem::DofMap& dof_map = level.dof_map();
  std::int64_t id = level.comm().offset(std::ssize(elements)) * dof_map.nodes_each;
  Nodes nodes;
  for (const int e : elements) {
    for (const int node : dof_map.nodes_of(e)) nodes.push_back({id++, node});
  }
  return nodes;
}

/// On the region's own partition, whose elements are in the line's order.
Nodes nodes_in_line(const fem::Level& region) {
  std::vector<int> elements(region.element_count());
  std::iota(elements.begin(), elements.end(), 0);
  return nodes_in_line(region, elements);
}

/// Each wanted node under just one of its names.
Nodes each_once(Nodes nodes, const fem::DofMap& dof_map,
                const std::function<bool(int vertex)>& wants_nodes_at) {
  std::vector<bool> seen(dof_map.nodes());
  std::erase_if(nodes, [&](const parallel::Redistributor::Node& node) {
    const bool again = seen[node.index];
    seen[node.index] = true;
    return again || std::ranges::none_of(dof_map.node_to_vertices[node.index], wants_nodes_at);
  });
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

  parallel::PerRank<TravellingElement> elements;
  std::unordered_map<int, std::pair<int, int>> element_to_address;
  for (const int e : mine) {
    const auto rank = static_cast<int>(place++ * comm.size() / total);
    element_to_address[e] = {rank, elements[rank].size()};
    TravellingElement element{.corners = body.mesh.corners(e), .material = body.mesh.element_to_material[e]};
    for (int k = 0; k < 4; ++k) {
      const int v = body.mesh.elements[e][k];
      element.ids[k] = body.vertex_ids[v];
      element.images[k] = body.vertex_images.empty() ? mesh::no_images : body.vertex_images[v];
      element.held[k] = vertex_is_chosen[v] ? body.vertex_to_held[v] : fem::all_axes;
    }
    elements[rank].push_back(element);
  }
  parallel::PerRank<fem::Dashpot> dashpots;
  for (const fem::Dashpot& dashpot : body.dashpots) {
    if (!element_to_address.contains(dashpot.element)) continue;
    const auto [rank, position] = element_to_address[dashpot.element];
    dashpots[rank].push_back({position, dashpot.corners, dashpot.viscosity, dashpot.mass});
  }

  fem::Body region{.moduli = body.moduli, .rule = body.rule};
  elements = comm.exchange(elements);
  unpack(elements, comm.exchange(dashpots), region);
  if (std::ranges::count(region.vertex_images, mesh::no_images) == std::ssize(region.vertex_images))
    region.vertex_images.clear();
  return region;
}

RegionLevel::RegionLevel(const fem::Body& body, const fem::Level& whole,
                         const std::vector<bool>& vertex_is_chosen, const fem::Body& region)
    : RegionLevel(body, whole, vertex_is_chosen, region,
                  nodes_in_line(whole, touching_elements_along_curve(body.mesh, vertex_is_chosen))) {}

RegionLevel::RegionLevel(const fem::Body& body, const fem::Level& whole,
                         const std::vector<bool>& vertex_is_chosen, const fem::Body& region,
                         const Nodes& outside)
    : level(whole.comm(), region,
            whole.dof_map().nodes_each == 4 ? fem::Order::linear : fem::Order::quadratic),
      from_whole(whole.comm(), outside,
                 each_once(nodes_in_line(level), level.dof_map(), [](int) { return true; })),
      to_whole(whole.comm(), nodes_in_line(level), each_once(outside, whole.dof_map(), [&](int v) {
                 return vertex_is_chosen[v] && body.vertex_to_held[v] != fem::all_axes;
               })) {}

}  // namespace kaname::multigrid
