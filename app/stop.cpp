#include "app/stop.hpp"

#include <algorithm>
#include <atomic>
#include <csignal>
#include <regex>

#include "core/error.hpp"
#include "parallel/profile.hpp"

namespace kaname::app {
namespace {

const double process_began = parallel::now();

enum class StopCause { none, wall_time, user_signal, termination };
std::atomic<StopCause> signalled = StopCause::none;

void note_signal(int number) {
  signalled = number == SIGTERM ? StopCause::termination : StopCause::user_signal;
}

}  // namespace

double parse_wall_time(const std::string& text, std::string_view option) {
  std::smatch parts;
  if (text.size() > 20 ||
      !std::regex_match(text, parts, std::regex(R"((?:(\d+)-)?(\d+):([0-5]\d)(?::([0-5]\d))?)"))) {
    throw InputError("{} is '{:.40}', but it must be H:MM, H:MM:SS or D-H:MM, such as 11:30.", option, text);
  }
  const auto part = [&](int k) { return parts[k].matched ? std::stod(parts[k]) : 0; };
  return ((part(1) * 24 + part(2)) * 60 + part(3)) * 60 + part(4);
}

StopRule::StopRule(std::optional<double> wall_time) {
  // The margin is for the job's own start, for the last results, and for a first checkpoint of unknown cost.
  if (wall_time) deadline_ = process_began + *wall_time - std::min(0.05 * *wall_time, 600.0);
  struct sigaction action {};
  action.sa_handler = note_signal;
  action.sa_flags = SA_RESTART;
  for (const int number : {SIGTERM, SIGUSR1}) sigaction(number, &action, nullptr);
}

std::optional<std::string> StopRule::reason(const parallel::Communicator& comm, double longest_step,
                                            double longest_checkpoint) const {
  const bool is_late =
      longest_step > 0 && parallel::now() + 2 * (longest_step + longest_checkpoint) > deadline_;
  const StopCause own = std::max(signalled.load(), is_late ? StopCause::wall_time : StopCause::none);
  switch (static_cast<StopCause>(comm.max(static_cast<int>(own)))) {
    case StopCause::wall_time:
      return "ahead of --wall-time";
    case StopCause::user_signal:
      return "on SIGUSR1";
    case StopCause::termination:
      return "on SIGTERM";
    default:
      return std::nullopt;
  }
}

}  // namespace kaname::app
