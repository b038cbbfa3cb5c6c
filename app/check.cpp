#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "app/check_plan.hpp"
#include "app/check_soils.hpp"
#include "app/check_structures.hpp"
#include "app/commands.hpp"
#include "core/error.hpp"
#include "io/cases/dry_run.hpp"
#include "io/cases/resolution.hpp"
#include "io/cases/structures.hpp"
#include "io/results/checks.hpp"
#include "io/results/description.hpp"
#include "io/results/json.hpp"
#include "io/results/progress.hpp"
#include "io/results/soils.hpp"
#include "mesh/geometry.hpp"
#include "mesh/tiling.hpp"
#include "parallel/backend.hpp"
#include "parallel/profile.hpp"
#include "solver/region/selection.hpp"

namespace kaname::app {
namespace {

using cases::steps_per_period;
using results::Json;

/// What `check` has found out.
struct Findings : cases::DryRun {
  const cases::Case& input;
  int ranks = 0;
  std::optional<ShownPlan> plan;
  std::vector<materials::Material> soils;  ///< Those in use, each with its bands of depth.
  std::vector<double> material_to_height;  ///< The mean of its elements.
  double device_bytes = 0;                 ///< Of the smallest GPU; 0 if none is known.
  std::vector<std::string> devices;
  std::vector<std::string> unstressed;  ///< The materials that gravity takes for structures.

  std::int64_t dofs() const { return 3 * quality.nodes; }
  double step_frequency() const { return 1 / (steps_per_period * input.step); }

  std::int64_t elements() const { return quality.elements(); }
  /// Over all ranks.
  std::int64_t memory_bytes() const {
    return std::llround(std::min(study::model_bytes(input, quality) + study::program_bytes * ranks, 9e18));
  }

  /// The host keeps the mesh and its numbering, and a GPU needs room for its driver.
  std::int64_t device_need() const { return (memory_bytes() - 100 * dofs()) / ranks + 600'000'000; }
  std::optional<std::string> device_warning() const {
    if (device_bytes == 0 || static_cast<double>(device_need()) <= device_bytes) return std::nullopt;
    return fmt::format(
        "each rank needs about {:.1f} GB on its GPU, which has {:.1f} GB. Use more GPUs, or a coarser mesh.",
        1e-9 * device_need(), 1e-9 * device_bytes);
  }
  std::vector<std::size_t> materials_in_use() const {
    std::vector<std::size_t> used;
    for (std::size_t m = 0; m < quality.materials.size(); ++m) {
      if (quality.materials[m].elements > 0) used.push_back(m);
    }
    return used;
  }
  /// All but the buildings' own, of which there may be thousands.
  std::vector<std::size_t> materials_to_list() const {
    std::vector<std::size_t> listed = materials_in_use();
    std::erase_if(listed,
                  [&](std::size_t m) { return m + structures.buildings.size() >= input.materials.size(); });
    return listed;
  }
  double frequency(std::size_t material) const {
    return cases::resolved_frequency(input.materials[material], quality.materials[material].max_size,
                                     material_to_height[material]);
  }
  double mesh_frequency() const {
    return frequency(std::ranges::min(materials_in_use(), {}, [&](std::size_t m) { return frequency(m); }));
  }
};

std::string as_json(const Findings& found) {
  const mesh::Quality& quality = found.quality;
  Json json{{"title", found.input.title},
            {"elements", found.elements()},
            {"dofs", found.dofs()},
            {"volume", quality.volume},
            {"steps", found.problem.steps}};
  json["resolved_frequency"] = {{"mesh", found.mesh_frequency()}, {"step", found.step_frequency()}};
  for (const std::size_t m : found.materials_to_list()) {
    const mesh::MaterialShare& share = quality.materials[m];
    json["materials"][found.input.materials[m].name] = {{"elements", share.elements},
                                                        {"volume", share.volume},
                                                        {"mean_size", share.mean_size},
                                                        {"max_size", share.max_size},
                                                        {"resolved_frequency", found.frequency(m)}};
  }
  json["soils"] = results::soils_json(found.soils);
  if (found.input.gravity) json["gravity"]["structures"] = found.unstressed;
  json["quality"] = {{"min_shape", quality.min_shape},
                     {"median_shape", quality.median_shape},
                     {"poor_elements", quality.poor_elements}};
  json["buildings"] = buildings_json(found.structures);
  json["footprints"] = building_list_json(found.structures, found.input.sticks.get());
  json["memory"] = {{"ranks", found.ranks}, {"estimated_bytes", found.memory_bytes()}};
  if (found.device_bytes > 0) {
    json["memory"]["device_bytes_per_rank"] = found.device_need();
    json["memory"]["device_capacity"] = std::llround(found.device_bytes);
    json["devices"] = found.devices;
  }
  if (found.plan) json["plan"] = found.plan->json();
  json["warnings"] = found.warnings;
  return results::json_text(json);
}

std::string as_text(const Findings& found) {
  const mesh::Quality& quality = found.quality;
  std::string text = fmt::format("{}\n", found.input.title);
  text += fmt::format("size      {}{} elements, {} unknowns, {:.6g} m3\n",
                      found.plan && found.input.mesh.is_refined() ? "about " : "", found.elements(),
                      found.dofs(), quality.volume);
  text += fmt::format("time      {} steps of {} s, from {} s\n", found.problem.steps, found.input.step,
                      found.input.start);
  text += fmt::format(
      "resolves  {:.3g} Hz in the mesh ({} elements a wavelength), {:.3g} Hz in time ({} steps a period)\n",
      found.mesh_frequency(), cases::elements_per_wavelength, found.step_frequency(), steps_per_period);
  text +=
      fmt::format("quality   shape {:.2f} in the median and {:.2g} at worst, at {}; {} elements below {}\n",
                  quality.median_shape, quality.min_shape, mesh::to_text(quality.worst_position),
                  quality.poor_elements, mesh::Quality::poor_shape);
  text += fmt::format("memory    about {:.0f} MB in all on {} rank{}\n", 1e-6 * found.memory_bytes(),
                      found.ranks, found.ranks > 1 ? "s" : "");
  if (found.input.gravity) {
    text +=
        fmt::format("gravity   {:g} m/s2; the materials of structures, which start unstressed: {}\n",
                    found.input.gravity->acceleration,
                    found.unstressed.empty() ? "none" : fmt::to_string(fmt::join(found.unstressed, ", ")));
  }
  if (found.device_bytes > 0)
    text += fmt::format("GPU       about {:.1f} of {:.1f} GB on each\n", 1e-9 * found.device_need(),
                        1e-9 * found.device_bytes);
  text += fmt::format("\n{:<20}{:>12}{:>14}{:>14}{:>14}\n", "material", "elements", "mean size, m",
                      "largest, m", "resolves, Hz");
  for (const std::size_t m : found.materials_to_list()) {
    const mesh::MaterialShare& share = quality.materials[m];
    text += fmt::format("{:<20}{:>12}{:>14.4g}{:>14.4g}{:>14.4g}\n", found.input.materials[m].name,
                        share.elements, share.mean_size, share.max_size, found.frequency(m));
  }
  text += buildings_text(found.structures, found.input.sticks.get());
  return text + soils_text(found.soils) + (found.plan ? found.plan->text() : "") +
         "\nThe case is ready to run.\n";
}

class Check : public Command {
 public:
  Usage usage() override {
    return {"check", "Validates a case and reports its size, resolved frequency, mesh quality and memory",
            "kaname check site.toml --set mesh.size=2",
            case_.options(
                {{"--ranks", &ranks_, "Plans a run on so many ranks, without refining the mesh", "N",
                  Range{1, mesh::max_ranks}},
                 {"--gpu-memory", &gpu_gigabytes_,
                  "To compare the need with; by default, that of the GPUs in use", "GB", Range{0.1, 1e6}},
                 json_option(json_)})};
  }

  void run(const parallel::Communicator& comm) const override {
    cases::Case input = case_.read(comm);
    if (region::uses_networks(input.solver)) region::load_networks(comm, input.solver.network);
    input.mesh.tell = results::stage_lines(tell_aside, results::short_meshing);
    Findings found{
        cases::dry_run(comm, input, ranks_ > 0 ? cases::Refinement::forecast : cases::Refinement::made),
        input, ranks_ > 0 ? ranks_ : comm.size()};
    if (ranks_ > 0) found.plan = make_plan(comm, found);
    dynamics::Problem& problem = found.problem;
    if (input.gravity) found.unstressed = results::structure_names(comm, input, problem);
    input.materials = cases::mesh_materials(input, found.structures);
    std::ranges::copy_if(results::materials_in_use(comm, input, problem), std::back_inserter(found.soils),
                         &materials::Material::yields);
    found.material_to_height = cases::mean_heights(comm, problem);
    const bool is_forecast = found.plan && input.mesh.is_refined();
    for (std::size_t m = 0; is_forecast && m < input.materials.size(); ++m) {
      double& height = found.material_to_height[m];
      height = std::min(
          std::ldexp(height, -input.mesh.refine),
          input.mesh.refine_to ? cases::refined_size(input.materials[m], *input.mesh.refine_to) : HUGE_VAL);
    }
    problem.sources = input.sources;
    problem.part.bounds = mesh::tiled_bounds(problem.part.bounds, input.mesh.tile);
    const std::vector<float> no_strains(problem.part.mesh.elements.size());
    const results::Findings judged{
        .checks = results::check_model(comm, input, problem, found.structures, no_strains,
                                       is_forecast ? std::optional(found.mesh_frequency()) : std::nullopt)};
    std::ranges::move(judged.warnings(), std::back_inserter(found.warnings));
    const std::optional<parallel::Device> device = parallel::device();
    found.device_bytes = gpu_gigabytes_ > 0 ? 1e9 * gpu_gigabytes_ : comm.min(device ? device->bytes : 0);
    found.devices = parallel::device_names(comm);
    for (const auto& warning : {found.device_warning(), parallel::shared_device_warning(found.devices)}) {
      if (warning) found.warnings.push_back(*warning);
    }
    warn(found.warnings);
    comm.on_root([&] { say(json_ ? as_json(found) : as_text(found)); });
  }

 private:
  /// Progress is no part of the answer, and is not for a file of warnings either.
  static void tell_aside(const std::string& line) {
    if (parallel::Communicator::world().is_root() && isatty(STDERR_FILENO) != 0)
      std::fputs(line.c_str(), stderr);
  }

  ShownPlan make_plan(const parallel::Communicator& comm, const Findings& found) const {
    mesh::check_share(static_cast<double>(found.elements()), ranks_, found.input.name);
    const std::int64_t meshing_bytes = parallel::peak_memory_bytes();
    found.input.mesh.tell("trying some steps on the coarse mesh");
    return {study::plan_run(found.input, found, study::try_steps(comm, found.problem), ranks_),
            found.elements(), found.dofs(), meshing_bytes};
  }

  CaseArguments case_;
  int ranks_ = 0;
  double gpu_gigabytes_ = 0;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_check() { return std::make_unique<Check>(); }

}  // namespace kaname::app
