#include "io/cases/seed.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "io/cases/structures.hpp"
#include "io/cases/tuning.hpp"
#include "io/meshes/mesh_file.hpp"
#include "io/meshes/own_mesh.hpp"
#include "mesh/city/build.hpp"
#include "mesh/geometry.hpp"
#include "mesh/prepare.hpp"

namespace kaname::cases {
namespace {

void check_own_units(const MeshSpec& spec) {
  if (spec.metres_per_unit == 1) return;
  throw InputError("{}: is kaname's own mesh, which is in metres. Remove mesh.units.", spec.file.string());
}

/// Names a box in the air, of which `mesh::prepare` would know only the elements.
void check_boxes_are_held(std::vector<mesh::Box> boxes) {
  constexpr double slack = 1e-6;
  auto loose =
      std::partition(boxes.begin(), boxes.end(), [&](const mesh::Box& box) { return box.min[2] <= slack; });
  for (auto held = boxes.begin(); held != loose; ++held) {
    loose = std::partition(loose, boxes.end(), [&](const mesh::Box& box) {
      return std::ranges::max(box.min - held->max) <= slack && std::ranges::max(held->min - box.max) <= slack;
    });
  }
  if (loose == boxes.end()) return;
  throw InputError(
      "box \"{}\" goes from z = {:g} to {:g}, above the ground, and rests on nothing. Note that z is up, so "
      "depths are negative.",
      loose->name, loose->min[2], loose->max[2]);
}

mesh::Mesh generate_mesh(const Case& input, const mesh::Layout& layout) {
  mesh::Mesh whole;
  try {
    whole = mesh::generate(layout);
    check_boxes_are_held(layout.boxes);
  } catch (const InputError& error) {
    throw InputError("{}: {}", input.name, error.what());
  }
  mesh::prepare(whole, input.name);
  return whole;
}

mesh::Mesh build_city(const Case& input, mesh::Structures& structures, std::vector<std::string>& warnings) {
  const auto is_tied = [&](int axis) {
    return input.sides[axis] ? std::optional(input.sides[axis] == dynamics::Sides::tied) : std::nullopt;
  };
  city::Model model = city::build(*input.mesh.city, {is_tied(0), is_tied(1)}, input.mesh.tell);
  structures = std::move(model.structures);
  model.mesh.material_names = mesh_material_names(input, structures);
  input.mesh.tell("tuning the buildings and checking the mesh");
  tune_periods(model.mesh, structures.buildings);
  mesh::prepare(model.mesh, input.name);
  warnings.insert(warnings.end(), model.warnings.begin(), model.warnings.end());
  return std::move(model.mesh);
}

mesh::Mesh import_mesh(const Case& input, const mesh::Structures& structures,
                       std::vector<std::string>& warnings) {
  const MeshSpec& spec = input.mesh;
  meshes::MeshFile file = meshes::read_mesh(spec.file);
  const bool is_own = file.format == "kaname-mesh";
  if (is_own) check_own_units(spec);
  warnings.insert(warnings.end(), file.warnings.begin(), file.warnings.end());
  const std::vector<std::int64_t> numbers = file.element_numbers;
  mesh::Mesh whole = meshes::assign_materials(std::move(file), mesh_material_names(input, structures),
                                              spec.group_to_material, spec.metres_per_unit);
  const auto [mirrored, unused, cavities] = mesh::prepare(whole, spec.file.string(), numbers);
  if (mirrored > 0) {
    warnings.push_back(fmt::format("{}: {} mirrored elements were repaired.", spec.file.string(), mirrored));
  }
  if (!is_own && !cavities.empty()) {
    warnings.push_back(
        fmt::format("{}: the ground has a closed void with no lining, of {:.4g} m^3 from {} to {}{}. If a "
                    "volume was left out there, mesh it and put it in a group.",
                    spec.file.string(), cavities[0].volume, mesh::to_text(cavities[0].bounds.min),
                    mesh::to_text(cavities[0].bounds.max),
                    cavities.size() > 1 ? fmt::format(", and {} more", cavities.size() - 1) : ""));
  }
  return whole;
}

}  // namespace

mesh::Mesh build_seed(const Case& input, mesh::Structures& structures, std::vector<std::string>& warnings) {
  if (input.mesh.city) return build_city(input, structures, warnings);
  return input.mesh.layout ? generate_mesh(input, *input.mesh.layout)
                           : import_mesh(input, structures, warnings);
}

std::optional<mesh::Piece> slice_seed(const parallel::Communicator& comm, const Case& input,
                                      const mesh::Structures& structures) {
  const MeshSpec& spec = input.mesh;
  if (spec.file.empty()) return std::nullopt;
  std::optional<mesh::Piece> piece = meshes::read_prepared(comm, spec.file);
  if (!piece) return std::nullopt;
  check_own_units(spec);
  meshes::assign_materials(comm, *piece, spec.file.string(), mesh_material_names(input, structures),
                           spec.group_to_material);
  return piece;
}

}  // namespace kaname::cases
