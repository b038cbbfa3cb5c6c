#include <fmt/core.h>

#include "io/report/chapters.hpp"
#include "io/report/markup.hpp"
#include "io/results/folder.hpp"
#include "io/text/csv.hpp"

namespace kaname::report {
namespace {

constexpr std::string_view buildings_file = results::buildings_table.name;

Drifts by_material(const Scene& scene, const text::Csv& buildings, const std::vector<double>& values) {
  const std::vector<std::string> ids = buildings.texts("id");
  std::map<std::string, double> name_to_value;
  for (std::size_t row = 0; row < ids.size(); ++row) name_to_value["building " + ids[row]] = values[row];
  Drifts found;
  for (int material = 0; material < std::ssize(scene.material_names); ++material) {
    const auto entry = name_to_value.find(scene.material_names[material]);
    if (entry != name_to_value.end()) found[material] = entry->second;
  }
  return found;
}

}  // namespace

Drifts read_drifts(const Run& run, const Scene& scene) {
  if (!run.has(buildings_file)) return {};
  const text::Csv buildings(run.folder / buildings_file);
  return by_material(scene, buildings, buildings.numbers("drift_ratio"));
}

Drifts read_damage(const Run& run, const Scene& scene) {
  if (!has_sticks(run)) return {};
  const text::Csv buildings(run.folder / buildings_file);
  return by_material(scene, buildings, damage_states(buildings));
}

std::vector<std::string> building_names(const text::Csv& buildings) {
  const std::vector<std::string> ids = buildings.texts("id");
  std::vector<std::string> names = buildings.texts("name");
  for (std::size_t k = 0; k < ids.size(); ++k)
    names[k] = names[k].empty() || names[k] == ids[k] ? ids[k] : fmt::format("{} ({})", names[k], ids[k]);
  return names;
}

std::vector<std::size_t> building_order(const Run& run, const text::Csv& buildings) {
  if (!has_sticks(run)) return ranking(buildings.numbers("drift_ratio"));
  std::vector<double> mean_states(buildings.rows());
  for (const char* column : {"p_slight", "p_moderate", "p_extensive", "p_complete"})
    std::ranges::transform(mean_states, buildings.numbers(column), mean_states.begin(), std::plus());
  return ranking(mean_states);
}

std::vector<Marker> read_building_labels(const Run& run) {
  if (!run.has(buildings_file)) return {};
  const text::Csv buildings(run.folder / buildings_file);
  const std::vector<std::string> ids = buildings.texts("id"), names = buildings.texts("name");
  const std::vector<double> x = buildings.numbers("x"), y = buildings.numbers("y");
  std::vector<Marker> labels;
  for (const std::size_t k : building_order(run, buildings))
    labels.push_back({names[k].empty() ? ids[k] : names[k], {x[k], y[k], 0}});
  return labels;
}

std::string buildings_html(const Run& run, Headlines& headlines) {
  if (!run.has(buildings_file)) return "";
  const text::Csv buildings(run.folder / buildings_file);
  if (buildings.rows() == 0) return "";
  const std::vector<std::string> names = building_names(buildings);
  const std::vector<double> drifts = buildings.numbers("drift_ratio", 100);
  const std::vector<std::vector<double>> columns{drifts,
                                                 buildings.numbers("roof_acceleration"),
                                                 buildings.numbers("height"),
                                                 buildings.numbers("period"),
                                                 buildings.numbers("x"),
                                                 buildings.numbers("y")};
  const std::size_t worst = ranking(drifts)[0];
  headlines.push_back({"Greatest drift ratio", number_text(drifts[worst]), "%", names[worst]});

  Table table{
      {"Building", "Drift ratio\n%", "Roof acceleration\nm/s²", "Height\nm", "Period\ns", "x\nm", "y\nm"}};
  for (const std::size_t k : building_order(run, buildings)) {
    auto& row = table.rows.emplace_back(1, fmt::format("{}. {}", table.rows.size() + 1, names[k]));
    for (const std::vector<double>& column : columns) row.push_back(number_text(column[k]));
    table.bars.push_back(drifts[k] / drifts[worst]);
  }
  return note_html(
             fmt::format("Ranked by {} the roof's greatest displacement from the base, over the height, with "
                         "rocking included. All are in buildings.csv.",
                         has_sticks(run) ? "damage. The drift ratio is" : "drift ratio:")) +
         long_table_html(table);
}

}  // namespace kaname::report
