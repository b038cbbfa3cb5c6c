#pragma once

#include "solver/dynamics/model.hpp"
#include "solver/dynamics/node_lists.hpp"
#include "solver/terms/solid.hpp"

namespace kaname::dynamics {

/// As sand loses its effective stress, its horizontal stress rises from that of K0 to the vertical one.
/// Within level ground that rise balances itself, so it is applied only where the sand meets a structure.
class EarthPressure {
 public:
  /// What a unit of lost stress in one element does to a node.
  struct Share {
    int slot = 0;
    precision::Triple<double> force{};
  };

  /// There is none without gravity. Collective.
  explicit EarthPressure(const Model& model);

  /// Adds this rank's part, as a force of the stresses.
  void add(const terms::SoilMemory& memory, const precision::Sums<double>& forces) const;

 private:
  NodeLists<Share> shares_;
};

}  // namespace kaname::dynamics
