#pragma once

#include <vector>

#include "solver/materials/springs.hpp"

/// What follows from a liquefiable soil's blow count, after Idriss and Boulanger (2008).
namespace kaname::materials {

inline constexpr int sand_springs = 8;
inline constexpr double liquefied_strain = 0.03;
/// What liquefied sand keeps of its effective stress.
inline constexpr double least_effective_share = 0.06;
/// The greatest cyclic resistance.
inline constexpr double most_resistance = 0.9;

/// (N1)60cs at a relative density between 0 and 1.
double blow_count_of_density(double relative_density);
double relative_density(const Sand& sand);

/// The blow count of a sand that has this resistance under one atmosphere.
double blow_count_of_resistance(double resistance);

/// Sets a confined sand's strength and springs, and its resistance unless that was measured. Then fits its
/// contraction, so that it liquefies in 15 cycles at that stress ratio.
void calibrate(Material& material);

/// The cycles of undrained simple shear that strain a calibrated sand by 3 %, as if it were saturated. The
/// first peak is cycle 0.25. Infinite past 1,000.
double cycles_to_liquefaction(const Material& material, double stress_ratio);

/// The volumetric strain once the pore pressure has drained, after Ishihara and Yoshimine (1992).
double reconsolidation_strain(const Sand& sand, double peak_strain);

/// Springs that follow a hyperbola, whose strength is G0 times `reference_strain`. Their shares add up to 1.
std::vector<Spring> hyperbola_springs(double reference_strain);

}  // namespace kaname::materials
