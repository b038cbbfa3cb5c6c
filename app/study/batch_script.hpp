#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/study/scale_plan.hpp"

namespace kaname::study {

enum class Scheduler { slurm, pjm };

/// What a batch job asks for. What is empty or 0 is left to the site.
struct Allocation {
  Scheduler scheduler = Scheduler::slurm;
  int ranks_per_node = 0;
  std::optional<Torus> torus;
  std::string account;
  std::string queue;
  double seconds = 1800;
  std::vector<std::string> modules;
  int gpus_per_node = 0;

  /// Throws InputError for a name that a scheduler's directive cannot hold.
  void check() const;
};

/// A batch script that runs `lines` in the present working directory, until one fails.
std::string batch_script(const Allocation& allocation, const ScaleRun& run,
                         const std::vector<std::string>& lines);

}  // namespace kaname::study
