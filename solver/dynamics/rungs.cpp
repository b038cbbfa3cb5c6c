#include "solver/dynamics/rungs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace kaname::dynamics {
namespace {

/// From one rung's stress to the next, past the ends of a ladder.
constexpr double rung_ratio = 1.25;

struct Rung {
  int ladder = -1;
  int place = 0;
};

std::vector<Rung> rungs_of_materials(const Problem& problem) {
  std::vector<Rung> rungs(problem.materials.size());
  const std::vector<Ladder>& ladders = problem.gravity->ladders;
  for (int l = 0; l < ladders.size(); ++l) {
    for (int k = 0; k < ladders[l].materials.size(); ++k) rungs[ladders[l].materials[k]] = {l, k};
  }
  return rungs;
}

int rung_at(const Ladder& ladder, double stress) {
  const double least = std::max(ladder.cuts.front(), materials::least_confinement);
  const double most = std::max(ladder.cuts.back(), materials::least_confinement);
  stress = std::max(stress, materials::least_confinement);
  const auto steps_from = [&](double end) {
    return static_cast<int>(std::floor(std::log(stress / end) / std::log(rung_ratio)));
  };
  if (stress < least) return steps_from(least);
  if (stress > most) return static_cast<int>(ladder.materials.size()) + steps_from(most);
  return static_cast<int>(std::upper_bound(ladder.cuts.begin() + 1, ladder.cuts.end() - 1, stress) -
                          ladder.cuts.begin() - 1);
}

/// Gives the material's number.
int add_rung(const Ladder& ladder, int place, Problem& problem) {
  const auto count = static_cast<int>(ladder.materials.size());
  if (place >= 0 && place < count) return ladder.materials[place];
  const double end =
      std::max(place < 0 ? ladder.cuts.front() : ladder.cuts.back(), materials::least_confinement);
  const double stress = end * std::pow(rung_ratio, (place < 0 ? place : place - count) + 0.5);
  const int first = ladder.materials[0];
  materials::Material band = materials::confined(ladder.soil, ladder.rule, stress);
  const bool is_dry_sand = band.model == materials::SoilModel::liquefiable && !band.liquefies();
  band.name += fmt::format(" at {:.4g} kPa{}", stress / 1e3, is_dry_sand ? ", dry" : "");
  band.band_of = problem.materials[first].band_of < 0 ? first : problem.materials[first].band_of;
  problem.materials.push_back(band);
  problem.part.mesh.material_names.push_back(band.name);
  problem.gravity->material_is_structure.push_back(problem.gravity->material_is_structure[first]);
  problem.gravity->material_drains.push_back(problem.gravity->material_drains[first]);
  return static_cast<int>(problem.materials.size()) - 1;
}

}  // namespace

std::vector<std::int32_t> find_rungs(const Problem& problem, std::span<const double> element_to_rise) {
  // Less than this is the difference between two ways of weighing level ground.
  constexpr double least_change = 0.03;
  const std::vector<Rung> material_to_rung = rungs_of_materials(problem);
  std::vector<std::int32_t> rungs(element_to_rise.size());
  for (std::size_t e = 0; e < rungs.size(); ++e) {
    const Rung rung = material_to_rung[problem.part.mesh.element_to_material[e]];
    if (rung.ladder < 0) continue;
    const Ladder& ladder = problem.gravity->ladders[rung.ladder];
    const Geostatic& ground = problem.gravity->elements[e];
    const double stress = ground.mean_effective() + element_to_rise[e] / ladder.rule.mean_over_vertical();
    const double change = std::abs(stress - ground.confinement);
    rungs[e] = change < least_change * std::max(ground.confinement, materials::least_confinement)
                   ? rung.place
                   : rung_at(ladder, stress);
  }
  return rungs;
}

void move_to_rungs(const parallel::Communicator& comm, Problem& problem) {
  constexpr int reach = 128;  // Rungs either way, which span more than any stress.
  const std::vector<Rung> material_to_rung = rungs_of_materials(problem);
  const std::vector<Ladder>& ladders = problem.gravity->ladders;
  std::vector<std::int32_t>& element_to_material = problem.part.mesh.element_to_material;
  const auto for_banded = [&](const auto& visit) {
    for (std::size_t e = 0; e < element_to_material.size(); ++e) {
      const int ladder = material_to_rung[element_to_material[e]].ladder;
      const int place = std::clamp(problem.gravity->settled.element_to_rung[e], -reach, reach - 1);
      if (ladder >= 0) visit(element_to_material[e], (2 * ladder + 1) * reach + place);
    }
  };
  std::vector<double> is_used(ladders.size() * 2 * reach);
  for_banded([&](std::int32_t /*material*/, int rung) { is_used[rung] = 1; });
  comm.max(is_used);
  std::vector<int> rung_to_material(is_used.size());
  for (int rung = 0; rung < is_used.size(); ++rung) {
    if (is_used[rung] > 0)
      rung_to_material[rung] = add_rung(ladders[rung / (2 * reach)], rung % (2 * reach) - reach, problem);
  }
  for_banded([&](std::int32_t& material, int rung) { material = rung_to_material[rung]; });
}

}  // namespace kaname::dynamics
