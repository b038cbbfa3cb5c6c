#include "solver/materials/depth_rule.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "solver/materials/sand.hpp"

namespace kaname::materials {

Material confined(Material soil, const DepthRule& rule, double vertical_stress) {
  constexpr double atmosphere = 101325;
  const double vertical = std::max(vertical_stress, 1e3);
  soil.mean_stress = rule.mean_over_vertical() * vertical;
  if (soil.model == SoilModel::liquefiable) {
    soil.sand.vertical_stress = vertical;
    calibrate(soil);
    return soil;
  }
  soil.strength += vertical * std::tan(rule.friction_angle * std::numbers::pi / 180);
  if (rule.plasticity_index) {
    // Darendeli's relations give per cent; that for damping is taken at 1 Hz.
    const double index = *rule.plasticity_index;
    const double pressure = soil.mean_stress / atmosphere;
    soil.reference_strain =
        (0.0352 + 0.001 * index * std::pow(rule.ocr, 0.3246)) * std::pow(pressure, 0.3483) / 100;
    const double damping =
        (0.8005 + 0.0129 * index * std::pow(rule.ocr, -0.1069)) * std::pow(pressure, -0.2889) / 100;
    if (rule.sets_damping) soil.damping = std::min(damping, max_small_strain_damping);
  }
  if (rule.assumes_strength)
    soil.strength = std::max(soil.strength, soil.shear_modulus() * soil.reference_strain);
  if (soil.strength > 0 && soil.reference_strain > 0) shape_to_reference_strain(soil);
  return soil;
}

// G/G0 = 1/2 at x needs theta = 2 - 2/x there, and a hyperbola through that point starts with half of it.
// A soil too weak for that hyperbola gets a constant theta, kept below 1, where the curve would have a kink.
void shape_to_reference_strain(Material& soil) {
  const double x = soil.shear_modulus() * soil.reference_strain / soil.strength;
  const double theta = std::min(2 - 2 / x, 0.95);
  const double rise = std::min(theta, 0.0);
  soil.theta = {theta - rise / 2, rise, x, 1, 1};
}

}  // namespace kaname::materials
