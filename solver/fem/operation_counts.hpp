#pragma once

/// Floating-point operations of the element functions. A test counts them by running the functions.
namespace kaname::fem::flop {

inline constexpr int coefficients = 4;
inline constexpr int corner_strains = 312;
inline constexpr int elastic_stress = 101;
inline constexpr int stress_forces = 336;
inline constexpr int mass_forces = 252;
inline constexpr int tet10_product = corner_strains + elastic_stress + stress_forces + mass_forces;
inline constexpr int tet4_product = 166;

}  // namespace kaname::fem::flop
