#include "app/check_soils.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "io/cases/materials.hpp"
#include "solver/fem/springs.hpp"

namespace kaname::app {
namespace {

/// From 1e-6 to 10 %.
std::vector<double> curve_strains(int per_decade) {
  std::vector<double> strains(5 * per_decade + 1);
  for (int k = 0; k < std::ssize(strains); ++k) strains[k] = std::pow(10, 1.0 * k / per_decade - 6);
  return strains;
}

double implied_strength(const fem::Material& soil, const std::vector<fem::Spring>& springs) {
  return soil.shear_modulus() * fem::max_fitted_strain * fem::cycle_of(springs, fem::max_fitted_strain).ratio;
}

}  // namespace

results::Json soils_json(const std::vector<fem::Material>& soils) {
  results::Json all = results::Json::object();
  for (const fem::Material& soil : soils) {
    const std::vector<fem::Spring> springs = fem::fit_springs(soil);
    results::Json& json = all[soil.name];
    json["model"] = cases::model_names[static_cast<int>(soil.model)];
    if (soil.mean_stress > 0) json["mean_stress"] = soil.mean_stress;
    json["shear_modulus"] = soil.shear_modulus();
    json["strength"] = implied_strength(soil, springs);
    json["trusted_strain"] = fem::trusted_strain(soil);
    for (const double strain : curve_strains(4)) {
      const fem::Cycle cycle = fem::cycle_of(springs, strain);
      json["strain"].push_back(strain);
      json["modulus_ratio"].push_back(cycle.ratio);
      json["damping"].push_back(soil.damping + cycle.damping);
    }
    for (const fem::Spring& spring : springs) {
      json["spring_shares"].push_back(spring.share);
      json["spring_strains"].push_back(spring.radius);
    }
  }
  return all;
}

std::string soils_text(const std::vector<fem::Material>& soils) {
  if (soils.empty()) return "";
  std::size_t width = 20;
  for (const fem::Material& soil : soils) width = std::max(width, soil.name.size() + 1);
  std::string text = fmt::format("\n{:<{}}{:>13}{:>15}  {:<11}", "soil", width, "confined, kPa",
                                 "strength, kPa", "strain, %");
  for (const double strain : curve_strains(1)) text += fmt::format("{:>7g}", 100 * strain);
  for (const fem::Material& soil : soils) {
    const std::vector<fem::Spring> springs = fem::fit_springs(soil);
    std::string ratios, dampings;
    for (const double strain : curve_strains(1)) {
      const fem::Cycle cycle = fem::cycle_of(springs, strain);
      ratios += fmt::format("{:>7.3f}", cycle.ratio);
      dampings += fmt::format("{:>7.1f}", 100 * (soil.damping + cycle.damping));
    }
    text += fmt::format("\n{:<{}}{:>13}{:>15.1f}  {:<11}{}", soil.name, width,
                        soil.mean_stress > 0 ? fmt::format("{:.1f}", soil.mean_stress / 1e3) : "",
                        implied_strength(soil, springs) / 1e3, "G/G0", ratios);
    text += fmt::format("\n{:<{}}{:<11}{}", "", width + 30, "damping, %", dampings);
  }
  return text +
         "\nStrength is the stress at 10 % strain. Damping is that of small strains and of the loops "
         "together.\n";
}

}  // namespace kaname::app
