#pragma once

#include <limits>
#include <optional>
#include <string>

#include "parallel/communicator.hpp"

namespace kaname::app {

/// Seconds of `H:MM` or `H:MM:SS`, before which `D-` may give days. Throws InputError.
double parse_wall_time(const std::string& text, std::string_view option = "--wall-time");

/// Decides when a run stops short of its end: on SIGTERM or SIGUSR1 to any rank, or ahead of a wall time.
class StopRule {
 public:
  /// From here on, those signals no longer end the process.
  explicit StopRule(std::optional<double> wall_time);

  /// Why not to take another step, given the longest that a step and a checkpoint took on this rank. The wall
  /// time always allows a first step, so that a chain of jobs gets on. Collective.
  std::optional<std::string> reason(const parallel::Communicator& comm, double longest_step,
                                    double longest_checkpoint) const;

 private:
  double deadline_ = std::numeric_limits<double>::infinity();
};

}  // namespace kaname::app
