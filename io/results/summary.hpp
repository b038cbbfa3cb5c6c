#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/cases/case.hpp"
#include "io/results/findings.hpp"
#include "io/results/profile.hpp"
#include "solver/dynamics/simulation.hpp"

namespace kaname::results {

/// What `summary.json` tells of a run, over all ranks.
struct Summary {
  std::optional<std::string> failure;  ///< Why the run ended early.
  std::optional<std::string> stop;     ///< Why it stopped at a checkpoint.
  int resumed_from = 0;                ///< The step at which the last job began.
  int ranks = 0;
  std::int64_t elements = 0;
  std::int64_t dofs = 0;
  int steps = 0;  ///< Those done.
  int planned_steps = 0;
  double total_seconds = 0;
  double setup_seconds = 0;
  double output_seconds = 0;
  parallel::Cost stepping;           ///< Seconds are the root's, and counts are summed over ranks.
  parallel::Cost steps_and_records;  ///< For its launches and waits, which are the busiest rank's.
  dynamics::Statistics statistics;
  multigrid::Settings settings;
  std::int64_t peak_bytes_per_rank = 0;
  std::int64_t peak_bytes = 0;  ///< Summed over ranks.
  std::optional<std::int64_t> device_bytes_per_rank;
  std::vector<std::string> devices;  ///< By rank.
  std::vector<Point> receiver_positions;
  Profile profile;
  Findings findings;
  std::vector<std::string> warnings;  ///< Other than those of the findings.
};

std::string summary_json(const cases::Case& input, const Summary& summary);

}  // namespace kaname::results
