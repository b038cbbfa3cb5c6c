#include "io/results/description.hpp"

#include <algorithm>

#include "io/cases/materials.hpp"
#include "io/cases/solver_keys.hpp"
#include "io/results/soils.hpp"

namespace kaname::results {
namespace {

using keys::Value;

constexpr auto described_tables =
    std::to_array<std::string_view>({"motion", "source", "time", "boundary", "damping", "ground", "buildings",
                                     "mesh", "material", "gravity"});

Json value_json(const Value& value) {
  if (value.kind == Value::Kind::number) return value.number;
  if (value.kind == Value::Kind::flag) return value.number != 0;
  if (value.kind == Value::Kind::text)
    return value.text.starts_with('/') ? std::filesystem::path(value.text).filename().string() : value.text;
  const bool is_table = value.kind == Value::Kind::table;
  Json json = is_table ? Json::object() : Json::array();
  for (const Value& item : value.items) (is_table ? json[item.key] : json.emplace_back()) = value_json(item);
  return json;
}

Json setting_json(const keys::Value& value) {
  if (value.kind == keys::Value::Kind::text) return value.text;
  if (value.kind == keys::Value::Kind::flag) return value.number != 0;
  if (value.number == std::floor(value.number)) return std::llround(value.number);
  return value.number;
}

Json material_json(const materials::Material& material) {
  return {{"name", material.name},       {"model", cases::model_names[static_cast<int>(material.model)]},
          {"vs", material.vs},           {"vp", material.vp},
          {"density", material.density}, {"damping", material.damping}};
}

}  // namespace

Json settings_json(const multigrid::Settings& settings) {
  Json json;
  for (const keys::Value& setting : cases::solver_table(settings).items)
    json[setting.key] = setting_json(setting);
  return json;
}

Json case_json(const Value& document) {
  Json json = Json::object();
  for (const Value& table : document.items) {
    if (std::ranges::count(described_tables, table.key) > 0) json[table.key] = value_json(table);
  }
  return json;
}

std::vector<materials::Material> materials_in_use(const parallel::Communicator& comm,
                                                  const cases::Case& input,
                                                  const dynamics::Problem& problem) {
  const auto first_band = [&](int m) {
    return problem.materials[m].band_of < 0 ? m : problem.materials[m].band_of;
  };
  std::vector<double> is_used(problem.materials.size());
  for (const int m : problem.part.mesh.element_to_material) is_used[first_band(m)] = 1;
  comm.max(is_used);
  std::vector<materials::Material> materials;
  for (int m = 0; m < std::ssize(input.materials); ++m) {
    if (is_used[m] == 0) continue;
    const auto first = std::ssize(materials);
    materials.push_back(problem.materials[m]);
    materials.back().band_of = m;
    std::ranges::copy_if(problem.materials, std::back_inserter(materials),
                         [&](const materials::Material& band) { return band.band_of == m; });
    if (problem.gravity)
      std::ranges::stable_sort(materials.begin() + first, materials.end(), {},
                               &materials::Material::mean_stress);
  }
  return materials;
}

void describe(const cases::Case& input, const std::vector<materials::Material>& materials, Json& summary) {
  summary["case"] = case_json(input.document);
  Json& list = summary["materials"] = Json::array();
  std::vector<materials::Material> soils;
  for (const materials::Material& material : materials) {
    list.push_back(material_json(material));
    list.back()["part_of"] = input.materials[material.band_of].name;
    if (material.yields()) soils.push_back(material);
  }
  summary["soils"] = soils_json(soils);
  if (input.halfspace) summary["halfspace"] = material_json(*input.halfspace);
}

}  // namespace kaname::results
