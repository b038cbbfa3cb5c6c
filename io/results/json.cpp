#include "io/results/json.hpp"

#include "core/file.hpp"
#include "core/input_files.hpp"
#include "io/text/nesting.hpp"

namespace kaname::results {

Json read_summary(const std::filesystem::path& path) {
  if (!std::filesystem::is_regular_file(path)) return Json::object();
  const InputFiles not_the_commands;
  const std::string bytes = read_file(path, max_summary_bytes);
  text::check_nesting(bytes, path.string());
  Json summary = Json::parse(bytes, nullptr, false);
  return summary.is_object() ? std::move(summary) : Json::object();
}

std::string json_text(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::string json_line(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

Json entry_json(const Entry& entry) {
  Json json = Json::object();
  for (const auto& [key, text] : entry.texts) json[key] = text;
  for (const auto& [key, value] : entry.figures) json[key] = value;
  for (const auto& [key, text] : entry.last_texts) json[key] = text;
  return json;
}

}  // namespace kaname::results
