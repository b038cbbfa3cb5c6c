#include "mesh/forecast.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "mesh/curve.hpp"
#include "mesh/enlarge.hpp"
#include "mesh/geometry.hpp"

namespace kaname::mesh {
namespace {

/// In the midst of a mesh, where a vertex has 5.6 elements.
constexpr double nodes_per_element = 1.36;

/// Clumps of elements, evenly along a curve through the mesh, that have about `share` of the weight.
Piece take_sample(const Mesh& mesh, const std::vector<double>& weights, double share) {
  constexpr int clumps = 64;
  const Curve curve(mesh.vertices);
  std::vector<std::pair<std::uint64_t, std::int32_t>> order(mesh.elements.size());
  for (std::int32_t e = 0; e < order.size(); ++e) order[e] = {curve.position(centre(mesh.corners(e))), e};
  std::ranges::sort(order);
  const double period = std::reduce(weights.begin(), weights.end()) / clumps;
  Lots lots;
  std::vector<Lots::Vertex>& vertices = lots.vertices[0];
  double passed = 0;
  for (const auto& [place, e] : order) {
    if (std::fmod(passed, period) < share * period) {
      const auto first = static_cast<std::int32_t>(vertices.size());
      lots.elements[0].push_back({e, {first, first + 1, first + 2, first + 3}, mesh.element_to_material[e]});
      for (const std::int32_t vertex : mesh.elements[e]) vertices.push_back({vertex, mesh.vertices[vertex]});
    }
    passed += weights[e];
  }
  return join(std::move(lots), mesh.material_names);
}

std::vector<double> sum_by_material(const parallel::Communicator& comm, const Mesh& mesh,
                                    const std::vector<double>& values) {
  std::vector<double> sums(mesh.material_names.size());
  for (std::size_t e = 0; e < values.size(); ++e) sums[mesh.element_to_material[e]] += values[e];
  comm.sum(sums);
  return sums;
}

/// The least count of each material, times what a sample has over its own.
std::vector<double> expected_counts(const parallel::Communicator& comm, const Mesh& mesh, int times,
                                    Fineness fineness) {
  constexpr double sampled = 400'000, most_of_one = 1000;
  std::vector<double> weights = least_counts(mesh, times, fineness.material_to_size);
  std::vector<double> counts = sum_by_material(comm, mesh, weights);
  // Twice the sizes give the same surplus in an eighth of the elements.
  for (double most = comm.max(weights.empty() ? 0 : std::ranges::max(weights)); most > most_of_one;
       most /= 8) {
    times = std::max(times - 1, 0);
    for (double& size : fineness.material_to_size) size *= 2;
  }
  weights = least_counts(mesh, times, fineness.material_to_size);
  Piece sample = take_sample(mesh, weights, sampled / comm.sum(std::reduce(weights.begin(), weights.end())));
  const std::vector<double> least =
      sum_by_material(comm, sample.mesh, least_counts(sample.mesh, times, fineness.material_to_size));
  const parallel::Communicator alone = parallel::Communicator::self();
  for (int k = 0; k < times; ++k) sample = refine(alone, sample);
  sample = refine_to(alone, std::move(sample), fineness);
  const std::vector<double> made =
      sum_by_material(comm, sample.mesh, std::vector<double>(sample.element_ids.size(), 1));
  const double usual = std::reduce(made.begin(), made.end()) / std::reduce(least.begin(), least.end());
  for (std::size_t m = 0; m < counts.size(); ++m) counts[m] *= least[m] > 0 ? made[m] / least[m] : usual;
  return counts;
}

}  // namespace

std::vector<double> least_counts(const Mesh& mesh, int times, const std::vector<double>& material_to_size) {
  std::vector<double> counts(mesh.elements.size(), std::pow(8.0, times));
  for (std::size_t e = 0; e < counts.size() && !material_to_size.empty(); ++e)
    counts[e] = std::max(counts[e], excess_of(mesh, e, material_to_size));
  return counts;
}

void forecast_refinement(const parallel::Communicator& comm, const Mesh& mesh, int times,
                         const std::vector<double>& material_to_size, Quality& quality) {
  const double faces = outer_faces(quality);
  const auto coarse = static_cast<double>(quality.elements());
  const std::vector<double> counts = material_to_size.empty()
                                         ? std::vector<double>()
                                         : expected_counts(comm, mesh, times, {comm, mesh, material_to_size});
  for (std::size_t m = 0; m < quality.materials.size(); ++m) {
    MaterialShare& share = quality.materials[m];
    if (share.elements == 0) continue;
    const double count = counts.empty() ? std::pow(8.0, times) * share.elements : counts[m];
    check_share(count, max_ranks, "the refined mesh");
    share.max_size =
        std::min(std::ldexp(share.max_size, -times), counts.empty() ? HUGE_VAL : material_to_size[m]);
    share.mean_size = std::min(share.mean_size * std::cbrt(share.elements / count), share.max_size);
    share.elements = std::llround(count);
  }
  const double growth = static_cast<double>(quality.elements()) / coarse;
  quality.nodes +=
      std::llround(nodes_per_element * coarse * (growth - 1) + faces * (std::pow(growth, 2.0 / 3) - 1));
  quality.poor_elements = std::llround(growth * quality.poor_elements);
}

double outer_faces(const Quality& quality) {
  return std::max(0.0, quality.nodes - nodes_per_element * quality.elements());
}

}  // namespace kaname::mesh
