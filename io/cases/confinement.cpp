#include "io/cases/confinement.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/error.hpp"
#include "io/cases/overburden.hpp"
#include "mesh/geometry.hpp"

namespace kaname::cases {
namespace {

/// Within a band, confinement varies by about a quarter, and Darendeli's reference strain by 4 % either way.
constexpr double band_grade = 0.223;

/// A soil's bands, top down.
struct Bands {
  std::vector<double> cuts;  ///< The depths between them.
  std::vector<int> materials;

  // The shift keeps centres that lie on a cut together, whatever their rounding.
  int material_at(double depth) const {
    return materials[std::ranges::upper_bound(cuts, depth * (1 + 1e-9)) - cuts.begin()];
  }
};

struct DepthRanges {
  std::vector<double>
      negated_least;  ///< By material, like `most`, which is negative for one with no element.
  std::vector<double> most;
};

DepthRanges find_depth_ranges(const parallel::Communicator& comm, const dynamics::Problem& problem,
                              const Overburden& ground) {
  const std::vector<double> none(problem.materials.size(), std::numeric_limits<double>::lowest());
  DepthRanges ranges{none, none};
  const mesh::Mesh& mesh = problem.part.mesh;
  for (std::size_t element = 0; element < mesh.elements.size(); ++element) {
    const int material = mesh.element_to_material[element];
    for (const Point& corner : mesh.corners(element)) {
      const double depth = ground.depth(corner);
      ranges.negated_least[material] = std::max(ranges.negated_least[material], -depth);
      ranges.most[material] = std::max(ranges.most[material], depth);
    }
  }
  comm.max(ranges.negated_least);
  comm.max(ranges.most);
  return ranges;
}

/// A stretch of depths in which a soil is all dry or all saturated.
struct Zone {
  double least = 0;
  double most = 0;
  materials::Material soil;
};

/// Only sand that can liquefy is parted at the water table.
std::vector<Zone> zones_of(Zone whole, std::optional<double> water_table) {
  if (whole.soil.model != materials::SoilModel::liquefiable) return {whole};
  const double sliver = 0.01 * (whole.most - whole.least);
  if (!water_table || *water_table >= whole.most - sliver) return {whole};
  Zone dry = whole;
  whole.soil.sand.is_saturated = true;
  if (*water_table <= whole.least + sliver) return {whole};
  whole.least = dry.most = *water_table;
  return {dry, whole};
}

/// Adds the zone's bands to the problem's materials, and below the soil's others.
void add_bands(int material, const materials::DepthRule& rule, const Zone& zone, bool is_whole,
               const Overburden& ground, Bands& bands, dynamics::Problem& problem) {
  const double least = graded(zone.least), most = graded(zone.most);
  const int count =
      rule.stated_stress ? 1 : std::max(1, static_cast<int>(std::ceil((most - least) / band_grade)));
  const auto cut = [&](int k) { return ungraded(std::lerp(least, most, 1.0 * k / count)); };
  dynamics::Ladder ladder{zone.soil, rule, {}, {ground.effective_stress(cut(0))}};
  for (int k = 0; k < count; ++k) {
    materials::Material band = materials::confined(
        zone.soil, rule, rule.stated_stress.value_or(ground.effective_stress((cut(k) + cut(k + 1)) / 2)));
    if (count > 1 || !is_whole) band.name += fmt::format(" at {:.1f}-{:.1f} m", cut(k), cut(k + 1));
    const bool is_first = bands.materials.empty();
    if (!is_first) {
      band.band_of = material;
      bands.cuts.push_back(cut(k));
    }
    bands.materials.push_back(is_first ? material : static_cast<int>(problem.materials.size()));
    (is_first ? problem.materials[material] : problem.materials.emplace_back()) = band;
    ladder.materials.push_back(bands.materials.back());
    ladder.cuts.push_back(ground.effective_stress(cut(k + 1)));
  }
  if (!problem.gravity) return;
  dynamics::Gravity& gravity = *problem.gravity;
  gravity.material_is_structure.resize(problem.materials.size(), gravity.material_is_structure[material]);
  gravity.material_drains.resize(problem.materials.size(), gravity.material_drains[material]);
  if (!rule.stated_stress) gravity.ladders.push_back(ladder);
}

mesh::SideProfile split_profile(const mesh::SideProfile& profile, double base,
                                const std::map<int, Bands>& material_to_bands) {
  const double surface = profile.back().top;
  mesh::SideProfile parted;
  for (const mesh::Stratum& stratum : profile) {
    const auto found = material_to_bands.find(stratum.material);
    if (found == material_to_bands.end()) {
      parted.push_back(stratum);
      continue;
    }
    const Bands& bands = found->second;
    const auto bottom = [&] { return parted.empty() ? base : parted.back().top; };
    const auto add_up_to = [&](double top) {
      parted.push_back({bands.material_at(surface - (bottom() + top) / 2), top, stratum.element_size});
    };
    const double sliver = stratum.element_size / 50;
    for (auto cut = bands.cuts.rbegin(); cut != bands.cuts.rend(); ++cut) {
      if (surface - *cut > bottom() + sliver && surface - *cut < stratum.top - sliver)
        add_up_to(surface - *cut);
    }
    add_up_to(stratum.top);
  }
  return parted;
}

}  // namespace

void split_by_depth(const parallel::Communicator& comm, const Case& input, dynamics::Problem& problem) {
  if (input.material_to_depth_rule.empty()) return;
  const Overburden ground(comm, problem, input.water_table);
  const DepthRanges ranges = find_depth_ranges(comm, problem, ground);
  std::map<int, Bands> material_to_bands;
  for (const auto& [m, rule] : input.material_to_depth_rule) {
    const double most = std::max(ranges.most[m], 0.0);
    const std::vector<Zone> zones =
        zones_of({std::min(-ranges.negated_least[m], most), most, problem.materials[m]}, input.water_table);
    for (const Zone& zone : zones)
      add_bands(m, rule, zone, zones.size() == 1, ground, material_to_bands[m], problem);
  }

  mesh::Mesh& mesh = problem.part.mesh;
  for (std::size_t element = 0; element < mesh.elements.size(); ++element) {
    std::int32_t& material = mesh.element_to_material[element];
    const auto found = material_to_bands.find(material);
    if (found == material_to_bands.end()) continue;
    const double depth = ground.depth(mesh::centre(mesh.corners(element)));
    material = found->second.material_at(depth);
    if (problem.gravity) problem.gravity->elements[element].confinement = ground.effective_stress(depth);
  }
  for (mesh::SideProfile& profile : problem.part.profiles) {
    profile = split_profile(profile, problem.part.bounds.min[2], material_to_bands);
  }
  mesh.material_names.clear();
  for (const materials::Material& material : problem.materials) mesh.material_names.push_back(material.name);
}

}  // namespace kaname::cases
