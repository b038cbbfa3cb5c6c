#include "io/cases/building_materials.hpp"

#include <numbers>

#include "io/cases/sway.hpp"
#include "mesh/city/buildings.hpp"

namespace kaname::cases {
namespace {

materials::Material solid(std::string name, double vs, double density, double damping) {
  return {std::move(name), vs, vs * std::sqrt((2 - 2 * building_poisson) / (1 - 2 * building_poisson)),
          density, damping};
}

}  // namespace

std::vector<materials::Material> added_materials(const mesh::Structures& structures,
                                                 const materials::DampingBand& band) {
  if (structures.buildings.empty()) return {};
  std::vector materials{solid(foundations_name, city::foundation_vs, 1800, 0.02)};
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

}  // namespace kaname::cases
