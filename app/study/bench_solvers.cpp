#include "app/study/bench_solvers.hpp"

#include <fmt/core.h>

#include "parallel/summed_cost.hpp"
#include "solver/dynamics/simulation.hpp"

namespace kaname::study {
namespace {

struct Outcome {
  double setup_seconds = 0;
  parallel::Cost cost;
  dynamics::Statistics statistics;
  std::vector<dynamics::Motion> motion;
};

Outcome take_steps(const parallel::Communicator& comm, dynamics::Problem problem,
                   const multigrid::Settings& settings, int steps) {
  problem.solver = settings;
  const double start = parallel::now();
  dynamics::Simulation simulation(comm, std::move(problem));
  const double setup_seconds = comm.max(parallel::now() - start);
  const parallel::Cost before = parallel::total_cost();
  while (simulation.steps_done() < steps) simulation.advance();
  parallel::Cost cost = parallel::total_cost() - before;
  cost.seconds = comm.max(cost.seconds);
  parallel::sum_work(comm, cost);
  return {setup_seconds, cost, simulation.statistics(), simulation.slab_motion()};
}

/// The relative L2 difference of the nodes' last velocities or accelerations.
double difference(const parallel::Communicator& comm, const Outcome& outcome, const Outcome& reference,
                  Point dynamics::Motion::*quantity) {
  std::array<double, 2> squares{};
  for (std::size_t n = 0; n < reference.motion.size(); ++n) {
    const Point& value = reference.motion[n].*quantity;
    squares[0] += std::pow(norm(outcome.motion[n].*quantity - value), 2);
    squares[1] += dot(value, value);
  }
  comm.sum(squares);
  return squares[0] == 0 ? 0 : std::sqrt(squares[0] / squares[1]);
}

}  // namespace

std::vector<Contender> preset_contenders(const std::vector<multigrid::Preset>& presets,
                                         const multigrid::Settings& given) {
  std::vector<Contender> contenders;
  for (const multigrid::Preset preset : presets) {
    contenders.push_back({std::string(multigrid::preset_names[static_cast<int>(preset)]),
                          multigrid::preset_settings(preset, given.tolerance)});
    contenders.back().settings.guess_tolerance = given.guess_tolerance;
  }
  return contenders;
}

std::vector<Contender> feature_contenders(const multigrid::Settings& given) {
  using precision::Format;
  std::vector<Contender> contenders = preset_contenders({multigrid::Preset::gamera}, given);
  const auto next = [&](const char* name) -> multigrid::Settings& {
    contenders.push_back({name, contenders.back().settings});
    return contenders.back().settings;
  };
  next("+ fp21 storage").storage = Format::fp21;
  next("+ fp16 halo").halo = Format::fp16;
  next("+ 2 steps at once").steps_at_once = 2;
  next("+ 4 steps at once").steps_at_once = 4;
  next("+ fp16 arithmetic").arithmetic = Format::fp16;
  return contenders;
}

std::vector<Contender> tolerance_contenders(multigrid::Settings settings) {
  std::vector<Contender> contenders;
  settings.guess_tolerance = 1;
  for (const double tolerance : {1e-10, 1e-8, 1e-7, 1e-6, 1e-5, 1e-4}) {
    settings.tolerance = tolerance;
    contenders.push_back({fmt::format("tolerance {:.0e}", tolerance), settings});
  }
  settings.tolerance = multigrid::Settings{}.tolerance;
  settings.guess_tolerance = multigrid::Settings{}.guess_tolerance;
  contenders.push_back({"default", settings});
  return contenders;
}

Table bench_solvers(const parallel::Communicator& comm, const dynamics::Problem& problem, int steps,
                    const std::string& key, const std::vector<Contender>& contenders) {
  Table table{key,
              fmt::format("The {}, a step, over the first {} steps", key, steps),
              {{"name", "solver"},
               {"setup_seconds", "set-up, s", 2},
               {"seconds", "seconds", 3},
               {"speed", "speed", 2},
               {"newton_iterations", "Newton", 1},
               {"outer_iterations", "outer", 1},
               {"fine_iterations", "fine", 1},
               {"coarse_iterations", "coarse"},
               {"region_iterations", "region"},
               {"gigaflop", "Gflop", 2},
               {"gigabytes", "GB moved", 2},
               {"halo_megabytes", "halo MB", 2},
               {"difference", "difference", -1},
               {"acceleration_difference", "in acceleration", -1}}};
  Outcome first;
  for (const Contender& contender : contenders) {
    const Outcome outcome = take_steps(comm, problem, contender.settings, steps);
    if (table.rows.empty()) first = outcome;
    const dynamics::Statistics& counts = outcome.statistics;
    const double each = 1.0 / steps;
    table.rows.push_back(
        {contender.name, outcome.setup_seconds, each * outcome.cost.seconds,
         first.cost.seconds / outcome.cost.seconds, each * counts.newton_iterations,
         each * counts.outer_iterations, each * counts.fine_iterations, each * counts.coarse_iterations,
         each * counts.region_iterations, each * outcome.cost.flop / 1e9, each * outcome.cost.bytes / 1e9,
         each * outcome.cost.halo_bytes / 1e6, difference(comm, outcome, first, &dynamics::Motion::velocity),
         difference(comm, outcome, first, &dynamics::Motion::acceleration)});
  }
  return table;
}

}  // namespace kaname::study
