#include "app/study/run_plan.hpp"

#include <algorithm>
#include <cmath>

#include "mesh/forecast.hpp"
#include "mesh/tiling.hpp"

namespace kaname::study {
namespace {

/// The sum over the elements of yielding soil of what each has.
double over_soil(const cases::Case& input, const mesh::Quality& quality, const auto& of_element) {
  double sum = 0;
  for (std::size_t m = 0; m < input.materials.size(); ++m) {
    if (input.materials[m].yields())
      sum += 1.0 * quality.materials[m].elements * of_element(input.materials[m]);
  }
  return sum;
}

/// What the files have rows for.
struct Rows {
  Rows(const cases::Case& input, const cases::DryRun& model)
      : nodes(1.0 * model.quality.nodes),
        elements(1.0 * model.quality.elements()),
        surface_nodes(2 * mesh::outer_faces(model.quality)) {
    if (!input.snapshots.box) return;
    const mesh::Part& part = model.problem.part;
    const mesh::Bounds all = mesh::tiled_bounds(part.bounds, input.mesh.tile), &box = *input.snapshots.box;
    double volume = 1;
    for (int c = 0; c < 3; ++c)
      volume *= std::max(0.0, std::min(box.max[c], part.origin[c] + all.max[c]) -
                                  std::max(box.min[c], part.origin[c] + all.min[c]));
    in_snapshots = model.share_in_box > 0 ? model.share_in_box : std::min(1.0, volume / model.quality.volume);
  }

  double nodes, elements, surface_nodes;
  double in_snapshots = 1;  ///< The share of the nodes and the elements.
};

double output_bytes(const cases::Case& input, const cases::DryRun& model, const Rows& rows) {
  const auto snapshots = [&](std::optional<double> interval) -> double {
    return interval ? 1 + model.problem.steps / input.steps_in(interval) : 0;
  };
  const auto& has = input.snapshots.has;
  const double of_node = 12.0 * std::count(has.begin(), has.begin() + cases::stress_field, true);
  const double of_element = 24.0 * std::count(has.begin() + cases::stress_field, has.end(), true);
  const double fields =
      36 * rows.nodes + 100 * rows.elements + 62 * rows.surface_nodes +
      (input.snapshots.box ? rows.in_snapshots * (24 * rows.nodes + 84 * rows.elements) : 0) +
      snapshots(input.fields_every) *
          (rows.in_snapshots * (of_node * rows.nodes + of_element * rows.elements) + 4000) +
      snapshots(input.surface_every) * (of_node * rows.surface_nodes + 4000);
  const double receivers = 1.0 * input.receivers.size();
  const double of_step = 180 + 350 * receivers + 100.0 * input.sections.size() +
                         40.0 * (input.rackings.size() + model.structures.stations.size());
  const double report = std::min(200e3 + 20 * rows.elements, 420e3);
  return fields + of_step * model.problem.steps + 5000 * (receivers + 5) +
         800.0 * model.structures.buildings.size() + report;
}

double checkpoint_bytes(const cases::Case& input, const cases::DryRun& model, const Rows& rows,
                        const std::optional<Trial>& trial) {
  constexpr double usual_share_of_springs = 0.8;  // That have yielded by the end of an earthquake.
  const bool is_tried_whole = trial && trial->steps == model.problem.steps;
  const double soil = over_soil(input, model.quality, [&](const materials::Material& material) {
    return 96 * std::max(trial ? trial->soil_layers : 0,
                         is_tried_whole ? 0 : usual_share_of_springs * (material.springs + 1));
  });
  const bool has_cut_off = input.cut_off ? *input.cut_off > 0 : soil > 0;
  const bool has_stress = input.fields_every && input.snapshots.has[cases::stress_field];
  const double levels = std::clamp(0.3 / input.step, 1.0, 30.0);
  return (has_cut_off ? 504 : 360) * rows.nodes +
         (32 + (has_stress ? 112 * rows.in_snapshots : 0)) * rows.elements +
         (264 + 4 * levels) * rows.surface_nodes + soil + 24.0 * model.problem.steps + 60e3;
}

/// Smaller elements take a few more iterations at the same time step.
double refined_flop(const cases::Case& input, const Trial& trial, double unknowns) {
  constexpr double growth = 0.07;
  const double in_a_tile = unknowns / input.mesh.tile[0] / input.mesh.tile[1];
  return trial.flop_per_unknown * std::pow(std::max(1.0, in_a_tile / trial.unknowns), growth);
}

}  // namespace

double model_bytes(const cases::Case& input, const mesh::Quality& quality) {
  const int steps_at_once = input.solver.steps_at_once;
  const double per_unknown =
      500 + 130 * steps_at_once + (input.solver.design == multigrid::Design::cycle ? 90 : 0);
  return 3 * per_unknown * quality.nodes +
         over_soil(input, quality, [&](const materials::Material& material) {
           return 80 * (material.springs + 1) + 240 * steps_at_once;
         });
}

double bytes_per_rank(const cases::Case& input, const mesh::Quality& quality, int ranks) {
  constexpr double city_libraries = 80e6;
  const double shared = (1 - 1.0 / ranks) * 3 / std::cbrt(std::max(1.0, 1.0 * quality.elements() / ranks));
  return program_bytes + (input.mesh.city ? city_libraries : 0) +
         (1 + shared) * model_bytes(input, quality) / ranks;
}

RunPlan plan_run(const cases::Case& input, const cases::DryRun& model, const std::optional<Trial>& trial,
                 int ranks) {
  constexpr std::array<double, multigrid::preset_names.size()> usual_flop{11e3, 17e3, 45e3, 130e3};
  const Rows rows(input, model);
  const double flop_per_unknown =
      trial ? refined_flop(input, *trial, 3 * rows.nodes) : usual_flop[static_cast<int>(input.solver.preset)];
  return {.ranks = ranks,
          .bytes_per_rank = bytes_per_rank(input, model.quality, ranks),
          .flop = flop_per_unknown * 3 * rows.nodes * model.problem.steps,
          .trial_steps = trial ? trial->steps : 0,
          .output_bytes = output_bytes(input, model, rows),
          .checkpoint_bytes = checkpoint_bytes(input, model, rows, trial)};
}

}  // namespace kaname::study
