#pragma once

#include <algorithm>

namespace kaname::dynamics {

/// Moves along a Newton correction. Where soil unloads, the soft tangent overshoots the least energy, and the
/// energy's `slope()` along the correction says by how much. `move(share)` adds a share of it to the trial.
void search_line(const auto& slope, const auto& move) {
  constexpr int max_cuts = 10;
  const double descent = -slope();
  move(1.0);
  double length = 1;
  for (int cut = 0; cut < max_cuts; ++cut) {
    const double ascent = slope();
    if (!(ascent > descent / 2)) return;
    const double shorter = length * std::max(descent / (descent + ascent), 0.25);
    move(shorter - length);
    length = shorter;
  }
}

}  // namespace kaname::dynamics
