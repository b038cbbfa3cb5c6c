#include "app/study/batch_script.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "app/study/scale_launch.hpp"
#include "core/error.hpp"
#include "io/text/words.hpp"

namespace kaname::study {
namespace {

std::string clock_text(double seconds) {
  const long long whole = std::llround(seconds);
  return fmt::format("{:02}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

std::string slurm_directives(const Allocation& allocation, const ScaleRun& run) {
  std::string text =
      fmt::format("#SBATCH --job-name=kaname-{}\n#SBATCH --ntasks={}\n", run.name(), run.ranks);
  if (const int each = std::min(allocation.ranks_per_node, run.ranks); each > 0)
    text += fmt::format("#SBATCH --nodes={}\n#SBATCH --ntasks-per-node={}\n", (run.ranks + each - 1) / each,
                        each);
  if (allocation.gpus_per_node > 0)
    text += fmt::format("#SBATCH --gpus-per-node={}\n", allocation.gpus_per_node);
  if (!allocation.account.empty()) text += fmt::format("#SBATCH --account={}\n", allocation.account);
  if (!allocation.queue.empty()) text += fmt::format("#SBATCH --partition={}\n", allocation.queue);
  return text + fmt::format("#SBATCH --exclusive\n#SBATCH --time={}\n", clock_text(allocation.seconds));
}

std::string pjm_directives(const Allocation& allocation, const ScaleRun& run) {
  const int each = allocation.ranks_per_node;
  std::string nodes = std::to_string((run.ranks + each - 1) / each);
  if (const std::optional<Torus>& torus = allocation.torus)
    nodes = fmt::format("{}:torus", fmt::join(torus->shape.begin(), torus->shape.begin() + torus->axes, "x"));
  std::string text = fmt::format(
      "#PJM -N \"kaname-{}\"\n#PJM -L \"node={}\"\n#PJM -L \"elapse={}\"\n#PJM --mpi "
      "\"max-proc-per-node={}\"\n",
      run.name(), nodes, clock_text(allocation.seconds), each);
  if (!allocation.account.empty()) text += fmt::format("#PJM -g {}\n", allocation.account);
  if (!allocation.queue.empty()) text += fmt::format("#PJM -L \"rscgrp={}\"\n", allocation.queue);
  return text;
}

}  // namespace

void Allocation::check() const {
  const auto check_name = [](std::string_view option, const std::string& name) {
    // Slurm's accounts may be such as "abc@v100".
    if (const std::string plain = text::replace_all(name, "@", "_");
        name.empty() || shell_word(plain) == plain)
      return;
    throw InputError("{} '{}' may hold only letters, digits and _-./=,:+@.", option, text::excerpt(name));
  };
  check_name("--account", account);
  check_name("--queue", queue);
  for (const std::string& name : modules) check_name("--modules", name);
  if (seconds <= 0) throw InputError("--time must be more than 0, as in 0:30.");
}

std::string batch_script(const Allocation& allocation, const ScaleRun& run,
                         const std::vector<std::string>& lines) {
  const auto directives = allocation.scheduler == Scheduler::slurm ? slurm_directives : pjm_directives;
  const std::string modules = allocation.modules.empty() ? ""
                                                         : fmt::format("module load {} || exit\n",
                                                                       fmt::join(allocation.modules, " "));
  return fmt::format("#!/bin/bash\n{}\n{}cd {} || exit\n{}\n", directives(allocation, run), modules,
                     shell_word(std::filesystem::current_path()), fmt::join(lines, " || exit\n"));
}

}  // namespace kaname::study
