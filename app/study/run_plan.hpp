#pragma once

#include "app/study/trial.hpp"
#include "io/cases/dry_run.hpp"

/// What a run will take, by arithmetic. The constants are fitted to measured runs.
namespace kaname::study {

/// A rank's size before it has a model.
inline constexpr double program_bytes = 32e6;

/// Over all ranks, without the program itself.
double model_bytes(const cases::Case& input, const mesh::Quality& quality);

/// While it steps, with the program and with the nodes that it shares.
double bytes_per_rank(const cases::Case& input, const mesh::Quality& quality, int ranks);

struct RunPlan {
  int ranks = 0;
  double bytes_per_rank = 0;
  double flop = 0;              ///< Of all steps on all ranks.
  int trial_steps = 0;          ///< From which `flop` comes; 0 if it is only what is usual for the preset.
  double output_bytes = 0;      ///< The result folder, without its checkpoints.
  double checkpoint_bytes = 0;  ///< One, at the run's end.
};

RunPlan plan_run(const cases::Case& input, const cases::DryRun& model, const std::optional<Trial>& trial,
                 int ranks);

}  // namespace kaname::study
