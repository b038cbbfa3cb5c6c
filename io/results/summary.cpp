#include "io/results/summary.hpp"

#include "io/cases/solver_keys.hpp"
#include "io/results/json.hpp"
#include "io/results/receivers.hpp"
#include "parallel/backend.hpp"
#include "parallel/environment.hpp"

namespace kaname::results {
namespace {

constexpr int summary_format_version = 1;

Json setting_json(const cases::Value& value) {
  if (value.kind == cases::Value::Kind::text) return value.text;
  if (value.kind == cases::Value::Kind::flag) return value.number != 0;
  if (value.number == std::floor(value.number)) return std::llround(value.number);
  return value.number;
}

Json solver_json(const Summary& summary) {
  Json json;
  for (const cases::Value& setting : cases::solver_table(summary.settings).items) {
    json[setting.key] = setting_json(setting);
  }
  const dynamics::Statistics& counts = summary.statistics;
  json["newton_iterations"] = counts.newton_iterations;
  json["outer_iterations"] = counts.outer_iterations;
  json["fine_iterations"] = counts.fine_iterations;
  json["coarse_iterations"] = counts.coarse_iterations;
  json["region_iterations"] = counts.region_iterations;
  json["region_fraction"] = counts.region_fraction;
  json["max_residual"] = counts.max_residual;
  json["precision_fallbacks"] = counts.precision_fallbacks;
  json["flop"] = summary.stepping.flop;
  json["bytes"] = summary.stepping.bytes;
  json["halo_bytes"] = summary.stepping.halo_bytes;
  return json;
}

Json receivers_json(const cases::Case& input, const std::vector<Point>& positions) {
  Json json = Json::array();
  for (std::size_t k = 0; k < positions.size(); ++k) {
    json.push_back({{"name", input.receivers[k].name},
                    {"file", receiver_file(input.receivers[k]).string()},
                    {"at", {positions[k][0], positions[k][1], positions[k][2]}}});
  }
  return json;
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
  json["elements"] = summary.elements;
  json["dofs"] = summary.dofs;
  json["steps"] = summary.steps;
  json["planned_steps"] = summary.planned_steps;
  json["resumed_from"] = summary.resumed_from;
  json["seconds"] = {{"total", summary.total_seconds},
                     {"setup", summary.setup_seconds},
                     {"stepping", summary.stepping.seconds},
                     {"output", summary.output_seconds}};
  json["solver"] = solver_json(summary);
  json["memory"] = {{"peak_bytes_per_rank", summary.peak_bytes_per_rank}, {"peak_bytes", summary.peak_bytes}};
  json["receivers"] = receivers_json(input, summary.receiver_positions);
  json["warnings"] = summary.warnings;
  return json_text(json);
}

}  // namespace kaname::results
