#include "mesh/partition.hpp"

#include <metis.h>

#include <algorithm>
#include <csignal>
#include <numeric>

#include "core/error.hpp"

namespace kaname::mesh {
namespace {

/// With fewer elements a part, METIS runs out of vertices to bisect and says so on standard output.
constexpr std::int64_t min_elements_for_metis = 16;

/// The best of some attempts. `excess` is in thousandths of the mean weight.
std::vector<std::int32_t> run_metis(const Graph& graph, idx_t parts, idx_t excess, idx_t attempts) {
  // METIS may add weights and costs in 32 bits.
  const std::int64_t divisor = 1 + (std::reduce(graph.weights.begin(), graph.weights.end()) >> 29);
  std::vector<idx_t> weights(graph.weights.size());
  std::ranges::transform(graph.weights, weights.begin(),
                         [&](std::int64_t weight) { return std::max<std::int64_t>(1, weight / divisor); });
  std::vector<idx_t> costs(graph.costs.begin(), graph.costs.end());
  for (idx_t& cost : costs) cost = std::min<std::int64_t>(cost, INT32_MAX / costs.size());
  std::vector<idx_t> starts(graph.starts.begin(), graph.starts.end());
  std::vector<idx_t> neighbours(graph.neighbours.begin(), graph.neighbours.end());
  std::array<idx_t, METIS_NOPTIONS> options{};
  METIS_SetDefaultOptions(options.data());
  options[METIS_OPTION_UFACTOR] = excess;
  options[METIS_OPTION_NCUTS] = attempts;
  idx_t points = static_cast<idx_t>(weights.size()), constraints = 1, cut = 0;
  std::vector<idx_t> point_to_part(points);
  const auto cut_graph = [&] {
    return METIS_PartGraphKway(&points, &constraints, starts.data(), neighbours.data(), weights.data(),
                               nullptr, costs.data(), &parts, nullptr, nullptr, options.data(), &cut,
                               point_to_part.data());
  };
  int status = cut_graph();
  // METIS raises and traps SIGTERM for its own errors. Those come again, but a signal from outside does not.
  if (status == METIS_ERROR) {
    status = cut_graph();
    if (status == METIS_OK) std::raise(SIGTERM);
  }
  if (status == METIS_ERROR_MEMORY) throw std::bad_alloc();
  if (status != METIS_OK) {
    throw OutputError("METIS could not cut {} elements in {} parts (status {}). Try another number of ranks.",
                      points, parts, status);
  }
  return {point_to_part.begin(), point_to_part.end()};
}

}  // namespace

std::array<std::int16_t, 4> cut_costs(const std::array<Point, 4>& corners) {
  constexpr double of_a_fair_shape = 20;
  const double volume = signed_volume(corners);
  std::array<std::int16_t, 4> costs{};
  for (int face = 0; face < 4; ++face) {
    const auto [a, b, c] = face_to_corners[face];
    const double area = norm(cross(corners[b] - corners[a], corners[c] - corners[a])) / 2;
    const double cost = area * area * area / (of_a_fair_shape * volume * volume);
    costs[face] = static_cast<std::int16_t>(std::fmax(1, std::fmin(cost, 1000)));
  }
  return costs;
}

std::vector<int> element_weights(const Mesh& mesh, std::span<const int> material_weights) {
  const int least = material_weights.empty() ? 1 : std::ranges::min(material_weights);
  std::vector<int> weights(mesh.elements.size());
  std::ranges::transform(mesh.element_to_material, weights.begin(), [&](std::size_t material) {
    return material < material_weights.size() ? material_weights[material] : least;
  });
  return weights;
}

std::vector<std::int32_t> partition(const Mesh& mesh, const Adjacency& adjacency, int parts,
                                    std::span<const int> material_weights) {
  const std::int64_t elements = std::ssize(mesh.elements);
  if (parts == 1 || elements < min_elements_for_metis * parts) {
    std::vector<std::int32_t> element_to_part(elements);
    for (std::int64_t element = 0; element < elements; ++element)
      element_to_part[element] = element * parts / elements;
    return element_to_part;
  }
  Graph graph;
  std::ranges::copy(element_weights(mesh, material_weights), std::back_inserter(graph.weights));
  graph.neighbours.reserve(4 * mesh.elements.size());
  std::vector<std::array<std::int16_t, 4>> costs(elements);
  for (std::int32_t element = 0; element < elements; ++element)
    costs[element] = cut_costs(mesh.corners(element));
  for (std::int32_t element = 0; element < elements; ++element) {
    for (int face = 0; face < 4; ++face) {
      const std::int32_t other = adjacency.element_to_neighbours[element][face];
      if (other == Adjacency::outside) continue;
      graph.neighbours.push_back(other);
      graph.costs.push_back(
          std::max(costs[element][face], costs[other][face_towards(adjacency, other, element)]));
    }
    graph.starts.push_back(static_cast<std::int32_t>(graph.neighbours.size()));
  }
  return run_metis(graph, parts, 10, 1);
}

std::vector<std::int32_t> halve(const Graph& graph) { return run_metis(graph, 2, 1, 4); }

}  // namespace kaname::mesh
