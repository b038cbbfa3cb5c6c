#pragma once

#include "solver/dynamics/simulation.hpp"
#include "solver/dynamics/state.hpp"

namespace kaname::dynamics {

/// Reads the total motion off a state, for the functions of `Simulation` with the same names.
class Observer {
 public:
  explicit Observer(const State& state) : state_(state) {}

  bool watch(const Point& at);
  std::vector<Motion> sample() const;
  Slab slab() const;
  std::vector<Motion> slab_motion() const;

 private:
  const State& state_;
  std::vector<int> nodes_;  ///< Of the terms of all watched points.
  std::vector<double> weights_;
  std::vector<std::size_t> point_starts_{0};
};

}  // namespace kaname::dynamics
