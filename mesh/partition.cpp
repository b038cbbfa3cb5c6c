#include "mesh/partition.hpp"

#include <metis.h>

#include <algorithm>
#include <numeric>

#include "core/error.hpp"

namespace kaname::mesh {
namespace {

/// With fewer elements a part, METIS runs out of vertices to bisect and says so on standard output.
constexpr std::int64_t min_elements_for_metis = 16;

std::vector<idx_t> weigh(const Mesh& mesh, std::span<const int> material_weights) {
  std::vector<idx_t> weights(mesh.elements.size(), 1);
  if (material_weights.empty()) return weights;
  std::ranges::transform(mesh.element_to_material, weights.begin(),
                         [&](std::int32_t material) { return material_weights[material]; });
  // METIS may add weights in 32 bits.
  const std::int64_t divisor = 1 + (std::accumulate(weights.begin(), weights.end(), std::int64_t{0}) >> 29);
  for (idx_t& weight : weights) weight = std::max<idx_t>(1, weight / divisor);
  return weights;
}

}  // namespace

std::vector<std::int32_t> partition(const Mesh& mesh, const Adjacency& adjacency, int parts,
                                    std::span<const int> material_weights) {
  auto elements = static_cast<idx_t>(mesh.elements.size());
  std::vector<idx_t> element_to_part(elements);
  if (parts == 1 || elements < min_elements_for_metis * parts) {
    for (std::int64_t element = 0; element < elements; ++element)
      element_to_part[element] = element * parts / elements;
    return {element_to_part.begin(), element_to_part.end()};
  }
  std::vector<idx_t> first{0}, neighbours;
  neighbours.reserve(4 * mesh.elements.size());
  for (const auto& around : adjacency.element_to_neighbours) {
    std::ranges::remove_copy(around, std::back_inserter(neighbours), Adjacency::outside);
    first.push_back(static_cast<idx_t>(neighbours.size()));
  }
  std::vector<idx_t> weights = weigh(mesh, material_weights);
  std::array<idx_t, METIS_NOPTIONS> options{};
  METIS_SetDefaultOptions(options.data());
  options[METIS_OPTION_UFACTOR] = 10;  // At most 1 % above the mean weight.
  idx_t constraints = 1, count = parts, cut = 0;
  const int status =
      METIS_PartGraphKway(&elements, &constraints, first.data(), neighbours.data(), weights.data(), nullptr,
                          nullptr, &count, nullptr, nullptr, options.data(), &cut, element_to_part.data());
  if (status == METIS_ERROR_MEMORY) throw std::bad_alloc();
  if (status != METIS_OK) {
    throw OutputError("METIS could not cut {} elements in {} parts (status {}). Try another number of ranks.",
                      elements, parts, status);
  }
  return {element_to_part.begin(), element_to_part.end()};
}

}  // namespace kaname::mesh
