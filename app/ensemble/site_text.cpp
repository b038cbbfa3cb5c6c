#include <fmt/format.h>

#include <fstream>

#include "app/ensemble/site.hpp"
#include "core/error.hpp"
#include "io/cases/point_json.hpp"
#include "io/cases/structures.hpp"
#include "io/run/fingerprint.hpp"
#include "io/text/nesting.hpp"
#include "parallel/store/checksum.hpp"

namespace kaname::materials {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CurvePoint, strain, ratio)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DampingPoint, strain, damping)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DampingBand, low, high, reference)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Sand, blow_count, resistance, vertical_stress, is_saturated, contraction)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Material, vs, vp, density, damping, model, reference_strain, max_damping,
                                   springs, strength, theta, curve, damping_curve, hysteresis, mean_stress,
                                   sand)
}  // namespace kaname::materials

namespace kaname::terms {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Storey, height, mass, stiffness, yield_force)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Stick, storeys, hardening, ultimate_over_yield, damping)
}  // namespace kaname::terms

namespace kaname::ensemble {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Mark, key_to_value, structures)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SiteLayer, material, thickness)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Sounding, top, column)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SiteReceiver, name, at, building, floor)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SiteBuilding, id, name, at, footprint, map_footprint, stick, angle,
                                   soil_period, limits, is_judged_by_storey)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Site, title, crs, loads, mark, meshed_factor, unknowns, bytes, kind, band,
                                   step, spectral_radius, cut_off, halfspace, columns, soundings, receivers,
                                   buildings)

namespace {

std::int64_t file_checksum(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  std::string chunk(1 << 20, '\0');
  std::int64_t sum = 0;
  while (const std::streamsize count = file.read(chunk.data(), std::ssize(chunk)).gcount())
    sum = store::extend_checksum(sum, std::string_view(chunk).substr(0, count));
  return sum;
}

/// Logs and curves count by the materials that they give.
run::Settings settings_of_model(const cases::Case& input) {
  run::Settings settings = run::settings_of(input);
  std::erase_if(settings, [](const auto& one) {
    return (one.first.starts_with("motion.") && one.first != "motion.kind") ||
           one.first == "ground.vs_factor";
  });
  for (const materials::Material& material : input.materials) {
    std::string numbers = fmt::format(
        "{:.9g}", fmt::join(std::array{material.vs, material.vp, material.density, material.damping,
                                       material.reference_strain, material.max_damping, material.strength,
                                       material.sand.blow_count},
                            " "));
    for (const auto& [strain, ratio] : material.curve)
      numbers += fmt::format(" {:.9g} {:.9g}", strain, ratio);
    for (const auto& [strain, ratio] : material.damping_curve)
      numbers += fmt::format(" {:.9g} {:.9g}", strain, ratio);
    settings["the checksum of material " + material.name] =
        std::to_string(store::extend_checksum(0, numbers));
  }
  if (!input.mesh.file.empty())
    settings["mesh.file"] = fmt::format("a file with the checksum {}", file_checksum(input.mesh.file));
  return settings;
}

std::string checked_text(const nlohmann::json& json) {
  return json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace

Mark mark_of(const cases::Case& input, const mesh::Structures& structures) {
  return {settings_of_model(input), input.mesh.file.empty() ? cases::structures_text(input, structures) : ""};
}

std::vector<std::string> changes_since(const Mark& mark, const cases::Case& input) {
  std::vector<std::string> changes = run::changed_settings(mark.key_to_value, settings_of_model(input));
  const auto is_derived = [](const std::string& change) { return change.starts_with("the checksum"); };
  if (!std::ranges::all_of(changes, is_derived)) std::erase_if(changes, is_derived);
  if (!changes.empty() || mark.structures.empty()) return changes;
  return cases::geometry_changes_since(input, mark.structures);
}

std::string site_text(const Site& site) {
  constexpr double never = 1e100;  // JSON has no infinity.
  Site finite = site;
  for (SiteBuilding& building : finite.buildings) {
    building.stick.ultimate_over_yield = std::min(building.stick.ultimate_over_yield, never);
    for (terms::Storey& storey : building.stick.storeys)
      storey.yield_force = std::min(storey.yield_force, never);
  }
  const nlohmann::json json = finite;
  return checked_text({{"checksum", store::extend_checksum(0, checked_text(json))}, {"site", json}});
}

Site parse_site(const std::string& text, const std::string& file) {
  text::check_nesting(text, file);
  try {
    const auto json = nlohmann::json::parse(text);
    if (json.at("checksum") == store::extend_checksum(0, checked_text(json.at("site"))))
      return json.at("site").get<Site>();
  } catch (const nlohmann::json::exception& error) {
    throw InputError("{}: is damaged: {}. Restore it from a copy.", file, error.what());
  }
  throw InputError("{}: is damaged, or was edited. Restore it from a copy.", file);
}

}  // namespace kaname::ensemble
