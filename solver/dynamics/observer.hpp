#pragma once

#include "solver/dynamics/gauges.hpp"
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
  std::vector<std::unique_ptr<MotionGauges>> watched_;
};

/// The total motion at the listed nodes, or at the first `count` if none is listed.
std::vector<Motion> total_motion(const State& state, const std::vector<int>& listed, int count);

/// For each node, the sum of what all ranks that hold it give. Doubles hold whole numbers up to 2^53.
/// Collective.
std::vector<double> sum_at_nodes(const fem::Level& level, const std::vector<double>& values);

}  // namespace kaname::dynamics
