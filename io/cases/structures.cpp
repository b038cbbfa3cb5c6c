#include "io/cases/structures.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/error.hpp"
#include "io/cases/box_buildings.hpp"
#include "io/cases/building_materials.hpp"
#include "io/cases/geometry_record.hpp"
#include "io/cases/point_json.hpp"
#include "io/meshes/own_mesh.hpp"
#include "io/text/nesting.hpp"
#include "mesh/city/build.hpp"

namespace kaname {

namespace mesh {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Building, id, name, footprint, map_footprint, inside, base, roof, storeys,
                                   height_is_guessed, period, material, vs, density, damping, basements, year,
                                   structure, code, period_is_stated, density_is_stated, damping_is_stated)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(OmittedBuilding, id, name, reason, ignored)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Pile, name, head, tip, diameter, material)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Tunnel, name, axis, diameter, lining, sides, material)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Station, name, from, to, width, bottom, top, wall, floors, slab, columns,
                                   column, material, outline)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Structures, buildings, omitted, others, kept, guessed_heights, outside,
                                   map_area, crs, piles, tunnels, stations, tile_size, is_mirrored, boxes)

}  // namespace mesh
}  // namespace kaname

namespace kaname::cases {
namespace {

constexpr const char* geometry_key = "geometry";

std::string compact(const nlohmann::json& json) {
  return json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

/// The case may list its materials in another order than the one that made the file did, or map them.
void renumber_materials(mesh::Structures& structures, const nlohmann::json& saved_names, const Case& input) {
  const std::vector<std::string> names = input.material_names();
  const auto renumber = [&](auto& list) {
    for (auto& one : list) {
      std::string name = saved_names.at(one.material);
      if (input.mesh.group_to_material.contains(name)) name = input.mesh.group_to_material.at(name);
      one.material = static_cast<int>(std::ranges::find(names, name) - names.begin());
      if (one.material < names.size()) continue;
      throw InputError("{}: \"{}\" is of the material \"{}\". Define it, or map it with mesh.materials.",
                       input.mesh.file.string(), one.name, name);
    }
  };
  renumber(structures.piles);
  renumber(structures.tunnels);
  renumber(structures.stations);
  auto next = static_cast<int>(names.size());
  for (mesh::Building& building : structures.buildings) building.material = ++next;
}

mesh::Structures structures_of(const Case& input, nlohmann::json json) {
  // A mesh of version 2 has none of these.
  json.emplace("others", nlohmann::json::array());
  json.emplace("boxes", nlohmann::json::array());
  json.emplace("outside", 0);
  json.emplace("tile_size", mesh::Point2{});
  json.emplace("is_mirrored", std::array<bool, 2>{});
  for (nlohmann::json& station : json.at("stations")) station.emplace("outline", nlohmann::json::array());
  for (nlohmann::json& building : json.at("buildings")) {
    building.emplace("basements", 0);
    building.emplace("year", 0);
    building.emplace("structure", "");
    building.emplace("code", "");
    for (const char* flag : {"period_is_stated", "density_is_stated", "damping_is_stated"})
      building.emplace(flag, false);
  }
  auto structures = json.get<mesh::Structures>();
  renumber_materials(structures, json.at("materials"), input);
  return structures;
}

std::string saved_text(const Case& input) {
  std::string saved = meshes::read_structures_text(input.mesh.file);
  text::check_nesting(saved, input.mesh.file.string());
  return saved;
}

/// Empty for a file that has no list of structures.
nlohmann::json saved_json(const Case& input) {
  const auto json = nlohmann::json::parse(saved_text(input), nullptr, false);
  return json.is_object() ? json : nlohmann::json::object();
}

bool is_sound(const mesh::Structures& structures) {
  const auto stands = [](const mesh::Building& one) {
    return !one.footprint.empty() && one.vs > 0 && one.density > 0 && one.period > 0 && one.roof > one.base &&
           one.storeys >= 1 && one.storeys <= 1000;
  };
  return std::ranges::all_of(structures.buildings, stands) &&
         std::ranges::all_of(structures.tunnels,
                             [](const mesh::Tunnel& one) { return one.axis.size() >= 2; });
}

}  // namespace

mesh::Structures known_structures(const Case& input) {
  if (input.mesh.layout) return {.stations = city::as_stations(input.mesh.layout->boxes)};
  const std::string text = saved_text(input);
  if (text.empty()) return {};
  std::string fault = "a value is out of range";
  try {
    nlohmann::json json = nlohmann::json::parse(text);
    if (json.contains(geometry_key))
      refuse_other_geometry(input, geometry_changes(input, json.at(geometry_key)));
    mesh::Structures structures = structures_of(input, std::move(json));
    if (is_sound(structures)) return structures;
  } catch (const nlohmann::json::exception& error) {
    fault = error.what();
  }
  throw InputError("{}: its list of structures is damaged ({}). Make the file again.",
                   input.mesh.file.string(), fault);
}

bool lacks_geometry_record(const Case& input) {
  const nlohmann::json json = saved_json(input);
  return !json.empty() && !json.contains(geometry_key);
}

std::vector<std::string> layer_materials(const Case& input) {
  std::vector<std::string> names;
  const auto add = [&](const auto& layers) {
    for (const auto& layer : layers) names.push_back(input.materials[layer.material].name);
  };
  if (input.mesh.layout) add(input.mesh.layout->layers);
  if (input.mesh.city) add(input.mesh.city->layers);
  if (input.mesh.file.empty()) return names;
  const auto& mapping = input.mesh.group_to_material;
  for (const nlohmann::json& saved : saved_json(input).value("layers", nlohmann::json::array())) {
    const std::string name = saved.is_string() ? saved.get<std::string>() : "";
    names.push_back(mapping.contains(name) ? mapping.at(name) : name);
  }
  return names;
}

void share(const parallel::Communicator& comm, mesh::Structures& structures) {
  if (comm.size() == 1) return;
  std::string text = compact(structures);
  comm.broadcast(text);
  structures = nlohmann::json::parse(text).get<mesh::Structures>();
}

std::string structures_text(const Case& input, const mesh::Structures& structures) {
  nlohmann::json json = structures;
  json["boxes"] = box_buildings(input, structures);
  json["materials"] = input.material_names();
  json["layers"] = layer_materials(input);
  // A mesh from a file keeps that file's record. An imported one has an empty record, which suits any case.
  if (input.mesh.file.empty()) {
    json[geometry_key] = geometry_record(input);
  } else if (!lacks_geometry_record(input)) {
    json[geometry_key] = saved_json(input).value(geometry_key, nlohmann::json::object());
  }
  return compact(json);
}

mesh::Structures structures_in(const Case& input, const std::string& text) {
  return structures_of(input, nlohmann::json::parse(text));
}

std::vector<std::string> geometry_changes_since(const Case& input, const std::string& text) {
  return geometry_changes(input, nlohmann::json::parse(text).at(geometry_key));
}

std::vector<materials::Material> mesh_materials(const Case& input, const mesh::Structures& structures) {
  std::vector<materials::Material> materials = input.materials;
  std::ranges::move(added_materials(structures, input.band), std::back_inserter(materials));
  return materials;
}

std::vector<std::string> mesh_material_names(const Case& input, const mesh::Structures& structures) {
  std::vector<std::string> names = input.material_names();
  for (const materials::Material& added : added_materials(structures, input.band)) {
    if (std::ranges::count(input.materials, added.name, &materials::Material::name) > 0) {
      throw InputError("{}: the material \"{}\" has the name of one that the buildings add. Rename it.",
                       input.name, added.name);
    }
    names.push_back(added.name);
  }
  return names;
}

}  // namespace kaname::cases
