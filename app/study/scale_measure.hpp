#pragma once

#include "app/study/torus.hpp"
#include "io/cases/case.hpp"
#include "io/results/json.hpp"

namespace kaname::study {

/// What one run of a scaling study measured. Times and counts are those of one step, on average.
struct ScaleRecord {
  double elements = 0;
  double dofs = 0;
  double steps = 0;
  double setup_seconds = 0;
  double seconds = 0;
  double busy_seconds = 0;       ///< Of the busiest rank, without its waiting for others.
  double processor_seconds = 0;  ///< The same, but only while it had a processor.
  double processor_share = 1;    ///< Of the time on the wall, the least for which a rank had one.
  double outer_iterations = 0;
  double flop = 0;
  double imbalance = 1;  ///< The most operations of a rank, over the mean.
  double halo_bytes = 0;
  double most_halo_bytes = 0;  ///< That one rank sends.
  double exchanges = 0;
  double reductions = 0;
  double peak_bytes = 0;      ///< The largest resident size of a rank.
  double model_bytes = 0;     ///< The most that a rank grew with its model, MPI's shared buffers aside.
  double ranks_per_core = 0;  ///< On the fullest node, counting threads.

  results::Json details = results::Json::object();  ///< The machine, the settings and the phases.

  bool oversubscribed() const { return ranks_per_core > 1; }
  /// Whether something else took the processors.
  bool is_disturbed() const { return !oversubscribed() && processor_share < 0.9; }
};

struct ScaleMeasurement {
  ScaleRecord record;
  Traffic traffic;  ///< On the root, if asked for.
  std::vector<std::string> warnings;
};

/// Sets a case up and takes at most `steps` of its steps, keeping no results. Collective.
ScaleMeasurement measure_run(const parallel::Communicator& comm, const cases::Case& input, int steps,
                             bool with_traffic);

}  // namespace kaname::study
