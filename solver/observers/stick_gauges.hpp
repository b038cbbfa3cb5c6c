#pragma once

#include <array>
#include <memory>
#include <vector>

#include "solver/dynamics/motion_gauges.hpp"

namespace kaname::store {
class Archive;
}

namespace kaname::observers {

/// The greatest absolute values along its two walls, at a stick's base or at one of its floors.
struct LevelPeaks {
  double drift[2];  ///< Without rocking: of the storey below, or at the base that of the roof from it.
  double acceleration[2];
};

struct StickPeaks {
  double base_shear =
      0;  ///< In any direction, like the moment of the floors' horizontal forces about the base.
  double overturning_moment = 0;
  std::vector<LevelPeaks> levels;
};

/// The peaks of all sticks, which stay on their ranks until they are asked for, and the motion of some
/// footings. The state must have sticks. Collective.
class StickGauges {
 public:
  /// `watched` are buildings, the same on all ranks.
  StickGauges(const dynamics::State& state, const std::vector<int>& watched);
  ~StickGauges();

  /// Accelerations are the cut-off's.
  void measure(const dynamics::CutOff& cut_off);
  /// On the root, the last acceleration of each watched footing's centre, and then that of its rotation.
  std::vector<std::vector<double>> read() const;
  /// On the root, by building, in the first tile.
  std::vector<StickPeaks> peaks() const;
  void serialize(store::Archive& archive);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace kaname::observers
