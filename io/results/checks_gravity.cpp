#include <fmt/format.h>

#include <algorithm>

#include "io/cases/building_materials.hpp"
#include "io/results/checks.hpp"
#include "io/results/description.hpp"
#include "mesh/geometry.hpp"
#include "solver/materials/springs.hpp"

namespace kaname::results {
namespace {

struct Pull {
  double stress = 0;
  Point at{};
};

/// The greatest vertical effective tension that gravity leaves in ground below the water table. Collective.
Pull greatest_pull(const parallel::Communicator& comm, const dynamics::Problem& problem) {
  const dynamics::Gravity& gravity = *problem.gravity;
  const mesh::Mesh& mesh = problem.part.mesh;
  Pull worst;
  for (std::size_t e = 0; e < mesh.elements.size(); ++e) {
    const dynamics::Geostatic& ground = gravity.elements[e];
    if (dynamics::Geostatic::at(dynamics::Geostatic::centre, ground.head) <= 0) continue;
    double stress = 0;
    for (std::size_t v = 0; v < 4; ++v)
      stress += (gravity.settled.stresses[24 * e + 6 * v + 2] + ground.pore[v]) / 4;
    if (stress > worst.stress) worst = {stress, problem.part.origin + mesh::centre(mesh.corners(e))};
  }
  comm.broadcast(worst, comm.rank_of_max(worst.stress));
  return worst;
}

}  // namespace

std::vector<std::string> structure_names(const parallel::Communicator& comm, const cases::Case& input,
                                         const dynamics::Problem& problem) {
  std::vector<std::string> names;
  int last = -1;
  for (const materials::Material& band : materials_in_use(comm, input, problem)) {
    if (std::exchange(last, band.band_of) != band.band_of && problem.gravity->material_is_structure[last])
      names.push_back(input.materials[last].name);
  }
  if (std::ranges::count(problem.materials, cases::foundations_name, &materials::Material::name) > 0)
    names.emplace_back("the map's buildings");
  return names;
}

Check check_gravity(const parallel::Communicator& comm, const cases::Case& input,
                    const dynamics::Problem& problem) {
  const dynamics::Settled& settled = problem.gravity->settled;
  constexpr double most_pull = 1e4;
  const Pull pull = greatest_pull(comm, problem);
  Check check{"gravity",
              {{"weight", settled.weight},
               {"base_reaction", settled.reaction},
               {"settlement", settled.settlement},
               {"heave", settled.heave},
               {"peak_strain", settled.peak_strain},
               {"peak_tension", pull.stress},
               {"newton_iterations", settled.newton_iterations},
               {"outer_iterations", settled.outer_iterations}},
              "structures"};
  for (const std::string& name : structure_names(comm, input, problem))
    check.list.push_back({{{"name", name}}});
  if (pull.stress > most_pull) {
    check.warning = fmt::format(
        "under gravity, soil at ({:.5g}, {:.5g}, {:.5g}) holds on to a structure with a tension of {:.3g} "
        "kPa, which it cannot bear. The structure may float, and its static forces are too low. Check its "
        "weight against the water's uplift.",
        pull.at[0], pull.at[1], pull.at[2], pull.stress / 1e3);
  }
  if (settled.peak_strain <= materials::max_fitted_strain) return check;
  check.warning = fmt::format(
      "gravity alone strains soil by {:.3g} %, so the ground is near failure before it shakes. Check the "
      "weights and the soil's strength.",
      100 * settled.peak_strain);
  return check;
}

}  // namespace kaname::results
