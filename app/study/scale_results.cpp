#include "app/study/scale_results.hpp"

#include <algorithm>
#include <cmath>

#include "app/study/scale_json.hpp"
#include "app/study/scale_projection.hpp"

namespace kaname::study {
namespace {

using results::Json;

constexpr auto record_keys = std::to_array<std::pair<const char*, double ScaleRecord::*>>({
    {"elements", &ScaleRecord::elements},
    {"dofs", &ScaleRecord::dofs},
    {"steps", &ScaleRecord::steps},
    {"setup_seconds", &ScaleRecord::setup_seconds},
    {"seconds_per_step", &ScaleRecord::seconds},
    {"busy_seconds_per_step", &ScaleRecord::busy_seconds},
    {"outer_iterations_per_step", &ScaleRecord::outer_iterations},
    {"flop_per_step", &ScaleRecord::flop},
    {"imbalance", &ScaleRecord::imbalance},
    {"halo_bytes_per_step", &ScaleRecord::halo_bytes},
    {"most_halo_bytes_per_step", &ScaleRecord::most_halo_bytes},
    {"exchanges_per_step", &ScaleRecord::exchanges},
    {"reductions_per_step", &ScaleRecord::reductions},
    {"peak_bytes_per_rank", &ScaleRecord::peak_bytes},
    {"model_bytes_per_rank", &ScaleRecord::model_bytes},
    {"ranks_per_core", &ScaleRecord::ranks_per_core},
});

Json whole_if_possible(double value) {
  return value == std::floor(value) && std::abs(value) < 0x1p53 ? Json(std::llround(value)) : Json(value);
}

/// The order of the keys is that of the CSV's columns. `in_study` is what only the whole study can say.
Json run_json(const ScaleRun& run, const ScaleRecord& record, const Json& in_study = Json::object()) {
  Json json{
      {"preset", run.preset}, {"ranks", run.ranks}, {"tiles_x", run.tiles[0]}, {"tiles_y", run.tiles[1]}};
  for (const auto& [key, member] : record_keys) json[key] = whole_if_possible(record.*member);
  json.update(in_study);
  json["processor_seconds_per_step"] = record.processor_seconds;
  json["processor_share"] = record.processor_share;
  json["gflops"] = 1e-9 * record.flop / record.seconds;
  json.update(record.details);
  return json;
}

ScaleRecord record_from(const Json& json) {
  ScaleRecord record;
  for (const auto& [key, member] : record_keys) record.*member = json.at(key).get<double>();
  // A study of 0.1 has none of these.
  record.processor_seconds = json.value("processor_seconds_per_step", record.busy_seconds);
  record.processor_share = json.value("processor_share", 1.0);
  for (const char* key : {"machine", "settings", "phases"}) {
    if (json.contains(key)) record.details[key] = json.at(key);
  }
  return record;
}

std::optional<ScaleRow> read_row(const std::filesystem::path& folder, const ScaleRun& run, int repeats) {
  std::vector<ScaleRecord> records;
  for (int take = 1; take <= repeats; ++take) {
    if (const auto file = folder / run.record_file(take); std::filesystem::exists(file))
      records.push_back(read_study_file(file, record_from));
  }
  if (records.empty()) return std::nullopt;
  std::ranges::sort(records, {}, &ScaleRecord::seconds);
  ScaleRow row{run, records[(records.size() - 1) / 2]};
  for (const ScaleRecord& record : records) row.repeated_seconds.push_back(record.seconds);
  return row;
}

void rate(std::vector<ScaleRow>& rows, bool strong) {
  const auto cost = [&](const ScaleRow& row) { return row.record.seconds * (strong ? row.run.ranks : 1); };
  const ScaleRow* first = nullptr;
  for (ScaleRow& row : rows) {
    if (row.record.oversubscribed()) continue;
    if (first == nullptr) first = &row;
    row.efficiency = cost(*first) / cost(row);
  }
}

Json rows_json(const ScaleResults& results) {
  Json list = Json::array();
  for (const ScaleRow& row : results.rows) {
    Json& json = list.emplace_back(run_json(row.run, row.record,
                                            {{"efficiency", row.efficiency ? Json(*row.efficiency) : Json()},
                                             {"oversubscribed", row.record.oversubscribed()}}));
    json["repeats"] = row.repeated_seconds.size();
    json["least_seconds_per_step"] = row.repeated_seconds.front();
    json["most_seconds_per_step"] = row.repeated_seconds.back();
  }
  return list;
}

Json projection_json(const ScaleResults& results) {
  Json list = Json::array();
  for (const Projected& row : results.projection) {
    list.push_back({{"preset", row.preset},
                    {"ranks", row.ranks},
                    {"dofs", whole_if_possible(row.dofs)},
                    {"projected_seconds_per_step", row.seconds},
                    {"projected_efficiency", row.efficiency},
                    {"assumed_latency_seconds", results.interconnect.latency},
                    {"assumed_bytes_per_second", results.interconnect.bandwidth}});
  }
  return list;
}

/// Of a list of like objects, whose only texts are the names of presets. Tables within them are left out.
std::string csv_of(const Json& list) {
  std::string text;
  for (const auto& item : list.front().items()) text += item.value().is_object() ? "" : item.key() + ',';
  text.back() = '\n';
  for (const Json& row : list) {
    for (const Json& cell : row) {
      if (!cell.is_object())
        text += (cell.is_string() ? cell.get<std::string>() : cell.is_null() ? "" : cell.dump()) + ',';
    }
    text.back() = '\n';
  }
  return text;
}

}  // namespace

void write_record(const std::filesystem::path& folder, const ScaleRun& run, const ScaleRecord& record,
                  int take) {
  write_study_file(folder / run.record_file(take), run_json(run, record));
}

ScaleResults collect(const std::filesystem::path& folder, const Interconnect& interconnect) {
  ScaleResults results{.plan = read_plan(folder), .interconnect = interconnect, .hops = read_hops(folder)};
  const std::vector<ScaleRun>& runs = results.plan.runs;
  for (auto run = runs.begin(); run != runs.end();) {
    std::vector<ScaleRow> rows;
    for (const std::string& preset = run->preset; run != runs.end() && run->preset == preset; ++run) {
      if (std::optional<ScaleRow> row = read_row(folder, *run, results.plan.repeats)) {
        rows.push_back(std::move(*row));
      } else {
        results.missing.push_back(run->name());
      }
    }
    rate(rows, results.plan.strong);
    if (!results.plan.strong)
      std::ranges::copy(project(rows, interconnect), std::back_inserter(results.projection));
    std::ranges::copy(rows, std::back_inserter(results.rows));
  }
  return results;
}

std::string scale_json(const ScaleResults& results) {
  Json json{{"format_version", scale_format_version},
            {"title", results.plan.title},
            {"mode", results.plan.strong ? "strong" : "weak"}};
  json["runs"] = rows_json(results);
  json["missing"] = results.missing;
  json["projection"] = projection_json(results);
  for (const Hops& hops : results.hops)
    json["mean_hops"][hops.traffic] = {{"before", hops.before}, {"after", hops.after}};
  return results::json_text(json);
}

void write_tables(const std::filesystem::path& folder, const ScaleResults& results) {
  if (results.rows.empty()) return;
  const auto write = [&](const results::OutputKind& kind, const std::string& text) {
    results::check_replaceable(folder / kind.name, kind, InputFiles());
    write_file(folder / kind.name, text);
  };
  write(scale_table, csv_of(rows_json(results)));
  write(scale_plot, scale_svg(results));
  if (!results.projection.empty()) write(projection_table, csv_of(projection_json(results)));
}

}  // namespace kaname::study
