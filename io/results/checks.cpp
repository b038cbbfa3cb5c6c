#include "io/results/checks.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "solver/materials/springs.hpp"

namespace kaname::results {
namespace {

constexpr double max_imbalance = 0.01;

}  // namespace

Check check_strain(const parallel::Communicator& comm, const dynamics::Problem& problem,
                   std::span<const float> strains) {
  const mesh::Mesh& mesh = problem.part.mesh;
  std::vector<double> limits(problem.materials.size());
  std::ranges::transform(problem.materials, limits.begin(), materials::trusted_strain);
  std::vector<double> peaks(limits.size());
  std::vector<double> volumes(limits.size());
  for (std::size_t e = 0; e < mesh.elements.size(); ++e) {
    const int m = mesh.element_to_material[e];
    peaks[m] = std::max<double>(peaks[m], strains[e]);
    if (strains[e] > limits[m]) volumes[m] += mesh::signed_volume(mesh.corners(e));
  }
  comm.max(peaks);
  comm.sum(volumes);

  Check check{"strain", {{"peak", std::ranges::max(peaks)}}, "materials"};
  std::size_t worst = 0;
  double past_limit = 0;
  for (std::size_t m = 0; m < peaks.size(); ++m) {
    if (!problem.materials[m].yields() || peaks[m] == 0) continue;
    check.list.push_back({{{"name", problem.materials[m].name}},
                          {{"peak", peaks[m]}, {"limit", limits[m]}, {"volume_past_limit", volumes[m]}}});
    if (peaks[m] / limits[m] > peaks[worst] / limits[worst]) worst = m;
    past_limit += volumes[m];
  }
  if (past_limit == 0) return check;
  check.warning = fmt::format(
      "shear strain reached {:.3g} % in '{}', whose model holds up to {:.3g} %, and {:.3g} m3 of soil went "
      "past its model's range. Give curves that reach further, or check the motion's scale and units.",
      100 * peaks[worst], problem.materials[worst].name, 100 * limits[worst], past_limit);
  return check;
}

Check check_energy(const observers::Energies& last, double relative_imbalance) {
  Check check{"energy",
              {{"input", last.input},
               {"kinetic", last.kinetic},
               {"strain", last.strain},
               {"dissipated", last.dissipated},
               {"absorbed", last.absorbed},
               {"numerical", last.numerical},
               {"imbalance", last.imbalance()},
               {"relative_imbalance", relative_imbalance}}};
  if (relative_imbalance <= max_imbalance) return check;
  check.warning = fmt::format(
      "the energy balance is out by {:.3g} % of the model's energy, so the steps are not solved well enough. "
      "Lower solver.tolerance.",
      100 * relative_imbalance);
  return check;
}

}  // namespace kaname::results
