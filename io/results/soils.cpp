#include "io/results/soils.hpp"

#include <cmath>

#include "io/cases/materials.hpp"
#include "solver/materials/sand.hpp"

namespace kaname::results {
namespace {

void add_sand(const materials::Material& soil, Json& json) {
  json["saturated"] = soil.sand.is_saturated;
  json["vertical_stress"] = soil.sand.vertical_stress;
  json["relative_density"] = materials::relative_density(soil.sand);
  json["spt_n"] = soil.sand.blow_count;
  json["cyclic_resistance"] = soil.sand.resistance;
  for (const double ratio : cyclic_stress_ratios) {
    json["stress_ratio"].push_back(ratio);
    json["cycles_to_liquefaction"].push_back(materials::cycles_to_liquefaction(soil, ratio));
  }
}

}  // namespace

std::vector<double> curve_strains(int per_decade) {
  std::vector<double> strains(5 * per_decade + 1);
  for (int k = 0; k < std::ssize(strains); ++k) strains[k] = std::pow(10, 1.0 * k / per_decade - 6);
  return strains;
}

double implied_strength(const materials::Material& soil, const std::vector<materials::Spring>& springs) {
  return soil.shear_modulus() * materials::max_fitted_strain *
         materials::cycle_of(springs, materials::max_fitted_strain).ratio;
}

Json soils_json(const std::vector<materials::Material>& soils) {
  Json all = Json::object();
  for (const materials::Material& soil : soils) {
    const std::vector<materials::Spring> springs = materials::fit_springs(soil);
    Json& json = all[soil.name];
    json["model"] = cases::model_names[static_cast<int>(soil.model)];
    json["hysteresis"] = soil.has_reduced_loops() ? "reduced" : "masing";
    if (soil.mean_stress > 0) json["mean_stress"] = soil.mean_stress;
    json["shear_modulus"] = soil.shear_modulus();
    json["strength"] = implied_strength(soil, springs);
    json["trusted_strain"] = materials::trusted_strain(soil);
    if (soil.model == materials::SoilModel::liquefiable) add_sand(soil, json);
    for (const double strain : curve_strains(4)) {
      const materials::Cycle cycle = materials::cycle_of(springs, strain);
      json["strain"].push_back(strain);
      json["modulus_ratio"].push_back(cycle.ratio);
      json["damping"].push_back(soil.damping + cycle.damping);
      if (const std::optional<double> target = materials::target_damping(soil, strain))
        json["target_damping"].push_back(soil.damping + *target);
    }
    for (const materials::Spring& spring : springs) {
      json["spring_shares"].push_back(spring.share);
      json["spring_slipping_shares"].push_back(spring.looped);
      json["spring_strains"].push_back(spring.radius);
    }
  }
  return all;
}

}  // namespace kaname::results
