#pragma once

#include <string>
#include <vector>

#include "io/records/motion.hpp"

namespace kaname::records {

/// A channel that takes part in a motion.
struct Component {
  std::string place;  ///< Its file and name, for messages.
  Channel channel;    ///< Its `start` counts from the earliest component's.
  Point weights;      ///< Its share of x, y and z.

  double end() const { return channel.start + (channel.samples.size() - 1) * channel.dt; }
};

/// Reads what `spec` names, and places the channels on the axes and in time. Throws InputError.
std::vector<Component> gather_components(const MotionSpec& spec, std::vector<std::string>& warnings);

}  // namespace kaname::records
