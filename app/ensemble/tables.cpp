#include "app/ensemble/tables.hpp"

#include <fmt/format.h>

#include "core/file.hpp"
#include "io/cases/building_classes.hpp"
#include "io/results/arrays.hpp"
#include "io/results/folder.hpp"
#include "io/results/geojson.hpp"
#include "io/results/xdmf.hpp"
#include "parallel/store/file.hpp"

namespace kaname::ensemble {
namespace {

using results::Entry;
using results::OutputKind;

constexpr OutputKind status_table{"status.csv", "member,pga,vs_factor,status,"};
constexpr OutputKind members_table{"members.csv", "member,receiver,pga,"};
constexpr OutputKind statistics_table{"statistics.csv", "receiver,measure,median,"};
constexpr OutputKind member_buildings_table{"member_buildings.csv", "member,id,drift_ratio,"};
constexpr OutputKind building_statistics_table{"buildings.csv", "id,name,x,y,drift_ratio_median,"};
constexpr OutputKind maps_file{"maps.h5", results::hdf5_beginning, "kaname-maps"};
constexpr OutputKind maps_index{"maps.xdmf", results::xdmf_beginning, "maps.h5"};

void add_damage(Entry& entry, const std::array<double, 4>& chances) {
  for (std::size_t state = 0; state < chances.size(); ++state)
    entry.figures.emplace_back(fmt::format("p_{}", cases::damage_state_names[state]), chances[state]);
}

Entry member_row(const Gathering& all, const Reported& member, int part, std::size_t point) {
  Entry entry{{{"member", member.name}}};
  entry.texts.emplace_back(part == at_receivers ? "receiver" : "id", part == at_receivers
                                                                         ? all.site.receivers[point].name
                                                                         : all.site.buildings[point].id);
  const std::span<const std::string_view> measures = measures_of(all.site, part);
  const std::size_t first = point * measures.size();
  for (std::size_t m = 0; m < measures.size(); ++m)
    entry.figures.emplace_back(measures[m], member.outcome ? (*member.outcome)[part][first + m] : NAN);
  if (part == at_buildings && all.site.has_sticks())
    add_damage(entry, member.outcome ? damage_of(all, *member.outcome, point)
                                     : std::array<double, 4>{NAN, NAN, NAN, NAN});
  if (!all.band) {
    entry.last_texts = {{"status", member.status}};
    return entry;
  }
  for (std::size_t m = 0; m < measures.size(); ++m) {
    const double middle = log_of(measures[m], entry.figures[m].second),
                 reach = all.band->reach[part][first + m];
    entry.figures.emplace_back(fmt::format("{}_low", measures[m]), from_log(measures[m], middle - reach));
    entry.figures.emplace_back(fmt::format("{}_high", measures[m]), from_log(measures[m], middle + reach));
  }
  entry.last_texts = {{"in_range", member.message.empty() ? "true" : "false"}};
  return entry;
}

/// Row by row, as a city's may be many.
std::string member_table(const Gathering& all, int part, std::size_t points) {
  std::string text;
  for (const Reported& member : all.members) {
    for (std::size_t point = 0; point < points; ++point) {
      const std::string table = results::csv_table(std::array{member_row(all, member, part, point)});
      text += text.empty() ? table : table.substr(table.find('\n') + 1);
    }
  }
  return text;
}

std::vector<Entry> receiver_statistics(const Gathering& all) {
  std::vector<Entry> entries;
  for (const SiteReceiver& receiver : all.site.receivers) {
    for (const std::string_view measure : ground_measures) {
      const Statistics of = statistics_of(all, at_receivers, entries.size());
      entries.push_back({{{"receiver", receiver.name}, {"measure", std::string(measure)}},
                         {{"median", of.median},
                          {"log_deviation", of.log_deviation},
                          {"p16", of.p16},
                          {"p84", of.p84},
                          {"median_low", of.median_low},
                          {"median_high", of.median_high},
                          {"members", of.count}}});
    }
  }
  return entries;
}

std::vector<Entry> building_statistics(const Gathering& all) {
  std::vector<Entry> entries;
  std::size_t value = 0;
  for (const SiteBuilding& building : all.site.buildings) {
    Entry entry{{{"id", building.id}, {"name", building.name}},
                {{"x", building.at[0]}, {"y", building.at[1]}}};
    for (const std::string_view measure : measures_of(all.site, at_buildings)) {
      const Statistics of = statistics_of(all, at_buildings, value++);
      entry.figures.emplace_back(fmt::format("{}_median", measure), of.median);
      entry.figures.emplace_back(fmt::format("{}_log_deviation", measure), of.log_deviation);
    }
    if (all.site.has_sticks()) add_damage(entry, mean_damage(all, entries.size()));
    entries.push_back(entry);
  }
  return entries;
}

/// Gives its index.
std::string write_maps(const std::filesystem::path& path, const Gathering& all) {
  const std::size_t nodes = all.surface.nodes.size();
  store::File file = store::File::create(parallel::Communicator::self(), path, {"kaname-maps", 1});
  results::XdmfGrid grid{.file = std::string(maps_file.name),
                         .topology = "Triangle_6",
                         .cells_table = "faces",
                         .nodes_each = 6,
                         .cells = std::ssize(all.surface.faces) / 6,
                         .nodes = std::ssize(all.surface.nodes)};
  std::vector<std::string> names;
  for (const Reported& member : all.members) names.push_back(member.name);
  file.write_texts("members/name", names);
  file.write("coordinates", results::flatten(all.surface.nodes), 3);
  file.write("faces", all.surface.faces, 6);
  for (std::size_t m = 0; m < ground_measures.size(); ++m) {
    std::vector<float> medians, deviations, reaches, each;
    for (std::size_t value = m; value < nodes * ground_measures.size(); value += ground_measures.size()) {
      const Statistics of = statistics_of(all, at_surface, value);
      medians.push_back(static_cast<float>(of.median));
      deviations.push_back(static_cast<float>(of.log_deviation));
      if (all.band) reaches.push_back(static_cast<float>(all.band->reach[at_surface][value]));
      for (const Reported& member : all.members)
        each.push_back(member.outcome ? static_cast<float>((*member.outcome)[at_surface][value]) : NAN);
    }
    const auto add = [&](std::string_view suffix, const std::vector<float>& values) {
      file.write(grid.node_floats.emplace_back(fmt::format("{}_{}", ground_measures[m], suffix)), values);
    };
    add("median", medians);
    add("log_deviation", deviations);
    if (all.band) add("log_band", reaches);
    file.write(fmt::format("members/{}", ground_measures[m]), each, static_cast<int>(all.members.size()));
  }
  file.commit();
  return grid.text();
}

}  // namespace

std::span<const OutputKind> gathering_files() {
  static constexpr std::array files{status_table,
                                    members_table,
                                    statistics_table,
                                    member_buildings_table,
                                    building_statistics_table,
                                    results::buildings_map,
                                    maps_file,
                                    maps_index,
                                    results::report_page};
  return files;
}

void write_gathering(const std::filesystem::path& folder, const Gathering& all) {
  const auto put = [&](const OutputKind& kind, const std::string& text) {
    text.empty() ? results::remove_file(folder / kind.name) : write_file(folder / kind.name, text);
  };
  const auto put_table = [&](const OutputKind& kind, const std::vector<Entry>& entries) {
    put(kind, entries.empty() ? "" : results::csv_table(entries));
  };
  std::vector<Entry> states;
  for (const Reported& member : all.members) {
    states.push_back({{{"member", member.name}},
                      {{"pga", member.pga}, {"vs_factor", member.vs_factor}},
                      {{"status", member.status}, {"message", member.message}}});
  }
  put_table(status_table, states);
  put(members_table, member_table(all, at_receivers, all.site.receivers.size()));
  put_table(statistics_table, receiver_statistics(all));
  put(member_buildings_table, member_table(all, at_buildings, all.site.buildings.size()));
  const std::vector<Entry> buildings = building_statistics(all);
  put_table(building_statistics_table, buildings);
  results::FeatureCollection map(all.site.crs);
  for (std::size_t k = 0; k < buildings.size(); ++k)
    map.add(all.site.buildings[k].map_footprint, buildings[k]);
  put(results::buildings_map, map.text());
  if (all.surface.nodes.empty()) put(maps_file, "");
  put(maps_index, all.surface.nodes.empty() ? "" : write_maps(folder / maps_file.name, all));
  put(results::report_page, gathering_html(all));
}

}  // namespace kaname::ensemble
