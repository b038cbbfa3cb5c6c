#include "app/check_plan.hpp"

#include <fmt/core.h>

#include <cmath>

namespace kaname::app {
namespace {

std::string bytes_text(double bytes) {
  constexpr std::string_view prefixes = "kMGTPE";
  const int power = std::clamp(static_cast<int>(std::log10(1.001 * bytes) / 3), 1, 6);
  return fmt::format("{:.3g} {}B", bytes / std::pow(1000, power), prefixes[power - 1]);
}

}  // namespace

results::Json ShownPlan::json() const {
  const auto whole = [](double count) {
    return count < 9e18 ? results::Json(std::llround(count)) : results::Json(count);
  };
  return {{"ranks", run.ranks},
          {"elements", elements},
          {"dofs", dofs},
          {"bytes_per_rank", whole(run.bytes_per_rank)},
          {"meshing_bytes", meshing_bytes},
          {"flop", run.flop},
          {"trial_steps", run.trial_steps},
          {"output_bytes", whole(run.output_bytes)},
          {"checkpoint_bytes", whole(run.checkpoint_bytes)}};
}

std::string ShownPlan::text() const {
  return fmt::format(
      "\nplan        {} rank{}, with about {} elements and {} unknowns each\n"
      "memory      {} a rank; the first takes {} while it makes the coarse mesh\n"
      "operations  {:.2g}, {}\n"
      "output      {}, and {} for each checkpoint\n",
      run.ranks, run.ranks > 1 ? "s" : "", elements / run.ranks, dofs / run.ranks,
      bytes_text(run.bytes_per_rank), bytes_text(1.0 * meshing_bytes), run.flop,
      run.trial_steps > 0 ? fmt::format("from {} steps on the coarse mesh", run.trial_steps)
                          : "within a factor of two or three, as the coarse mesh is too large to try",
      bytes_text(run.output_bytes), bytes_text(run.checkpoint_bytes));
}

}  // namespace kaname::app
