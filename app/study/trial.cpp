#include "app/study/trial.hpp"

#include <numeric>

#include "parallel/profile.hpp"
#include "solver/dynamics/simulation.hpp"
#include "solver/dynamics/state.hpp"

namespace kaname::study {
namespace {

constexpr int least_trial_steps = 4, most_trial_steps = 40;

bool is_small_enough(const parallel::Communicator& comm, const dynamics::Problem& problem) {
  constexpr double most_elements = 800'000;
  return comm.max(static_cast<double>(problem.part.element_ids.size())) <= most_elements;
}

void leave_formats(multigrid::Settings& settings) { settings.open = {.zone = settings.open.zone}; }

/// The step by which a twentieth of the motion's energy has passed, or at which the first source sets in.
int onset_of(const dynamics::Problem& problem) {
  if (problem.acceleration.empty()) {
    double time = HUGE_VAL;
    for (const dynamics::Source& source : problem.sources)
      time = std::min(time, source.centre - 3 * source.sigma);
    return static_cast<int>(std::clamp((time - problem.start) / problem.step, 0.0, 1.0 * problem.steps));
  }
  std::vector<double> sums(problem.acceleration.size());
  std::transform_inclusive_scan(problem.acceleration.begin(), problem.acceleration.end(), sums.begin(),
                                std::plus(), [](const Point& a) { return dot(a, a); });
  return static_cast<int>(std::ranges::lower_bound(sums, sums.back() / 20) - sums.begin());
}

void start_at_onset(dynamics::Problem& problem) {
  const int skipped = std::clamp(onset_of(problem), 0, std::max(problem.steps - most_trial_steps, 0));
  if (!problem.acceleration.empty())
    problem.acceleration.erase(problem.acceleration.begin(), problem.acceleration.begin() + skipped);
  problem.start += skipped * problem.step;
  problem.steps -= skipped;
}

double mean_soil_layers(const parallel::Communicator& comm, const dynamics::State& state) {
  std::array<double, 2> sums{};
  for (const terms::SoilMemory::Pack& pack : precision::download(state.solid.memory().packs)) {
    if (pack.needs.yields) sums = {sums[0] + pack.depth + 1, sums[1] + 1};
  }
  comm.sum(sums);
  return sums[0] / std::max(sums[1], 1.0);
}

}  // namespace

std::optional<Trial> try_steps(const parallel::Communicator& comm, dynamics::Problem problem) {
  constexpr double flop_of_a_rank = 2e11;
  const int planned = problem.steps;
  if (planned < 1 || !is_small_enough(comm, problem)) return std::nullopt;
  start_at_onset(problem);
  leave_formats(problem.solver);
  dynamics::Simulation simulation(comm, std::move(problem));
  const double before = parallel::total_cost().flop;
  std::vector<double> spent{0};
  while (simulation.steps_done() < std::min(planned, most_trial_steps) &&
         (simulation.steps_done() < least_trial_steps || spent.back() < flop_of_a_rank * comm.size())) {
    simulation.advance();
    spent.push_back(comm.sum(parallel::total_cost().flop - before));
  }
  const int steps = simulation.steps_done(), first_half = steps / 2;
  const double later = (spent[steps] - spent[first_half]) / (steps - first_half);
  const double unknowns = 3 * static_cast<double>(simulation.node_count());
  return Trial{steps, unknowns, (spent[steps] + later * (planned - steps)) / planned / unknowns,
               mean_soil_layers(comm, simulation.state())};
}

multigrid::Settings settled_settings(const parallel::Communicator& comm, dynamics::Problem problem) {
  leave_formats(problem.solver);
  multigrid::Settings settings = problem.solver;
  if (settings.open.zone && is_small_enough(comm, problem))
    settings.zone = dynamics::Simulation(comm, std::move(problem)).settings().zone;
  settings.open = {};
  return settings;
}

}  // namespace kaname::study
