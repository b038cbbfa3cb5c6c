#include "app/study/train_score.hpp"

#include <fmt/core.h>

#include <map>

#include "solver/dynamics/linear_system.hpp"
#include "solver/multigrid/noise.hpp"
#include "solver/region/selection.hpp"

namespace kaname::study {
namespace {

constexpr std::array tolerances{0.03, 0.06, 0.12, 0.2, 0.3, 0.4, 0.5, 0.65, 0.8, 0.9};

/// Indices into `tolerances`, for the coarse solve, the fine one and the region's.
using Rungs = std::array<int, 3>;

struct Trial {
  double flop = 0;
  krylov::Iterations iterations;
};

precision::Field<double> random_load(const dynamics::Model& model) {
  precision::Field<double> load("random load", model.level.nodes());
  load.upload(multigrid::rough_load(model.body, model.level.dof_map()));
  return load;
}

std::string name_of(multigrid::Region choice) {
  return std::string(multigrid::region_names[static_cast<int>(choice)]);
}

/// Finds the cheapest inner tolerances for one region, a rung at a time.
class Tuner {
 public:
  Tuner(const dynamics::Model& model, const region::Selection& selection)
      : model_(model), selection_(selection), load_(random_load(model)) {}

  Rungs best() {
    const bool has_region = selection_.fraction > 0;
    Rungs best = has_region ? Rungs{6, 5, 4} : Rungs{3, 5, 0};
    for (Rungs last{-1}; best != last;) {
      last = best;
      for (int axis = 0; axis < (has_region ? 3 : 2); ++axis) {
        for (const int direction : {1, -1}) descend(best, axis, direction);
      }
    }
    return best;
  }

  const Trial& trial(const Rungs& rungs) {
    if (!trials_.contains(rungs)) trials_[rungs] = solve(rungs);
    return trials_[rungs];
  }

 private:
  void descend(Rungs& best, int axis, int direction) {
    for (Rungs next = best; next[axis] += direction, next[axis] >= 0 && next[axis] < tolerances.size();
         best = next) {
      const double to_beat = trial(best).flop;
      if (!(trial(next).flop < to_beat)) return;
    }
  }

  Trial solve(const Rungs& rungs) const {
    multigrid::Settings settings = multigrid::preset_settings(multigrid::Preset::gamera, 1e-6);
    settings.max_iterations = 5000;
    settings.coarse_tolerance = tolerances[rungs[0]];
    settings.region_tolerance = tolerances[rungs[2]];
    settings.fine_tolerance = tolerances[rungs[1]];
    multigrid::Solver solver(model_.body, model_.level, settings, selection_.vertex_is_chosen);
    const double before = parallel::total_cost().flop;
    dynamics::solve_elastic(model_.level, solver, load_, precision::Field<double>("solution", load_.nodes()));
    return {model_.level.comm().sum(parallel::total_cost().flop - before), solver.iterations()};
  }

  const dynamics::Model& model_;
  const region::Selection& selection_;
  precision::Field<double> load_;
  std::map<Rungs, Trial> trials_;
};

}  // namespace

Table score_network(const parallel::Communicator& comm, const ModelSource& model,
                    const std::string& network) {
  using enum multigrid::Region;
  const dynamics::Model built(comm, model.make(comm));
  Table table{model.name,
              fmt::format("{}: {} elements", model.name, comm.sum(std::int64_t{built.level.element_count()})),
              {{"region", "region"},
               {"region_fraction", "share", 3},
               {"gigaflop", "Gflop", 2},
               {"relative", "of none", 3},
               {"coarse_tolerance", "coarse tol.", 2},
               {"region_tolerance", "region tol.", 2},
               {"fine_tolerance", "fine tol.", 2},
               {"outer_iterations", "outer"},
               {"coarse_iterations", "coarse"},
               {"region_iterations", "region"},
               {"fine_iterations", "fine"}}};
  double without = 0;
  for (const multigrid::Region choice : {none, rule, measured, ann}) {
    const region::Selection selection = region::select(
        comm, built.body, {.design = multigrid::Design::cascade, .region = choice, .network = network});
    Tuner tuner(built, selection);
    const Rungs rungs = tuner.best();
    const auto& [flop, iterations] = tuner.trial(rungs);
    if (choice == none) without = flop;
    table.rows.push_back(
        {name_of(choice), selection.fraction, flop / 1e9, flop / without, tolerances[rungs[0]],
         selection.fraction > 0 ? Table::Cell(tolerances[rungs[2]]) : "-", tolerances[rungs[1]],
         1.0 * iterations.outer, 1.0 * iterations.coarse, 1.0 * iterations.region, 1.0 * iterations.fine});
  }
  return table;
}

Table score_corrections(const parallel::Communicator& comm, const ModelSource& model,
                        const std::string& network) {
  using enum multigrid::Region;
  const dynamics::Model built(comm, model.make(comm));
  const precision::Field<double> load = random_load(built);
  Table table{model.name,
              fmt::format("{}: the cures, in a cycle", model.name),
              {{"region", "region"},
               {"zone", "zone"},
               {"work", "Gflop + GB", 2},
               {"relative", "of none", 3},
               {"smoothing_degree", "degree"},
               {"zone_degree", "zone degree"},
               {"outer_iterations", "outer"}}};
  double without = 0;
  for (const auto& [region, zone] :
       std::vector<std::pair<multigrid::Region, multigrid::Region>>{{none, none},
                                                                    {rule, none},
                                                                    {none, rule},
                                                                    {rule, rule},
                                                                    {rule, measured},
                                                                    {rule, ann},
                                                                    {ann, ann}}) {
    multigrid::Settings settings = multigrid::preset_settings(multigrid::Preset::automatic);
    std::tie(settings.region, settings.zone, settings.network) = std::tie(region, zone, network);
    settings.tolerance = 1e-6;
    settings.max_iterations = 5000;
    settings.open = {};
    const region::Selection selection = region::select(comm, built.body, settings);
    multigrid::Solver solver(built.body, built.level, settings, selection.vertex_is_chosen,
                             selection.vertex_in_zone);
    const parallel::Cost before = parallel::total_cost();
    dynamics::solve_elastic(built.level, solver, load, precision::Field<double>("solution", load.nodes()));
    const parallel::Cost cost = parallel::total_cost() - before;
    const double work = comm.sum(cost.flop + cost.bytes);
    if (table.rows.empty()) without = work;
    table.rows.push_back({name_of(region), name_of(zone), work / 1e9, work / without,
                          1.0 * solver.settings().smoothing_degree, 1.0 * solver.settings().zone_degree,
                          1.0 * solver.iterations().outer});
  }
  return table;
}

}  // namespace kaname::study
