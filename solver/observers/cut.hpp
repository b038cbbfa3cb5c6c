#pragma once

#include "core/point.hpp"

namespace kaname::observers {

/// A rectangle that severs a member, such as a pile or a strip of a wall.
struct Cut {
  Point at{};             ///< Its middle.
  Point axis{0, 0, 1};    ///< Its normal, along the member. Of unit length, like `across`.
  Point across{1, 0, 0};  ///< In the rectangle, through the member's thickness.
  double thickness = 0;   ///< Along `across`; no less than the member's.
  double width = 0;
  int material = -1;       ///< Of the member; -1 for the stiffest that the rectangle meets.
  bool is_at_end = false;  ///< Whether the member ends in it, and lies behind it.
};

}  // namespace kaname::observers
