#include "app/check_soils.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "io/results/soils.hpp"
#include "solver/materials/sand.hpp"

namespace kaname::app {

using results::curve_strains;
using results::implied_strength;

namespace {

std::string sands_text(const std::vector<materials::Material>& soils, std::size_t width) {
  std::string rows;
  for (const materials::Material& soil : soils) {
    if (soil.model != materials::SoilModel::liquefiable) continue;
    rows += fmt::format("\n{:<{}}{:>14.1f}{:>12.3f}{:>14}", soil.name, width, soil.sand.vertical_stress / 1e3,
                        soil.sand.resistance, soil.liquefies() ? "cycles" : "if saturated");
    for (const double ratio : results::cyclic_stress_ratios) {
      const double cycles = materials::cycles_to_liquefaction(soil, ratio);
      rows += std::isfinite(cycles) ? fmt::format("{:>7.1f}", cycles) : "   none";
    }
  }
  if (rows.empty()) return "";
  return fmt::format(
      "\n{:<{}}{:>14}{:>12}{:>14}{:>7g}{}\nCycles to liquefaction are those to 3 % strain in undrained "
      "simple shear. Stresses are effective.\n",
      "sand", width, "vertical, kPa", "resistance", "stress ratio",
      fmt::join(results::cyclic_stress_ratios, ""), rows);
}

}  // namespace

std::string soils_text(const std::vector<materials::Material>& soils) {
  if (soils.empty()) return "";
  std::size_t width = 20;
  for (const materials::Material& soil : soils) width = std::max(width, soil.name.size() + 1);
  std::string text = fmt::format("\n{:<{}}{:>13}{:>15}  {:<11}", "soil", width, "confined, kPa",
                                 "strength, kPa", "strain, %");
  for (const double strain : curve_strains(1)) text += fmt::format("{:>7g}", 100 * strain);
  for (const materials::Material& soil : soils) {
    const std::vector<materials::Spring> springs = materials::fit_springs(soil);
    std::string ratios, dampings, targets;
    for (const double strain : curve_strains(1)) {
      const materials::Cycle cycle = materials::cycle_of(springs, strain);
      ratios += fmt::format("{:>7.3f}", cycle.ratio);
      dampings += fmt::format("{:>7.1f}", 100 * (soil.damping + cycle.damping));
      if (const std::optional<double> target = materials::target_damping(soil, strain))
        targets += fmt::format("{:>7.1f}", 100 * (soil.damping + *target));
    }
    text += fmt::format("\n{:<{}}{:>13}{:>15.1f}  {:<11}{}", soil.name, width,
                        soil.mean_stress > 0 ? fmt::format("{:.1f}", soil.mean_stress / 1e3) : "",
                        implied_strength(soil, springs) / 1e3, "G/G0", ratios);
    text += fmt::format("\n{:<{}}{:<11}{}", "", width + 30, "damping, %", dampings);
    if (!targets.empty()) text += fmt::format("\n{:<{}}{:<11}{}", "", width + 30, "its curve", targets);
  }
  return text +
         "\nStrength is the stress at 10 % strain. Damping is that of small strains and of the loops "
         "together.\n" +
         sands_text(soils, width);
}

}  // namespace kaname::app
