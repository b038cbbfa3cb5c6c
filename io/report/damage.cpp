#include <fmt/core.h>

#include <algorithm>

#include "io/cases/building_classes.hpp"
#include "io/report/chapters.hpp"
#include "io/report/markup.hpp"
#include "io/results/folder.hpp"
#include "io/text/csv.hpp"
#include "io/text/words.hpp"

namespace kaname::report {
namespace {

using cases::damage_state_names;

std::vector<double> chances_of(const text::Csv& buildings, std::size_t state) {
  return buildings.numbers(fmt::format("p_{}", damage_state_names[state]));
}

/// How many buildings are expected in each state, and how many have it as their median.
std::string states_html(const text::Csv& buildings, const std::vector<double>& medians) {
  Table table{{"Damage", "Buildings with this as their median", "Expected number"}};
  double or_worse = std::ranges::count_if(medians, [](double state) { return state >= 0; });
  const double all = or_worse;
  for (std::size_t state = 0; state <= damage_state_names.size(); ++state) {
    double worse = 0;
    for (const double chance :
         state < damage_state_names.size() ? chances_of(buildings, state) : std::vector<double>())
      worse += std::isnan(chance) ? 0 : chance;
    table.rows.push_back({damage_shades().names[state], count_text(std::ranges::count(medians, state)),
                          fmt::format("{:.1f}", or_worse - worse)});
    table.bars.push_back((std::exchange(or_worse, worse) - worse) / all);
  }
  return table_html(table);
}

std::string caveats_html(const Run& run, const text::Csv& buildings) {
  constexpr int most_in_shear = 10;
  const std::vector<std::string> assumed = buildings.texts("assumed");
  const auto tall =
      std::ranges::count_if(buildings.numbers("storeys"), [](double count) { return count > most_in_shear; });
  const std::string classes = run.summary.text("case.buildings.classes");
  return note_html(fmt::format(
      "Each building is a yielding shear stick. Its damage follows from its roof's drift without rocking, or "
      "with a soft or weak storey from its worst storey's. {} Of the classes, {} rest on an assumption, "
      "which the last column names. Sticks never lose strength, so they tell nothing of collapse or of "
      "lasting drift.{}",
      classes.empty() ? "The classes are those of Hazus, which describe buildings in the United States."
                      : fmt::format("The classes are those of {}.", classes),
      assumed.size() - std::ranges::count(assumed, ""),
      tall > 0 ? fmt::format(" Buildings of over {} storeys, here {}, would also bend.", most_in_shear, tall)
               : ""));
}

}  // namespace

bool has_sticks(const Run& run) { return run.files && run.has(results::storeys_table.name); }

Shades damage_shades() {
  Shades shades{.levels = {-0.5, 0.5, 1.5, 2.5, 3.5, 4.5},
                .colours = {{196, 224, 196}, {254, 228, 130}, {249, 160, 70}, {214, 64, 56}, {86, 20, 84}},
                .names = {"none"}};
  shades.names.insert(shades.names.end(), damage_state_names.begin(), damage_state_names.end());
  return shades;
}

std::vector<double> damage_states(const text::Csv& buildings) {
  const std::vector<std::string> names = damage_shades().names;
  std::vector<double> states;
  for (const std::string& name : buildings.texts("damage"))
    states.push_back(name.empty() ? NAN
                                  : static_cast<double>(std::ranges::find(names, name) - names.begin()));
  return states;
}

std::string damage_html(const Run& run, Headlines& headlines) {
  if (!has_sticks(run)) return "";
  const text::Csv buildings(run.folder / results::buildings_table.name);
  const std::vector<double> states = damage_states(buildings);
  const auto count_from = [&](double least) {
    return count_text(std::ranges::count_if(states, [&](double state) { return state >= least; }));
  };
  headlines.push_back(
      {"Moderate damage or worse", count_from(2), "of " + count_from(0), "buildings, in the median"});

  const std::vector<std::string> damage = buildings.texts("damage"), types = buildings.texts("type"),
                                 codes = buildings.texts("code"), assumed = buildings.texts("assumed");
  const std::vector<double> chances = chances_of(buildings, 1);
  const std::vector<std::vector<double>> columns{buildings.numbers("roof_drift_ratio", 100),
                                                 buildings.numbers("storey_drift_ratio", 100),
                                                 buildings.numbers("period"),
                                                 buildings.numbers("period_on_soil"),
                                                 buildings.numbers("base_shear", 1e-6),
                                                 buildings.numbers("overturning_moment", 1e-6)};
  const std::vector<double> storeys = buildings.numbers("storeys");
  Table table{{"Building", "Damage", "Moderate or worse\n%", "Roof drift\n%", "Storey drift\n%", "Period\ns",
               "On soil\ns", "Base shear\nMN", "Moment\nMN m", "Storeys", "Class", "Assumed"}};
  const std::vector<std::string> names = building_names(buildings);
  for (const std::size_t k : building_order(run, buildings)) {
    if (std::isnan(states[k])) continue;
    auto& row = table.rows.emplace_back(std::vector{fmt::format("{}. {}", table.rows.size() + 1, names[k]),
                                                    damage[k], fmt::format("{:.0f}", 100 * chances[k])});
    for (const std::vector<double>& column : columns) row.push_back(number_text(column[k]));
    row.insert(row.end(),
               {count_text(storeys[k]), types[k] + " " + codes[k], text::replace_all(assumed[k], " ", ", ")});
  }
  return caveats_html(run, buildings) + states_html(buildings, states) + long_table_html(table);
}

}  // namespace kaname::report
