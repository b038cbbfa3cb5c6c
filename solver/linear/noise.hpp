#pragma once

#include <random>

#include "solver/fem/level.hpp"

namespace kaname::linear {

/// Forces with some of every mode in them: seeded, alike in all copies of a node, and zero where it is fixed.
/// Collective.
template <class Real>
void fill_with_noise(const fem::Level& level, const precision::Sums<Real>& sums) {
  std::minstd_rand random(level.comm().rank() + 1);
  std::vector<Point> noise(level.nodes());
  for (Point& point : noise) {
    for (double& value : point) value = 1.0 * random() / std::minstd_rand::max() - 0.5;
  }
  sums.upload(noise);
  level.complete(precision::PerStep<precision::Sums<Real>>{{sums}, 1});
}

}  // namespace kaname::linear
