#include "solver/fem/dof_map.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>

#include "mesh/curve.hpp"
#include "parallel/sharing.hpp"
#include "solver/fem/element.hpp"
#include "solver/fem/sweep.hpp"

namespace kaname::fem {
namespace {

/// For each key, the first place in the list that has it.
std::vector<int> first_alike(const std::vector<parallel::Key>& keys) {
  std::vector<int> order(keys.size()), first(keys.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](int i) { return keys[i]; });
  for (std::size_t k = 0; k < order.size(); ++k)
    first[order[k]] = k > 0 && keys[order[k - 1]] == keys[order[k]] ? first[order[k - 1]] : order[k];
  return first;
}

std::vector<bool> find_shared_vertices(const parallel::Communicator& comm, const Body& body) {
  std::vector<parallel::Key> keys(body.vertex_ids.size());
  for (int v = 0; v < keys.size(); ++v) keys[v] = body.node_key(v, v);
  const std::vector<int> first = first_alike(keys);
  std::vector<int> distinct;
  for (int v = 0; v < keys.size(); ++v) {
    if (first[v] != v) continue;
    keys[distinct.size()] = keys[v];
    distinct.push_back(v);
  }
  std::vector<bool> is_shared(keys.size());
  for (const auto& [rank, places] : parallel::find_shared(comm, std::span(keys).first(distinct.size()))) {
    for (const int place : places) is_shared[distinct[place]] = true;
  }
  for (std::size_t v = 0; v < is_shared.size(); ++v) is_shared[v] = is_shared[first[v]];
  return is_shared;
}

struct SlotPlace {
  bool interior;
  int material;
  std::uint64_t position;
  int element;
  int thread = 0;

  bool shares_batches_with(const SlotPlace& other) const {
    return interior == other.interior && material == other.material && thread == other.thread;
  }
};

/// Gives each thread a compact piece of each material, as materials differ in cost, and puts its pieces
/// together. Nodes follow the slots, so a thread then has the same nodes in sweeps and in vector loops.
void group_by_thread(std::vector<SlotPlace>& places, int threads) {
  constexpr std::ptrdiff_t least_piece = 16 * batch_size;
  std::ptrdiff_t next = 0;
  for (auto first = places.begin(); first != places.end();) {
    const std::ptrdiff_t count =
        std::find_if(first, places.end(),
                     [&](const SlotPlace& p) { return !p.shares_batches_with(*first); }) -
        first;
    const auto pieces = std::clamp<std::ptrdiff_t>(count / least_piece, 1, threads);
    const std::ptrdiff_t start = pieces == threads ? 0 : std::exchange(next, next + pieces);
    for (std::ptrdiff_t i = 0; i < count; ++i, ++first)
      first->thread = static_cast<int>((start + i * pieces / count) % threads);
  }
  std::ranges::stable_sort(places, {}, [](const SlotPlace& p) { return std::pair(p.interior, p.thread); });
}

void fill_slots(const mesh::Mesh& mesh, const std::vector<bool>& vertex_is_shared, int threads,
                DofMap& dof_map) {
  const mesh::Curve curve(mesh.vertices);
  std::vector<SlotPlace> places;
  places.reserve(mesh.elements.size());
  for (int e = 0; e < mesh.elements.size(); ++e) {
    const auto c = mesh.corners(e);
    const bool interior = std::ranges::none_of(mesh.elements[e], [&](int v) { return vertex_is_shared[v]; });
    places.push_back(
        {interior, mesh.element_to_material[e], curve.position(0.25 * (c[0] + c[1] + c[2] + c[3])), e});
  }
  std::ranges::sort(
      places, {}, [](const SlotPlace& p) { return std::tie(p.interior, p.material, p.position, p.element); });
  if (threads > 1) group_by_thread(places, threads);
  // Neighbours go to one lane of successive batches: in one batch, their sums would wait for each other.
  constexpr int run = 8;
  for (auto first = places.begin(); first != places.end();) {
    const auto limit = first + std::min<std::ptrdiff_t>(run * batch_size, places.end() - first);
    const auto last =
        std::find_if(first, limit, [&](const SlotPlace& p) { return !p.shares_batches_with(*first); });
    for (int start = 0; start < run; ++start) {
      for (int i = start; i < last - first; i += run) dof_map.slot_to_element.push_back(first[i].element);
    }
    const int spare = ~dof_map.slot_to_element.back();
    while (dof_map.slot_to_element.size() % batch_size != 0) dof_map.slot_to_element.push_back(spare);
    if (!first->interior) dof_map.interface_slots = static_cast<int>(dof_map.slot_to_element.size());
    first = last;
  }
}

/// Numbers nodes as the slots first reach them.
void number_nodes(const mesh::Mesh& mesh, DofMap& dof_map) {
  // The nodes whose lower vertex is v make a linked list that starts at first[v].
  std::vector<int> first(mesh.vertices.size(), -1);
  std::vector<int> next;
  const auto node_between = [&](int a, int b) {
    if (a > b) std::swap(a, b);
    for (int node = first[a]; node >= 0; node = next[node]) {
      if (dof_map.node_to_vertices[node][1] == b) return node;
    }
    next.push_back(std::exchange(first[a], dof_map.nodes()));
    dof_map.node_to_vertices.push_back({a, b});
    return first[a];
  };
  dof_map.element_to_nodes.resize(mesh.elements.size() * dof_map.nodes_each);
  for (const int e : dof_map.slot_to_element) {
    if (e < 0) continue;
    const mesh::Tetrahedron& t = mesh.elements[e];
    for (int n = 0; n < dof_map.nodes_each; ++n) {
      const auto [a, b] = n < 4 ? std::array{n, n} : mesh::edge_to_corners[n - 4];
      dof_map.element_to_nodes[std::size_t{1} * e * dof_map.nodes_each + n] = node_between(t[a], t[b]);
    }
  }
}

void join_tied_nodes(const Body& body, DofMap& dof_map) {
  std::vector<parallel::Key> keys;
  keys.reserve(dof_map.nodes());
  for (const auto& [a, b] : dof_map.node_to_vertices) keys.push_back(body.node_key(a, b));
  std::vector<int> old_to_new = first_alike(keys);
  int count = 0;
  for (int node = 0; node < old_to_new.size(); ++node) {
    if (old_to_new[node] == node) dof_map.node_to_vertices[count] = dof_map.node_to_vertices[node];
    old_to_new[node] = old_to_new[node] == node ? count++ : old_to_new[old_to_new[node]];
  }
  dof_map.node_to_vertices.resize(count);
  for (int& node : dof_map.element_to_nodes) node = old_to_new[node];
}

void find_shared_nodes(const parallel::Communicator& comm, const Body& body,
                       const std::vector<bool>& vertex_is_shared, DofMap& dof_map) {
  std::vector<int> candidates;
  std::vector<parallel::Key> keys;
  for (int node = 0; node < dof_map.nodes(); ++node) {
    const auto [a, b] = dof_map.node_to_vertices[node];
    if (!vertex_is_shared[a] || !vertex_is_shared[b]) continue;
    candidates.push_back(node);
    keys.push_back(body.node_key(a, b));
  }
  dof_map.shared = parallel::find_shared(comm, keys);
  for (auto& [rank, nodes] : dof_map.shared) {
    for (int& node : nodes) node = candidates[node];
  }
}

void put_owned_first(int my_rank, DofMap& dof_map) {
  std::vector<bool> foreign(dof_map.nodes());
  for (const auto& [rank, nodes] : dof_map.shared) {
    for (const int node : nodes) foreign[node] = foreign[node] || rank < my_rank;
  }
  dof_map.owned = static_cast<int>(std::count(foreign.begin(), foreign.end(), false));
  std::vector<int> old_to_new(dof_map.nodes());
  std::vector<std::array<int, 2>> node_to_vertices(dof_map.nodes());
  int next[2] = {0, dof_map.owned};
  for (int node = 0; node < dof_map.nodes(); ++node) {
    old_to_new[node] = next[foreign[node] ? 1 : 0]++;
    node_to_vertices[old_to_new[node]] = dof_map.node_to_vertices[node];
  }
  dof_map.node_to_vertices = std::move(node_to_vertices);
  for (int& node : dof_map.element_to_nodes) node = old_to_new[node];
  for (auto& [rank, nodes] : dof_map.shared) {
    for (int& node : nodes) node = old_to_new[node];
  }
}

}  // namespace

DofMap::DofMap(const parallel::Communicator& comm, const Body& body, Order order, int threads)
    : nodes_each(order == Order::linear ? 4 : 10), vertex_to_node(body.mesh.vertices.size(), -1) {
  const std::vector<bool> vertex_is_shared = find_shared_vertices(comm, body);
  fill_slots(body.mesh, vertex_is_shared, threads, *this);
  number_nodes(body.mesh, *this);
  if (!body.vertex_images.empty()) join_tied_nodes(body, *this);
  find_shared_nodes(comm, body, vertex_is_shared, *this);
  put_owned_first(comm.rank(), *this);
  for (std::size_t e = 0; e < body.mesh.elements.size(); ++e) {
    for (int k = 0; k < 4; ++k) vertex_to_node[body.mesh.elements[e][k]] = nodes_of(e)[k];
  }
}

DofMap::DofMap(const parallel::Communicator& comm, const Body& body, DofMap other)
    : DofMap(std::move(other)) {
  slot_to_element.clear();
  fill_slots(body.mesh, find_shared_vertices(comm, body), parallel::host_threads(), *this);
}

std::vector<int> DofMap::face_nodes(int element, const std::array<std::int32_t, 3>& corners) const {
  const std::span<const int> all = nodes_of(element);
  std::vector<int> face{all[corners[0]], all[corners[1]], all[corners[2]]};
  for (int i = 0; nodes_each == 10 && i < 3; ++i) {
    face.push_back(all[edge_node(corners[(i + 1) % 3], corners[(i + 2) % 3])]);
  }
  return face;
}

}  // namespace kaname::fem
