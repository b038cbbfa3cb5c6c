#pragma once

#include <optional>

#include "solver/materials/material.hpp"

namespace kaname::materials {

/// How a soil follows from the weight that confines it.
struct DepthRule {
  std::optional<double> plasticity_index;  ///< In per cent; Darendeli's relations apply if it is given.
  double ocr = 1;
  double k0 = 0.5;            ///< Horizontal over vertical effective stress.
  bool sets_damping = false;  ///< Whether small-strain damping is Darendeli's too.
  double friction_angle = 0;  ///< In degrees; adds to the strength.
  /// Whether the case gave no strength. The usual one then never undercuts the soil's own curve.
  bool assumes_strength = false;
  /// The vertical effective stress of a sand that states it. That is then only parted at the water table.
  std::optional<double> stated_stress;

  double mean_over_vertical() const { return (1 + 2 * k0) / 3; }
};

inline constexpr double least_confinement = 1e3;

/// The soil under a vertical effective stress, in Pa, which counts as `least_confinement` at least.
Material confined(Material soil, const DepthRule& rule, double vertical_stress);

/// Shapes a soil's GQ/H backbone so that G/G0 is 1/2 at its reference strain, as far as its strength allows.
void shape_to_reference_strain(Material& soil);

}  // namespace kaname::materials
