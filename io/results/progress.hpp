#pragma once

#include <string>

#include "core/tell.hpp"

namespace kaname::results {

/// Such as "4.2 s", "3 min 05 s" or "2 h 10 min".
std::string duration_text(double seconds);

/// Seconds after which a command that meshes on its way to something else shows the stages.
inline constexpr double short_meshing = 3;

/// Prints a line for each stage that begins, with the time since now, once that is `silence` or more.
Tell stage_lines(Tell print, double silence = 0);

/// The text that shows how far a run is: one line that a terminal redraws, or an occasional line of a log.
class Progress {
 public:
  Progress(int steps, bool on_terminal) : steps_(steps), on_terminal_(on_terminal) {}

  /// What to print after a step, `elapsed` seconds after the first began; mostly nothing.
  std::string update(int steps_done, double time, long long iterations, double elapsed);

  /// What to print before any other text, so that it starts on a line of its own.
  std::string interrupt();

 private:
  bool is_due(int steps_done, double elapsed) const;

  int steps_;
  bool on_terminal_;
  bool line_open_ = false;
  int shown_steps_ = 0;
  long long shown_iterations_ = 0;
  double shown_elapsed_ = 0;
};

}  // namespace kaname::results
