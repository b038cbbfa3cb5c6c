#pragma once

#include <string>
#include <vector>

#include "app/study/table.hpp"
#include "parallel/communicator.hpp"
#include "solver/dynamics/problem.hpp"

namespace kaname::study {

struct Contender {
  std::string name;
  multigrid::Settings settings;
};

/// The presets as they come, at the given tolerances.
std::vector<Contender> preset_contenders(const std::vector<multigrid::Preset>& presets,
                                         const multigrid::Settings& given);

/// `gamera`, and then each of MOTHRA's savings turned on in turn, on top of those before.
std::vector<Contender> feature_contenders(const multigrid::Settings& given);

/// The given solver at tolerances from 1e-10 up.
std::vector<Contender> tolerance_contenders(multigrid::Settings settings);

/// Takes the problem's first steps with each contender, and compares them with the first. Collective.
Table bench_solvers(const parallel::Communicator& comm, const dynamics::Problem& problem, int steps,
                    const std::string& key, const std::vector<Contender>& contenders);

}  // namespace kaname::study
