#include "solver/terms/storeys.hpp"

#include <numbers>

namespace kaname::terms {

std::vector<Floor> floors_of(const Stick& stick) {
  std::vector<Floor> floors(1);
  if (stick.storeys.empty()) return floors;
  const Modes modes(stick);
  const double first = 2 * std::numbers::pi / modes.period,
               second = 2 * std::numbers::pi / modes.second_period;
  const double per_stiffness = 2 * stick.damping / (first + second), b = stick.hardening;
  for (const Storey& storey : stick.storeys) {
    const double yield = storey.yield_force / storey.stiffness;
    floors.push_back({floors.back().height + storey.height,
                      storey.mass,
                      first * second * per_stiffness * storey.mass,
                      per_stiffness * storey.stiffness,
                      {(1 - b) * storey.stiffness, b * storey.stiffness},
                      {yield, b > 0 ? yield * (1 + (stick.ultimate_over_yield - 1) / b) : HUGE_VAL}});
  }
  return floors;
}

}  // namespace kaname::terms
