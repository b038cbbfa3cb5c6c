#include "io/results/stick_results.hpp"

#include <fmt/format.h>

#include <map>
#include <numbers>

#include "core/file.hpp"
#include "io/cases/footings.hpp"
#include "io/cases/outputs.hpp"
#include "io/cases/stick_design.hpp"
#include "io/results/soil_periods.hpp"
#include "io/text/words.hpp"
#include "mesh/city/buildings.hpp"
#include "solver/dynamics/cut_off.hpp"

namespace kaname::results {
namespace {

using observers::StickPeaks;

/// A map's ids may be long, or differ only in letter case.
std::vector<std::string> building_stems(const std::vector<mesh::Building>& buildings) {
  std::vector<std::string> stems;
  std::map<std::string, int> uses;
  for (const mesh::Building& building : buildings) {
    std::string stem = cases::file_stem(building.id);
    if (stem.empty() || stem.size() > cases::max_stem_bytes - 8)
      stem = fmt::format("building {}", stems.size() + 1);
    while (++uses[text::lower(stem)] > 1) stem += fmt::format("~{}", uses[text::lower(stem)]);
    stems.push_back(stem);
  }
  return stems;
}

std::vector<std::string> stems_at(const std::vector<std::string>& stems, const std::vector<int>& places) {
  std::vector<std::string> chosen(places.size());
  std::ranges::transform(places, chosen.begin(), [&](int k) { return stems[k]; });
  return chosen;
}

/// Of a storey, counting from 1, or for 0 of the roof.
double drift_ratio(const terms::Stick& stick, const StickPeaks& peaks, std::size_t level, int direction) {
  return peaks.levels[level].drift[direction] /
         (level > 0 ? stick.storeys[level - 1].height : stick.height());
}

void add_storeys(const std::string& id, const terms::Stick& stick, const StickPeaks& peaks,
                 std::vector<Entry>& rows) {
  for (std::size_t level = 1; level < peaks.levels.size(); ++level) {
    rows.push_back({{{"id", id}},
                    {{"storey", level},
                     {"drift_ratio_x", drift_ratio(stick, peaks, level, 0)},
                     {"drift_ratio_y", drift_ratio(stick, peaks, level, 1)},
                     {"acceleration_x", peaks.levels[level].acceleration[0]},
                     {"acceleration_y", peaks.levels[level].acceleration[1]}}});
  }
}

/// As pelicun reads them: one realisation, with the wall nearer to x as direction 1.
std::string demands_text(const terms::Stick& stick, const StickPeaks& peaks) {
  std::string names, units = "Units";
  std::vector<double> values;
  const auto add = [&](std::string_view kind, std::size_t place, int direction, double value) {
    names += fmt::format(",1-{}-{}-{}", kind, place, direction + 1);
    units += kind == "PFA" ? ",mps2" : ",rad";
    values.push_back(value);
  };
  for (const int d : {0, 1}) {
    for (std::size_t level = 0; level < peaks.levels.size(); ++level)
      add("PFA", level, d, peaks.levels[level].acceleration[d]);
    for (std::size_t level = 1; level < peaks.levels.size(); ++level)
      add("PID", level, d, drift_ratio(stick, peaks, level, d));
    add("PRD", 1, d, drift_ratio(stick, peaks, 0, d));
  }
  return fmt::format("{}\n{}\n0{}\n", names, units, csv_numbers(values));
}

Entry stick_columns(const cases::StickDesign& design, const StickPeaks& peaks, double period_on_soil,
                    double wall_angle) {
  const terms::Stick& stick = design.stick;
  const auto either = [&](std::size_t level) {
    return std::max(drift_ratio(stick, peaks, level, 0), drift_ratio(stick, peaks, level, 1));
  };
  double worst_storey = 0;
  for (std::size_t level = 1; level < peaks.levels.size(); ++level)
    worst_storey = std::max(worst_storey, either(level));
  Entry entry{.figures = {{"storeys", stick.storeys.size()},
                          {"wall_angle", wall_angle * 180 / std::numbers::pi},
                          {"storey_drift_ratio", worst_storey},
                          {"roof_drift_ratio", either(0)},
                          {"period_on_soil", period_on_soil},
                          {"base_shear", peaks.base_shear},
                          {"overturning_moment", peaks.overturning_moment}}};
  const std::array<double, 4> chances = design.storey_limits != nullptr
                                            ? design.storey_limits->probabilities(worst_storey)
                                            : design.kind->probabilities(either(0));
  std::string_view damage = "none";
  for (std::size_t state = 0; state < chances.size(); ++state) {
    entry.figures.emplace_back(fmt::format("p_{}", cases::damage_state_names[state]), chances[state]);
    if (chances[state] >= 0.5) damage = cases::damage_state_names[state];
  }
  entry.last_texts = {{"damage", std::string(damage)},
                      {"damage_from", design.storey_limits != nullptr ? "storey" : "roof"},
                      {"type", design.kind->type},
                      {"code", design.code},
                      {"assumed", fmt::format("{}", fmt::join(design.assumed, " "))}};
  return entry;
}

Check check_damage(const std::vector<std::string>& complete) {
  Check check{"damage", {{"complete", complete.size()}}};
  if (complete.empty()) return check;
  check.warning = fmt::format(
      "{} of the buildings drift past complete damage. Sticks never lose strength, so those drifts are not "
      "reliable, and they may have collapsed: {}.",
      complete.size(), text::shortened(complete, 12, ", "));
  return check;
}

}  // namespace

StickResults::StickResults(const Run& run, const mesh::Structures& structures)
    : run_(run),
      buildings_(structures.buildings),
      stems_(building_stems(buildings_)),
      watched_(cases::watched_buildings(run.input, structures)),
      gauges_(run.simulation.state(), watched_),
      foundations_(run.comm, run.folder, foundation_motions, stems_at(stems_, watched_)) {}

std::vector<std::string> StickResults::files() const {
  std::vector<std::string> names;
  for (const std::string& stem : stems_at(stems_, watched_)) names.push_back(foundation_motions.file(stem));
  if (!run_.input.sticks) return names;
  names.emplace_back(storeys_table.name);
  for (const std::string& stem : stems_) names.push_back(building_demands.file(stem));
  return names;
}

void StickResults::serialize(store::Archive& archive) {
  foundations_.serialize(archive);
  gauges_.serialize(archive);
}

void StickResults::record() {
  const Rows rows = gauges_.read();
  if (const int step = run_.cut_off->step(); step >= 0)
    foundations_.add(run_.input.start + step * run_.input.step, rows);
}

std::vector<Entry> StickResults::commit(Findings& findings) {
  foundations_.commit();
  for (const int k : watched_)
    findings.foundations.push_back(
        {{{"name", buildings_[k].id}, {"file", foundation_motions.file(stems_[k])}}});
  if (!run_.input.sticks) return {};
  const std::vector<StickPeaks> peaks = gauges_.peaks();
  const std::vector<double> periods = periods_on_soil(run_.comm, run_.simulation.problem(), buildings_);
  std::vector<Entry> columns;
  run_.comm.on_root([&] {
    std::vector<Entry> storeys;
    std::vector<std::string> complete;
    make_folder(run_.folder / building_demands.name);
    for (std::size_t k = 0; k < buildings_.size(); ++k) {
      const cases::StickDesign design = cases::design_stick(*run_.input.sticks, buildings_[k]);
      add_storeys(buildings_[k].id, design.stick, peaks[k], storeys);
      write_file(run_.folder / building_demands.file(stems_[k]), demands_text(design.stick, peaks[k]));
      columns.push_back(
          stick_columns(design, peaks[k], periods[k], city::wall_angle(buildings_[k].footprint)));
      if (columns.back().last_texts[0].second == cases::damage_state_names.back())
        complete.push_back(buildings_[k].id);
    }
    write_file(run_.folder / storeys_table.name, csv_table(storeys));
    findings.checks.push_back(check_damage(complete));
  });
  return columns;
}

}  // namespace kaname::results
