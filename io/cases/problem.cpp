#include "io/cases/problem.hpp"

#include <algorithm>
#include <limits>

#include "core/error.hpp"
#include "io/cases/locate.hpp"
#include "io/meshes/mesh_file.hpp"
#include "mesh/enlarge.hpp"
#include "mesh/geometry.hpp"
#include "mesh/prepare.hpp"

namespace kaname::cases {
namespace {

using Warnings = std::vector<std::string>;

void append(Warnings& warnings, const Warnings& more) {
  warnings.insert(warnings.end(), more.begin(), more.end());
}

mesh::Mesh generate_mesh(const Case& input, const mesh::Layout& layout) {
  mesh::Mesh whole;
  try {
    whole = mesh::generate(layout);
  } catch (const InputError& error) {
    throw InputError("{}: {}", input.name, error.what());
  }
  mesh::prepare(whole, input.name);
  return whole;
}

mesh::Mesh import_mesh(const Case& input, Warnings& warnings) {
  const MeshSpec& spec = input.mesh;
  meshes::MeshFile file = meshes::read_mesh(spec.file);
  if (file.format == "kaname-mesh" && spec.metres_per_unit != 1) {
    throw InputError("{}: is kaname's own mesh, which is in metres. Remove mesh.units.", file.name);
  }
  append(warnings, file.warnings);
  const std::vector<std::int64_t> numbers = file.element_numbers;
  mesh::Mesh whole = meshes::assign_materials(std::move(file), input.material_names(), spec.group_to_material,
                                              spec.metres_per_unit);
  const std::int64_t mirrored = mesh::prepare(whole, spec.file.string(), numbers).mirrored_elements;
  if (mirrored > 0) {
    warnings.push_back(fmt::format("{}: {} mirrored elements were repaired.", spec.file.string(), mirrored));
  }
  return whole;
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
    site = {motion.sensor, shaking.depth ? shaking.depth : motion.sensor_depth};
    append(warnings, motion.warnings);
  });
  comm.broadcast(problem.acceleration);
  comm.broadcast(site);
  problem.kind = shaking.kind;
  problem.steps = static_cast<int>(problem.acceleration.size()) - 1;
  return site;
}

}  // namespace

mesh::Mesh build_mesh(const Case& input, Warnings& warnings) {
  const MeshSpec& spec = input.mesh;
  mesh::Mesh whole = spec.layout ? generate_mesh(input, *spec.layout) : import_mesh(input, warnings);
  const auto [nx, ny] = spec.tile;
  mesh::check_element_count(std::pow(8.0, spec.refine) * nx * ny * whole.elements.size(),
                            input.name + ": mesh.refine with mesh.tile");
  for (int k = 0; k < spec.refine; ++k) whole = mesh::refine(whole);
  if (nx * ny > 1) whole = mesh::tile(whole, nx, ny);
  return whole;
}

dynamics::Problem make_problem(const parallel::Communicator& comm, const Case& input, Warnings& warnings,
                               mesh::Quality* quality) {
  dynamics::Problem problem{.materials = input.materials,
                            .band = input.band,
                            .start = input.start,
                            .step = input.step,
                            .steps = static_cast<int>(std::lround(input.duration.value_or(0) / input.step)),
                            .sides = input.sides,
                            .halfspace = input.halfspace,
                            .sources = input.sources,
                            .solver = input.solver};
  Warnings found = input.warnings;
  const SensorSite site =
      input.motion ? load_shaking(comm, *input.motion, input.duration, problem, found) : SensorSite{};

  mesh::Mesh whole;
  comm.on_root([&] {
    whole = build_mesh(input, found);
    if (quality != nullptr) *quality = mesh::measure(whole);
  });
  std::vector<int> weights;  // The springs of a yielding element add about a sixth to its work.
  weights.reserve(input.materials.size());
  for (const fem::Material& material : input.materials) weights.push_back(material.yields() ? 7 : 6);
  problem.part = mesh::distribute(comm, std::move(whole), weights);

  check_sources(comm, input, problem.part);
  if (input.motion) check_sensor(input, problem.kind, site, survey_ground(comm, problem), found);
  comm.broadcast(found);
  append(warnings, found);
  return problem;
}

}  // namespace kaname::cases
