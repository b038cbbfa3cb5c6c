#include "solver/fem/places.hpp"

namespace kaname::fem {

Places::Places(const Body& body, const Level& level) : body_(body), level_(level) {
  if (level.comm().max(body.vertex_images.empty() ? 0 : 1) == 0) return;
  const DofMap& untied = untied_.emplace(level.comm(), Body{body.mesh, body.vertex_ids}, Order::quadratic);
  place_to_node_.resize(untied.nodes());
  for (std::size_t i = 0; i < untied.element_to_nodes.size(); ++i)
    place_to_node_[untied.element_to_nodes[i]] = level.dof_map().element_to_nodes[i];
}

std::vector<int> Places::owned_nodes() const {
  std::vector<int> nodes(dof_map().owned);
  for (int place = 0; place < nodes.size(); ++place) nodes[place] = node_at(place);
  return nodes;
}

parallel::Key Places::key(int place) const {
  const auto [a, b] = dof_map().node_to_vertices[place];
  const auto [low, high] = std::minmax(body_.vertex_ids[a], body_.vertex_ids[b]);
  return {low, high};
}

bool Places::is_first(int place) const {
  const auto [a, b] = dof_map().node_to_vertices[place];
  return body_.node_key(a, b) == key(place);
}

std::vector<double> sum_at_nodes(const parallel::Communicator& comm, const DofMap& dof_map,
                                 const std::vector<double>& values) {
  std::vector<Point> items(values.size());
  for (std::size_t node = 0; node < values.size(); ++node) items[node][0] = values[node];
  const precision::Sums<double> sums("node values", dof_map.nodes());
  sums.upload(items);
  parallel::Halo(comm, dof_map.shared).sum(sums);
  std::vector<double> totals;
  for (const Point& item : sums.download()) totals.push_back(item[0]);
  return totals;
}

std::vector<bool> chosen_anywhere(const Level& level, std::vector<bool> vertex_is_chosen) {
  const std::vector<int>& vertex_to_node = level.dof_map().vertex_to_node;
  std::vector<double> votes(level.nodes());
  for (std::size_t v = 0; v < vertex_is_chosen.size(); ++v)
    votes[vertex_to_node[v]] += vertex_is_chosen[v] ? 1 : 0;
  votes = sum_at_nodes(level.comm(), level.dof_map(), votes);
  for (std::size_t v = 0; v < vertex_is_chosen.size(); ++v)
    vertex_is_chosen[v] = votes[vertex_to_node[v]] > 0;
  return vertex_is_chosen;
}

}  // namespace kaname::fem
