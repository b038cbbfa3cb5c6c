#include "io/cases/resolution.hpp"

#include <algorithm>

#include "io/cases/case.hpp"

namespace kaname::cases {

std::vector<double> mean_heights(const parallel::Communicator& comm, const dynamics::Problem& problem) {
  const auto soil_of = [&](int m) {
    return problem.materials[m].band_of < 0 ? m : problem.materials[m].band_of;
  };
  const mesh::Mesh& mesh = problem.part.mesh;
  std::vector<double> sums(problem.materials.size()), counts(sums.size());
  for (std::size_t element = 0; element < mesh.elements.size(); ++element) {
    const int soil = soil_of(mesh.element_to_material[element]);
    const auto [low, high] =
        std::ranges::minmax(mesh.corners(element), {}, [](const Point& p) { return p[2]; });
    sums[soil] += high[2] - low[2];
    ++counts[soil];
  }
  comm.sum(sums);
  comm.sum(counts);
  std::vector<double> heights(sums.size());
  for (int m = 0; m < std::ssize(heights); ++m)
    heights[m] = sums[soil_of(m)] / std::max(counts[soil_of(m)], 1.0);
  return heights;
}

double resolved_frequency(const fem::Material& material, double size, double mean_height) {
  // Waves mostly rise, so tall cells count by their height.
  return material.vs / (elements_per_wavelength * std::max(size, mean_height));
}

}  // namespace kaname::cases
