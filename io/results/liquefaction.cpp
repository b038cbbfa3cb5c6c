#include "io/results/liquefaction.hpp"

#include "solver/dynamics/state.hpp"
#include "solver/fem/verticals.hpp"
#include "solver/materials/sand.hpp"
#include "solver/terms/readings.hpp"

namespace kaname::results {

bool has_sand(const dynamics::Problem& problem) {
  return std::ranges::count(problem.materials, materials::SoilModel::liquefiable,
                            &materials::Material::model) > 0;
}

Liquefaction::Liquefaction(const dynamics::State& state, std::span<const float> strains)
    : state_(state),
      peak_ratios_(strains.size()),
      compactions_(strains.size()),
      is_liquefied_(strains.size()) {
  constexpr double liquefied_ratio = 0.8;
  const dynamics::Problem& problem = state.model.problem;
  terms::read_all(state.solid, state.displacement, [&](int e, const terms::Reading& reading) {
    const materials::Material& material = problem.materials[problem.part.mesh.element_to_material[e]];
    if (!material.liquefies()) return;
    peak_ratios_[e] = static_cast<float>(reading.peak_pore_pressure);
    is_liquefied_[e] =
        reading.peak_pore_pressure >= liquefied_ratio || strains[e] >= materials::liquefied_strain;
    compactions_[e] = materials::reconsolidation_strain(material.sand, strains[e]);
  });
}

std::vector<double> Liquefaction::settlements(std::span<const Point> points) const {
  return fem::integrals_below(state_.model.level.comm(), state_.model.problem.part, points, compactions_);
}

std::vector<float> Liquefaction::settlement_map(std::span<const Point> points) const {
  constexpr double most_lines = 1 << 20;
  const mesh::Part& part = state_.model.problem.part;
  const Point corner = part.origin + part.bounds.min, size = part.bounds.max - part.bounds.min;
  const double wanted = std::min(4 * state_.model.level.comm().sum(1.0 * points.size()), most_lines);
  const auto count_along = [&](int axis) {
    return static_cast<int>(std::clamp(std::sqrt(wanted * size[axis] / size[1 - axis]), 1.0, wanted));
  };
  const std::array counts{count_along(0), count_along(1)};
  std::vector<Point> lines(std::size_t{1} * counts[0] * counts[1]);
  for (int k = 0; k < lines.size(); ++k) {
    const auto [j, i] = std::div(k, counts[0]);
    lines[k] = corner + Point{(i + 0.5) / counts[0] * size[0], (j + 0.5) / counts[1] * size[1], size[2]};
  }
  const std::vector<double> sums = settlements(lines);
  std::vector<float> map(points.size());
  for (std::size_t k = 0; k < points.size(); ++k) {
    const auto cell = [&](int axis) {
      return std::clamp(static_cast<int>((points[k][axis] - corner[axis]) / size[axis] * counts[axis]), 0,
                        counts[axis] - 1);
    };
    map[k] = static_cast<float>(sums[cell(1) * counts[0] + cell(0)]);
  }
  return map;
}

Check Liquefaction::check() const {
  const dynamics::Problem& problem = state_.model.problem;
  const mesh::Mesh& mesh = problem.part.mesh;
  std::array<double, 2> volumes{};
  double peak = 0;
  for (std::size_t e = 0; e < peak_ratios_.size(); ++e) {
    if (!problem.materials[mesh.element_to_material[e]].liquefies()) continue;
    const double volume = mesh::signed_volume(mesh.corners(e));
    volumes[0] += volume;
    volumes[1] += is_liquefied_[e] ? volume : 0;
    peak = std::max<double>(peak, peak_ratios_[e]);
  }
  const parallel::Communicator& comm = state_.model.level.comm();
  comm.sum(volumes);
  return {"liquefaction",
          {{"peak_ru", comm.max(peak)}, {"saturated_volume", volumes[0]}, {"liquefied_volume", volumes[1]}}};
}

}  // namespace kaname::results
