#pragma once

#include "solver/fem/body.hpp"

namespace kaname::cases {

inline constexpr double building_poisson = 0.2;

/// The period of a building that is held at the level `base`, at a shear-wave speed of 1. It is found by
/// Rayleigh and Ritz from the deflections under triangular loads along x and y. That gives the sway in the
/// weaker direction, and passes over the modes of light wings.
double sway_period(fem::Body body, double base);

}  // namespace kaname::cases
