#pragma once

#include <vector>

#include "io/results/json.hpp"
#include "solver/materials/material.hpp"
#include "solver/materials/springs.hpp"

namespace kaname::results {

/// Those at which a sand's cycles to liquefaction are given.
inline constexpr std::array cyclic_stress_ratios{0.08, 0.1, 0.12, 0.147, 0.2, 0.25, 0.3, 0.4};

/// From 1e-6 to 10 %.
std::vector<double> curve_strains(int per_decade);

/// The stress at 10 % strain.
double implied_strength(const materials::Material& soil, const std::vector<materials::Spring>& springs);

/// The strengths, moduli and damping that the springs of yielding soils give, by the soil's name.
Json soils_json(const std::vector<materials::Material>& soils);

}  // namespace kaname::results
