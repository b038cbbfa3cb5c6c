#pragma once

#include <span>

#include "io/results/findings.hpp"
#include "solver/dynamics/problem.hpp"

namespace kaname::dynamics {
struct State;
}

namespace kaname::results {

/// Whether any of its materials is liquefiable sand, saturated or not.
bool has_sand(const dynamics::Problem& problem);

/// What shaking has done to sand. Collective.
class Liquefaction {
 public:
  /// The peak shear strains are those of this rank's elements.
  Liquefaction(const dynamics::State& state, std::span<const float> strains);

  /// Of each element.
  const std::vector<float>& peak_ratios() const { return peak_ratios_; }

  /// How far points sink as the sand below them drains. All ranks give the same, in the user's coordinates.
  std::vector<double> settlements(std::span<const Point> points) const;
  /// The same for the ground over this rank's own points, from a raster of lines about as close as they are.
  std::vector<float> settlement_map(std::span<const Point> points) const;

  Check check() const;

 private:
  const dynamics::State& state_;
  std::vector<float> peak_ratios_;
  std::vector<double> compactions_;  ///< The volumetric strains of reconsolidation.
  std::vector<bool> is_liquefied_;
};

}  // namespace kaname::results
