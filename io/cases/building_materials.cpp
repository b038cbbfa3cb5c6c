#include "io/cases/building_materials.hpp"

#include <numbers>
#include <unordered_map>

#include "core/error.hpp"
#include "io/cases/sway.hpp"
#include "mesh/city/buildings.hpp"

namespace kaname::cases {
namespace {

materials::Material solid(std::string name, double vs, double density, double damping) {
  return {std::move(name), vs, vs * std::sqrt((2 - 2 * building_poisson) / (1 - 2 * building_poisson)),
          density, damping};
}

fem::Body body_of(const mesh::Mesh& whole, const std::vector<int>& elements, const mesh::Building& building) {
  fem::Body body;
  std::unordered_map<int, int> whole_to_own;
  for (const int element : elements) {
    for (int& vertex : body.mesh.elements.emplace_back(whole.elements[element])) {
      const auto [entry, is_new] = whole_to_own.try_emplace(vertex, whole_to_own.size());
      if (is_new) {
        body.mesh.vertices.push_back(whole.vertices[vertex]);
        body.vertex_ids.push_back(entry->second);
        body.vertex_to_held.push_back(whole.vertices[vertex][2] < building.base + 1e-6 ? fem::all_axes : 0);
      }
      vertex = entry->second;
    }
  }
  body.mesh.element_to_material.resize(elements.size());
  if (std::ranges::count(body.vertex_to_held, fem::all_axes) < 3) {
    throw InputError(
        "building {} has lost its footing to another structure. Move that, or skip the building.",
        building.id);
  }
  return body;
}

}  // namespace

std::vector<materials::Material> added_materials(const mesh::Structures& structures,
                                                 const materials::DampingBand& band) {
  if (structures.buildings.empty()) return {};
  std::vector materials{solid("buildings' foundations", city::foundation_vs, 1800, 0.02)};
  for (const mesh::Building& building : structures.buildings) {
    // Damping that is constant over a band makes waves faster with frequency (Kjartansson, 1979).
    const double frequency = std::clamp(1 / building.period, band.low / 2, 2 * band.high);
    const double dispersion =
        std::pow(band.reference / frequency, std::atan(2 * building.damping) / std::numbers::pi);
    materials.push_back(
        solid("building " + building.id, dispersion * building.vs, building.density, building.damping));
  }
  return materials;
}

void tune_periods(const mesh::Mesh& mesh, std::vector<mesh::Building>& buildings) {
  std::vector<std::vector<int>> material_to_elements(mesh.material_names.size());
  for (int element = 0; element < mesh.elements.size(); ++element) {
    material_to_elements[mesh.element_to_material[element]].push_back(element);
  }
  for (mesh::Building& building : buildings) {
    building.vs =
        sway_period(body_of(mesh, material_to_elements[building.material], building), building.base) /
        building.period;
  }
}

}  // namespace kaname::cases
