#include "io/report/run.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <regex>

#include "core/error.hpp"
#include "core/file.hpp"
#include "io/report/paths.hpp"
#include "io/results/description.hpp"
#include "io/results/folder.hpp"
#include "io/results/json.hpp"
#include "io/text/nesting.hpp"

namespace kaname::report {
namespace {

using nlohmann::json;

constexpr int max_depth = 8;

void add_to(Entry& entry, const std::string& key, const json& value, int depth) {
  if (value.is_number()) entry.numbers[key] = value.get<double>();
  if (value.is_boolean()) entry.numbers[key] = value.get<bool>() ? 1 : 0;
  if (value.is_string()) entry.texts[key] = value.get<std::string>();
  if (!value.is_structured() || depth == max_depth) return;
  for (const auto& item : value.items()) {
    add_to(entry, key.empty() ? item.key() : key + "." + item.key(), item.value(), depth + 1);
  }
}

Entry entry_of(const json& object) {
  Entry entry;
  add_to(entry, "", object, 0);
  return entry;
}

/// Version 0.1 has the case only in its own file. A page can do without it.
json case_as_run(const std::filesystem::path& folder) {
  try {
    const std::string text = read_file(folder / results::case_file, 16 << 20);
    json tables = json::parse(results::json_line(results::case_json(keys::parse_document(text, ""))));
    if (tables["time"].is_object()) tables["time"].emplace("spectral_radius", 1);
    return tables;
  } catch (const InputError&) {
    return json::object();
  }
}

void read_materials(json& summary, Run& run) {
  if (!summary.contains("materials")) {
    for (const auto& item : summary["case"]["material"].items())
      run.materials.push_back({item.key(), {entry_of(item.value())}});
  }
  for (const json& item : summary["materials"]) {
    Entry band = entry_of(summary["soils"][item.at("name").get<std::string>()]);
    add_to(band, "", item, 0);
    const std::string& name = run.band_to_material[band.text("name")] = band.text("part_of");
    if (run.materials.empty() || run.materials.back().name != name) run.materials.push_back({name});
    run.materials.back().bands.push_back(std::move(band));
  }
  summary.erase("materials");
  summary.erase("soils");
}

Run run_of(const std::filesystem::path& folder, json summary) {
  Run run{folder};
  for (const auto& [key, list] : {std::pair{"receivers", &run.receivers},
                                  {"sections", &run.sections},
                                  {"racking", &run.racking},
                                  {"profiles", &run.profiles}}) {
    for (const json& item : summary[key]) list->push_back(entry_of(item));
    summary.erase(key);
  }
  for (const json& warning : summary["warnings"])
    run.warnings.push_back(without_folders(warning.get<std::string>()));
  if (summary["input"].is_object()) run.input = entry_of(summary["input"]);
  if (summary.contains("files")) run.files = summary["files"].get<std::set<std::string, std::less<>>>();
  summary.erase("files");
  if (!summary.contains("case")) summary["case"] = case_as_run(folder);
  read_materials(summary, run);
  run.summary = entry_of(summary);
  run.summary.texts["error"] = without_folders(run.summary.text("error"));
  return run;
}

}  // namespace

std::vector<double> Entry::list(const std::string& key, double factor) const {
  std::vector<double> values;
  for (double value = 0; !std::isnan(value = number(fmt::format("{}.{}", key, values.size())));)
    values.push_back(factor * value);
  return values;
}

std::string Run::whole_name(const std::string& band) const {
  if (const auto found = band_to_material.find(band); found != band_to_material.end()) return found->second;
  static const std::regex depths(R"( at -?\d{1,9}\.\d-\d{1,9}\.\d m$)");
  return band_to_material.empty() ? std::regex_replace(band, depths, "") : band;
}

std::filesystem::path Run::file(const Entry& entry, std::string_view key) const {
  const std::filesystem::path name = entry.text(key);
  if (name.empty() || name.is_absolute() || std::find(name.begin(), name.end(), "..") != name.end()) {
    throw InputError("{}: names '{}', which is not in its folder.", (folder / results::summary_file).string(),
                     name.string());
  }
  return folder / name;
}

Run read_run(const std::filesystem::path& folder) {
  const std::filesystem::path path = folder / results::summary_file;
  if (!std::filesystem::is_directory(folder)) {
    throw InputError("{}: is not a folder. Name the result folder of a run.", folder.string());
  }
  if (!std::filesystem::exists(path)) {
    throw InputError(
        "{}: has no {}, so it holds no run that has ended. Name a result folder, or wait for its run.",
        folder.string(), results::summary_file);
  }
  Run run;
  try {
    run = run_of(folder, text::parse_json<json>(read_file(path, results::max_summary_bytes), path.string()));
  } catch (const json::exception& error) {
    throw InputError("{}: is damaged: {:.200}. Run the case again.", path.string(), error.what());
  }
  const double version = run.summary.number("format_version");
  if (std::isnan(version) || run.summary.text("status").empty()) {
    throw InputError("{}: was not written by kaname. Name the result folder of a run.", path.string());
  }
  if (version > results::summary_format_version) {
    throw InputError("{}: has format version {}, but this program reads up to {}. Use a newer kaname.",
                     path.string(), version, results::summary_format_version);
  }
  return run;
}

}  // namespace kaname::report
