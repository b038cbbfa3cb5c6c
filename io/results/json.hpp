#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace kaname::results {

using Json = nlohmann::ordered_json;

/// Indented, with a last line end. Bytes that are not UTF-8, as a file's name may hold, become U+FFFD.
std::string json_text(const Json& json);

}  // namespace kaname::results
