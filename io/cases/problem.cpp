#include "io/cases/problem.hpp"

#include <algorithm>
#include <functional>
#include <limits>
#include <numeric>

#include "core/error.hpp"
#include "io/cases/confinement.hpp"
#include "io/cases/deconvolution.hpp"
#include "io/cases/footings.hpp"
#include "io/cases/geostatic.hpp"
#include "io/cases/locate.hpp"
#include "io/cases/resolution.hpp"
#include "io/cases/seed.hpp"
#include "io/cases/sides.hpp"
#include "io/cases/structures.hpp"
#include "io/cases/tuning.hpp"
#include "io/cases/unrecorded_mesh.hpp"
#include "mesh/balance.hpp"
#include "mesh/enlarge.hpp"
#include "mesh/forecast.hpp"
#include "mesh/geometry.hpp"
#include "mesh/survey.hpp"
#include "mesh/tiling.hpp"

namespace kaname::cases {
namespace {

using Warnings = std::vector<std::string>;

void append(Warnings& warnings, const Warnings& more) {
  warnings.insert(warnings.end(), more.begin(), more.end());
}

/// This rank's share of the mesh before it is refined.
mesh::Piece coarse_piece(const parallel::Communicator& comm, const Case& input, mesh::Structures& structures,
                         Warnings& warnings) {
  const MeshSpec& spec = input.mesh;
  const std::vector<int> weights = material_weights(input);
  const double tiles = 1.0 * spec.tile[0] * spec.tile[1];
  const auto check_size = [&](std::int64_t seed_elements) {
    mesh::check_share(std::pow(8.0, spec.refine) * tiles * static_cast<double>(comm.sum(seed_elements)),
                      comm.size(), input.name + ": mesh.refine with mesh.tile");
  };
  comm.on_root([&] { structures = known_structures(input); });
  share(comm, structures);
  if (std::optional<mesh::Piece> slice = tiles == 1 ? slice_seed(comm, input, structures) : std::nullopt) {
    check_size(std::ssize(slice->element_ids));
    return mesh::balance(comm, std::move(*slice), weights);
  }
  mesh::Mesh seed;
  comm.on_root([&] {
    seed = build_seed(input, structures, warnings);
    if (tiles > 1 && structures.tile_size == mesh::Point2{})
      structures.is_mirrored = {mesh::sides_differ(seed, 0), mesh::sides_differ(seed, 1)};
  });
  if (spec.city || tiles > 1) share(comm, structures);
  check_size(std::ssize(seed.elements));
  return tiles == 1 ? mesh::scatter(comm, std::move(seed), weights)
                    : mesh::tile(comm, std::move(seed), spec.tile, weights);
}

mesh::Piece refined(const parallel::Communicator& comm, const Case& input, const mesh::Structures& structures,
                    mesh::Piece piece) {
  const std::vector<int> weights = material_weights(input);
  const auto elements = [&] { return comm.sum(std::int64_t{std::ssize(piece.element_ids)}); };
  for (int k = 0; k < input.mesh.refine; ++k) {
    input.mesh.tell(fmt::format("splitting {} elements in eight", elements()));
    piece = mesh::refine(
        comm, piece,
        input.defaults == Defaults::of_0_1 ? mesh::Diagonal::shortest : mesh::Diagonal::best_shaped);
    piece = evened_out(comm, input, std::move(piece));
  }
  if (!input.mesh.refine_to) return piece;
  const mesh::Fineness fineness(comm, piece.mesh, refined_sizes(input, structures));
  const std::vector<double> least = mesh::least_counts(piece.mesh, 0, fineness.material_to_size);
  mesh::check_share(comm.sum(std::reduce(least.begin(), least.end())), comm.size(),
                    input.name + ": mesh.refine_to");
  input.mesh.tell(fmt::format("refining {} elements to {:g} Hz", elements(), *input.mesh.refine_to));
  return evened_out(comm, input, mesh::refine_to(comm, std::move(piece), fineness, weights));
}

/// What the sides tell of the ground, free of the structures in and on it.
struct Ground {
  double least_depth = std::numeric_limits<double>::infinity();
  double most_depth = 0;
  double damping = 0;  ///< The largest.
};

Ground survey_ground(const parallel::Communicator& comm, const dynamics::Problem& problem) {
  Ground ground;
  for (const mesh::SideProfile& profile : problem.part.profiles) {
    const double depth = profile.back().top - problem.part.bounds.min[2];
    ground.least_depth = std::min(ground.least_depth, depth);
    ground.most_depth = std::max(ground.most_depth, depth);
    for (const mesh::Stratum& stratum : profile) {
      ground.damping = std::max(ground.damping, problem.materials[stratum.material].damping);
    }
  }
  return {comm.min(ground.least_depth), comm.max(ground.most_depth), comm.max(ground.damping)};
}

struct SensorSite {
  records::Sensor sensor = records::Sensor::unknown;
  std::optional<double> depth;
};

void check_sensor(const Case& input, dynamics::MotionKind kind, const SensorSite& site, const Ground& ground,
                  Warnings& warnings) {
  constexpr double depth_tolerance = 0.05;
  const auto warn = [&](std::string_view text) {
    warnings.push_back(fmt::format("{}: {}", input.name, text));
  };
  const double depth = site.depth.value_or(0);
  if (kind != dynamics::MotionKind::within) {
    if (site.sensor == records::Sensor::borehole || depth > 0) {
      warn(
          "the motion is from a borehole, and so holds the downgoing wave too. It calls for motion.kind = "
          "\"within\".");
    }
    return;
  }
  const double bottom = std::clamp(depth, std::min(ground.least_depth, ground.most_depth), ground.most_depth);
  if (depth > 0 && std::abs(depth - bottom) > depth_tolerance * bottom) {
    throw InputError(
        "{}: motion.kind = \"within\" acts at the model's bottom, {:g} m deep, but the sensor is at a depth "
        "of {:g} m. Make the model end within 5 % of the sensor, or correct motion.depth.",
        input.name, bottom, depth);
  }
  if (site.sensor == records::Sensor::surface || site.depth == 0.0) {
    warn(
        "the motion is from the surface, but motion.kind = \"within\" imposes it on the model's bottom. Use "
        "\"outcrop\", or a borehole channel.");
  }
  if (ground.damping == 0) {
    warn(
        "motion.kind = \"within\" makes a rigid base, on which ground with no damping rings for ever. Give "
        "its materials some damping.");
  }
}

/// Fills in the problem's motion and steps, and tells where the motion was recorded.
SensorSite load_shaking(const parallel::Communicator& comm, const Shaking& shaking,
                        std::optional<double> duration, dynamics::Problem& problem, Warnings& warnings) {
  SensorSite site;
  comm.on_root([&] {
    records::GroundMotion motion =
        records::load_motion(shaking.record, problem.start, problem.step, duration);
    problem.acceleration = std::move(motion.acceleration);
    problem.contents = motion.contents;
    site = {motion.sensor, shaking.depth ? shaking.depth : motion.sensor_depth};
    append(warnings, motion.warnings);
  });
  comm.broadcast(problem.acceleration);
  comm.broadcast(problem.contents);
  comm.broadcast(site);
  problem.kind = shaking.kind;
  problem.steps = static_cast<int>(problem.acceleration.size()) - 1;
  return site;
}

/// All but the mesh and what follows from it.
dynamics::Problem loads_of(const parallel::Communicator& comm, const Case& input, SensorSite& site,
                           Warnings& warnings) {
  dynamics::Problem problem{.band = input.band,
                            .start = input.start,
                            .step = input.step,
                            .steps = static_cast<int>(std::lround(input.duration.value_or(0) / input.step)),
                            .spectral_radius = input.spectral_radius,
                            .halfspace = input.halfspace,
                            .sources = input.sources,
                            .solver = input.solver};
  if (input.motion) site = load_shaking(comm, *input.motion, input.duration, problem, warnings);
  return problem;
}

/// A mirror image that was added to tie the sides is a second tile.
void note_mirror_image(const mesh::Bounds& before, const mesh::Bounds& after, mesh::Structures& structures) {
  const Point size = before.max - before.min;
  for (const int axis : {0, 1}) {
    if (after.max[axis] - after.min[axis] < 1.5 * size[axis] || structures.tile_size != mesh::Point2{})
      continue;
    structures.tile_size = {size[0], size[1]};
    structures.is_mirrored[axis] = true;
  }
}

void warn_of_dry_sand(const Case& input, const dynamics::Problem& problem, Warnings& warnings) {
  const auto sand =
      std::ranges::find(input.materials, materials::SoilModel::liquefiable, &materials::Material::model);
  if (sand == input.materials.end() ||
      std::ranges::any_of(problem.materials, &materials::Material::liquefies))
    return;
  warnings.push_back(fmt::format("{}: the sand '{}' is dry, and so cannot liquefy. {} ground.water_table.",
                                 input.name, sand->name, input.water_table ? "Check" : "Give the depth of"));
}

/// The records come first, so that a fault in them is told before a long meshing.
dynamics::Problem assemble(const parallel::Communicator& comm, const Case& input, Warnings& warnings,
                           mesh::Quality* quality, mesh::Structures* structures,
                           const std::function<Meshed(Warnings&)>& make_mesh) {
  Warnings found = input.warnings;
  SensorSite site;
  dynamics::Problem problem = loads_of(comm, input, site, found);
  Meshed meshed = make_mesh(found);
  if (input.sticks) meshed.piece = without_buildings(comm, input, meshed.structures, std::move(meshed.piece));
  problem.part = mesh::finish(comm, std::move(meshed.piece));
  const mesh::Bounds unmirrored = problem.part.bounds;
  settle_sides(comm, input, problem, found);
  if (input.sticks || !input.foundations.empty()) {
    note_mirror_image(unmirrored, problem.part.bounds, meshed.structures);
    add_footings(comm, input, meshed.structures, problem, found);
  }
  problem.materials = mesh_materials(input, meshed.structures);
  if (quality != nullptr) *quality = mesh::survey(comm, problem.part);

  if (input.gravity) problem.gravity = weigh_ground(comm, input, meshed.structures, problem);
  split_by_depth(comm, input, problem);
  warn_of_dry_sand(input, problem, found);
  check_sources(comm, input, problem.part);
  if (input.motion) check_sensor(input, problem.kind, site, survey_ground(comm, problem), found);
  if (problem.kind == dynamics::MotionKind::surface) take_motion_down(comm, input, problem, found);
  if (structures != nullptr) *structures = std::move(meshed.structures);
  comm.broadcast(found);
  append(warnings, found);
  return problem;
}

}  // namespace

// The springs of a yielding element add about a sixth to its work.
std::vector<int> material_weights(const Case& input) {
  std::vector<int> weights(input.materials.size());
  std::ranges::transform(input.materials, weights.begin(),
                         [](const materials::Material& material) { return material.yields() ? 7 : 6; });
  return weights;
}

mesh::Piece evened_out(const parallel::Communicator& comm, const Case& input, mesh::Piece piece) {
  constexpr double tolerated_imbalance = 1.02;
  const std::vector<int> weights = material_weights(input);
  if (mesh::imbalance(comm, piece, weights) <= tolerated_imbalance) return piece;
  return mesh::balance(comm, std::move(piece), weights);
}

mesh::Piece make_piece(const parallel::Communicator& comm, const Case& input, Warnings& warnings,
                       mesh::Structures* structures) {
  mesh::Structures unwanted;
  mesh::Structures& found = structures != nullptr ? *structures : unwanted;
  mesh::Piece piece = coarse_piece(comm, input, found, warnings);
  check_unrecorded_mesh(comm, input, piece, found);
  if (input.mesh.tile != mesh::Counts{1, 1}) {
    const auto [min, max] = mesh::bounds_of_all(comm, piece.mesh);
    if (found.tile_size == mesh::Point2{})
      found.tile_size = {(max[0] - min[0]) / input.mesh.tile[0], (max[1] - min[1]) / input.mesh.tile[1]};
  }
  if (!input.mesh.is_refined() || found.buildings.empty() || input.defaults == Defaults::of_0_1)
    return refined(comm, input, found, std::move(piece));
  const Retuning retuning(comm, piece, found.buildings);
  piece = refined(comm, input, found, std::move(piece));
  input.mesh.tell("tuning the buildings again");
  retuning.apply(piece, found.buildings);
  return piece;
}

std::vector<double> refined_sizes(const Case& input, const mesh::Structures& structures) {
  if (!input.mesh.refine_to) return {};
  std::vector<double> sizes;
  for (const materials::Material& material : mesh_materials(input, structures))
    sizes.push_back(refined_size(material, *input.mesh.refine_to));
  return sizes;
}

dynamics::Problem make_problem(const parallel::Communicator& comm, const Case& input, Warnings& warnings,
                               mesh::Quality* quality, mesh::Structures* structures) {
  return assemble(comm, input, warnings, quality, structures, [&](Warnings& found) {
    Meshed meshed;
    meshed.piece = make_piece(comm, input, found, &meshed.structures);
    return meshed;
  });
}

dynamics::Problem make_problem_on(const parallel::Communicator& comm, const Case& input, Meshed meshed,
                                  Warnings& warnings) {
  return assemble(comm, input, warnings, nullptr, nullptr, [&](Warnings&) { return std::move(meshed); });
}

}  // namespace kaname::cases
