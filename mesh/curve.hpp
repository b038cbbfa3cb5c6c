#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "core/point.hpp"

namespace kaname::mesh {

/// Morton's space-filling curve through the cube around some points.
class Curve {
 public:
  explicit Curve(std::span<const Point> points) {
    if (points.empty()) return;
    for (int c = 0; c < 3; ++c) {
      const auto [low, high] = std::ranges::minmax(points, {}, [c](const Point& p) { return p[c]; });
      corner_[c] = low[c];
      side_ = std::max(side_, high[c] - low[c]);
    }
  }

  /// How far along the curve a point of the cube lies.
  std::uint64_t position(const Point& point) const {
    constexpr int bits = 21;
    const Point cell = ((1 << bits) - 1) / side_ * (point - corner_);
    std::uint64_t code = 0;
    for (int bit = bits - 1; bit >= 0; --bit) {
      for (const double x : cell) code = 2 * code + ((static_cast<std::int64_t>(x) >> bit) & 1);
    }
    return code;
  }

 private:
  Point corner_{};
  double side_ = 0;
};

}  // namespace kaname::mesh
