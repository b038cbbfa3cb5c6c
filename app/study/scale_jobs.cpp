#include "app/study/scale_jobs.hpp"

#include <fmt/core.h>

#include "app/study/run_plan.hpp"
#include "core/error.hpp"
#include "io/cases/solver_keys.hpp"
#include "mesh/geometry.hpp"
#include "solver/region/selection.hpp"

namespace kaname::study {
namespace {

cases::Overrides settled_overrides(const multigrid::Settings& settings) {
  const keys::Value table = cases::solver_table(settings);
  cases::Overrides overrides;
  for (const keys::Value& value : table.items) {
    if (value.key == "zone" || value.key == "arithmetic" || value.key == "halo" ||
        value.key == "steps_at_once")
      overrides.push_back(
          fmt::format("solver.{}={}", value.key,
                      value.kind == keys::Value::Kind::text ? value.text : keys::value_text(value)));
  }
  return overrides;
}

/// A study records nothing, so the case's outputs need not lie in its models.
cases::Case without_outputs(cases::Case input) {
  input.receivers.clear();
  input.sections.clear();
  input.rackings.clear();
  input.snapshots = {};
  return input;
}

mesh::Quality times(mesh::Quality quality, double factor) {
  quality.nodes = std::llround(factor * quality.nodes);
  for (mesh::MaterialShare& share : quality.materials) share.elements = std::llround(factor * share.elements);
  return quality;
}

}  // namespace

ScaleJobs::ScaleJobs(const std::filesystem::path& case_file, cases::Overrides overrides,
                     const ScalePlan& plan)
    : overrides_(std::move(overrides)),
      table_{.title = "The jobs, as forecast",
             .columns = {{.heading = "preset"},
                         {.heading = "ranks"},
                         {.heading = "tiles"},
                         {.heading = "unknowns", .decimals = -1},
                         {.heading = "MB a rank"}}} {
  const parallel::Communicator alone = parallel::Communicator::self();
  const ScaleRun& smallest = plan.runs[0];
  const cases::DryRun model =
      cases::dry_run(alone, without_outputs(cases::read_case(case_file, overrides_of(smallest))),
                     cases::Refinement::forecast);
  if (model.problem.steps < 1)
    throw InputError("{}: has no step to measure. Lengthen time.duration.", case_file.string());
  for (const ScaleRun& run : plan.runs) {
    const cases::Case input = cases::read_case(case_file, overrides_of(run));
    const double growth = 1.0 * run.tiles[0] * run.tiles[1] / (1.0 * smallest.tiles[0] * smallest.tiles[1]);
    mesh::check_share(growth * model.quality.elements(), run.ranks, "the run " + run.name());
    const mesh::Quality quality = times(model.quality, growth);
    table_.rows.push_back({run.preset, 1.0 * run.ranks, fmt::format("{}x{}", run.tiles[0], run.tiles[1]),
                           3.0 * quality.nodes, 1e-6 * bytes_per_rank(input, quality, run.ranks)});
    if (preset_to_settled_.contains(run.preset)) continue;
    if (region::uses_networks(input.solver)) region::load_networks(alone, input.solver.network);
    dynamics::Problem problem = model.problem;
    problem.solver = input.solver;
    preset_to_settled_[run.preset] = settled_overrides(settled_settings(alone, std::move(problem)));
  }
}

cases::Overrides ScaleJobs::overrides_of(const ScaleRun& run) const {
  cases::Overrides overrides = overrides_;
  overrides.push_back("solver.preset=" + run.preset);
  if (preset_to_settled_.contains(run.preset))
    std::ranges::copy(preset_to_settled_.at(run.preset), std::back_inserter(overrides));
  overrides.push_back(fmt::format("mesh.tile=[{},{}]", run.tiles[0], run.tiles[1]));
  return overrides;
}

}  // namespace kaname::study
