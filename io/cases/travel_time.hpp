#pragma once

#include "solver/dynamics/problem.hpp"
#include "solver/fem/verticals.hpp"

namespace kaname::cases {

/// Of a shear wave through the stretches of a vertical line.
inline double travel_time(const dynamics::Problem& problem, const std::vector<fem::Stretch>& line) {
  double time = 0;
  for (const fem::Stretch& one : line) time += (one.top - one.bottom) / problem.materials[one.material].vs;
  return time;
}

}  // namespace kaname::cases
