#include "io/results/summary.hpp"

#include "io/results/description.hpp"
#include "io/results/folder.hpp"
#include "io/results/json.hpp"
#include "parallel/backend.hpp"
#include "parallel/environment.hpp"

namespace kaname::results {
namespace {

Json solver_json(const Summary& summary) {
  Json json = settings_json(summary.settings);
  const dynamics::Statistics& counts = summary.statistics;
  json["newton_iterations"] = counts.newton_iterations;
  json["outer_iterations"] = counts.outer_iterations;
  json["fine_iterations"] = counts.fine_iterations;
  json["coarse_iterations"] = counts.coarse_iterations;
  json["region_iterations"] = counts.region_iterations;
  json["reductions"] = counts.reductions;
  json["launches"] = std::llround(summary.steps_and_records.launches);
  json["host_waits"] = std::llround(summary.steps_and_records.host_waits);
  json["region_fraction"] = counts.region_fraction;
  json["max_residual"] = counts.max_residual;
  json["precision_fallbacks"] = counts.precision_fallbacks;
  json["flop"] = summary.stepping.flop;
  json["bytes"] = summary.stepping.bytes;
  json["halo_bytes"] = summary.stepping.halo_bytes;
  return json;
}

Json entries_json(const std::vector<Entry>& entries) {
  Json json = Json::array();
  for (const Entry& entry : entries) json.push_back(entry_json(entry));
  return json;
}

void add_findings(const Summary& summary, Json& json) {
  const Findings& findings = summary.findings;
  json["cutoff"] = findings.cut_off ? Json(*findings.cut_off) : Json();
  json["receivers"] = entries_json(findings.receivers);
  for (std::size_t k = 0; k < findings.receivers.size(); ++k) {
    const Point& at = summary.receiver_positions[k];
    json["receivers"][k]["at"] = {at[0], at[1], at[2]};
  }
  if (findings.input) json["input"] = entry_json(*findings.input);
  json["sections"] = entries_json(findings.sections);
  json["racking"] = entries_json(findings.racking);
  json["profiles"] = entries_json(findings.profiles);
  json["foundations"] = entries_json(findings.foundations);
  json["files"] = findings.files;
  for (const Check& check : findings.checks) {
    Json& result = json["checks"][check.name] = entry_json({check.texts, check.figures});
    if (!check.list_name.empty()) result[check.list_name] = entries_json(check.list);
    result["passed"] = check.warning.empty();
  }
  json["warnings"] = findings.warnings();
  for (const std::string& warning : summary.warnings) json["warnings"].push_back(warning);
}

}  // namespace

std::string summary_json(const cases::Case& input, const Summary& summary) {
  const char* unfailed = summary.stop ? "stopped" : "finished";
  Json json{{"format_version", summary_format_version}, {"status", summary.failure ? "failed" : unfailed}};
  if (summary.failure) json["error"] = *summary.failure;
  json["title"] = input.title;
  json["version"] = KANAME_VERSION;
  json["backend"] = parallel::Environment::backend();
  json["vector_bits"] = 8 * precision::vector_bytes;
  json["native_fp16"] = precision::half_is_native;
  json["ranks"] = summary.ranks;
  json["threads"] = parallel::host_threads();
  json["devices"] = summary.devices;
  json["elements"] = summary.elements;
  json["dofs"] = summary.dofs;
  json["steps"] = summary.steps;
  json["planned_steps"] = summary.planned_steps;
  json["resumed_from"] = summary.resumed_from;
  json["seconds"] = {{"total", summary.total_seconds},
                     {"setup", summary.setup_seconds},
                     {"stepping", summary.stepping.seconds},
                     {"output", summary.output_seconds}};
  for (const PhaseProfile& phase : summary.profile) json["phases"][phase.name] = phase.seconds.mean;
  json["solver"] = solver_json(summary);
  json["memory"] = {{"peak_bytes_per_rank", summary.peak_bytes_per_rank}, {"peak_bytes", summary.peak_bytes}};
  json["memory"]["device_bytes_per_rank"] =
      summary.device_bytes_per_rank ? Json(*summary.device_bytes_per_rank) : Json();
  add_findings(summary, json);
  describe(input, summary.findings.materials, json);
  return json_text(json);
}

}  // namespace kaname::results
