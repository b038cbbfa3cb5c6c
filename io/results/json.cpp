#include "io/results/json.hpp"

namespace kaname::results {

std::string json_text(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::string json_line(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

Json entry_json(const Entry& entry) {
  Json json = Json::object();
  for (const auto& [key, text] : entry.texts) json[key] = text;
  for (const auto& [key, value] : entry.figures) json[key] = value;
  return json;
}

}  // namespace kaname::results
