#pragma once

#include <algorithm>
#include <array>

#include "mesh/structures.hpp"

namespace kaname::cases {

/// The shares of the way from `from` to `to` at which a line in plan enters and leaves a rectangle. If it
/// misses, the first is not below the second.
inline std::array<double, 2> clip_line(const mesh::Point2& from, const mesh::Point2& to,
                                       const mesh::Point2& min, const mesh::Point2& max) {
  double first = 0, last = 1;
  for (const int axis : {0, 1}) {
    const double step = to[axis] - from[axis];
    const double low = (min[axis] - from[axis]) / step, high = (max[axis] - from[axis]) / step;
    first = std::max(first, std::min(low, high));
    last = std::min(last, std::max(low, high));
  }
  return {first, last};
}

}  // namespace kaname::cases
