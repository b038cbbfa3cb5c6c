#include "io/results/progress.hpp"

#include <fmt/core.h>

#include <cmath>
#include <utility>

#include "parallel/profile.hpp"

namespace kaname::results {

std::string duration_text(double seconds) {
  const long long whole = std::llround(seconds);
  if (whole < 10) return fmt::format("{:.1f} s", seconds);
  if (whole < 60) return fmt::format("{} s", whole);
  if (whole < 3600) return fmt::format("{} min {:02} s", whole / 60, whole % 60);
  return fmt::format("{} h {:02} min", whole / 3600, whole / 60 % 60);
}

Tell stage_lines(Tell print, double silence) {
  return [print = std::move(print), silence, began = parallel::now()](const std::string& stage) {
    if (const double elapsed = parallel::now() - began; elapsed >= silence)
      print(fmt::format("{:>11}  {}\n", duration_text(elapsed), stage));
  };
}

std::string Progress::update(int steps_done, double time, long long iterations, double elapsed) {
  if (!is_due(steps_done, elapsed)) return "";
  const std::string line = fmt::format(
      "step {}/{} ({} %), t = {:.6g} s, {:.0f} iterations a step, {} remaining", steps_done, steps_,
      100LL * steps_done / steps_, time, 1.0 * (iterations - shown_iterations_) / (steps_done - shown_steps_),
      duration_text(elapsed / steps_done * (steps_ - steps_done)));
  shown_steps_ = steps_done;
  shown_iterations_ = iterations;
  shown_elapsed_ = elapsed;
  line_open_ = on_terminal_;
  return on_terminal_ ? "\r" + line + "\x1b[K" : line + "\n";
}

std::string Progress::interrupt() { return std::exchange(line_open_, false) ? "\n" : ""; }

// A log gets a line for each twentieth of the run, but none within 2 s of the last, and one a minute at
// least.
bool Progress::is_due(int steps_done, double elapsed) const {
  const double quiet = elapsed - shown_elapsed_;
  if (shown_steps_ == 0 || steps_done == steps_) return true;
  if (on_terminal_) return quiet >= 0.2;
  return quiet >= 60 || (quiet >= 2 && 20LL * (steps_done - shown_steps_) >= steps_);
}

}  // namespace kaname::results
