#pragma once

#include <memory>
#include <span>
#include <vector>

#include "solver/dynamics/problem.hpp"

namespace kaname::dynamics {

class CutOff;
struct State;

/// Instruments in a running model. All ranks give the same places, in the user's coordinates; only the root
/// gets readings, and only ranks that hold a part of a place send anything. All functions but the plain
/// accessors are collective.
class MotionGauges {
 public:
  MotionGauges(const State& state, std::span<const Point> points);
  ~MotionGauges();

  bool is_inside(std::size_t point) const;
  /// Takes readings, without waiting for them. The accelerations are the cut-off's, if one is given.
  void measure(const CutOff* cut_off = nullptr) const;
  /// The last ones.
  std::vector<Motion> read() const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace kaname::dynamics
