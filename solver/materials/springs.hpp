#pragma once

#include <optional>
#include <vector>

#include "solver/materials/material.hpp"

/// Iwan's model of hysteresis: elastic, perfectly plastic von Mises springs in parallel, which share the
/// deviatoric strain. They give Masing's loops along any direction, with no record of reversals. For thinner
/// loops on the same backbone, a part of each spring does not slip, but softens with the greatest strain so
/// far.
namespace kaname::materials {

struct Spring {
  double share = 0;       ///< Of the small-strain shear modulus.
  double radius = 0;      ///< The engineering shear strain at which it yields.
  double looped = share;  ///< The part of `share` that slips. The rest is a secant spring.
};

/// Springs follow a backbone up to this strain, at which a soil's strength is read off.
inline constexpr double max_fitted_strain = 0.1;

/// Secant G/G0 on a material's backbone curve.
double modulus_ratio(const Material& material, double strain);

/// The strain past which a material's curve is extrapolated or no longer fitted; infinite if it is elastic.
double trusted_strain(const Material& material);

/// `material.springs` springs that follow the backbone, by ascending radius; none if the material is elastic.
/// What their shares leave of 1 never yields.
std::vector<Spring> fit_springs(const Material& material);

/// The damping that a material's loops should have, small-strain damping aside; none if it has no such curve.
std::optional<double> target_damping(const Material& material, double strain);

/// Sets how much of each spring slips, so that loops have the target damping as far as Masing's allow.
void reduce_loops(const Material& material, std::vector<Spring>& springs);

/// One spring for each corner of a table's backbone: the least concave stress that no point exceeds. It is
/// straight between corners, and level after the last.
std::vector<Spring> corner_springs(const std::vector<CurvePoint>& curve);

/// What springs do in a steady cycle of simple shear.
struct Cycle {
  double ratio = 1;    ///< Secant G/G0.
  double damping = 0;  ///< Of the loop alone.
};
Cycle cycle_of(const std::vector<Spring>& springs, double amplitude);

}  // namespace kaname::materials
