#include "io/maps/geojson.hpp"

#include <fmt/format.h>

#include <vector>

#include "core/file.hpp"
#include "io/text/lines.hpp"
#include "io/text/nesting.hpp"

namespace kaname::maps {
namespace {

/// RFC 8142 starts each feature with the byte 0x1E, and DOS ends a file with 0x1A.
constexpr std::string_view between_objects = " \t\r\n,\x1E\x1A";

int line_at(std::string_view json, std::size_t position) {
  int line = 0;
  for (json = json.substr(0, position + 1); !json.empty(); text::take_line(json)) ++line;
  return line;
}

std::size_t end_of_object(std::string_view json, std::size_t first, const std::string& name) {
  int depth = 0;
  bool quoted = false;
  for (std::size_t at = first; at < json.size(); ++at) {
    const char c = json[at];
    if (c == '"') quoted = !quoted;
    if (quoted) {
      at += c == '\\' ? 1 : 0;
    } else if (c == '{' || c == '[') {
      if (++depth > text::max_nesting) text::refuse_nesting(name, line_at(json, at));
    } else if ((c == '}' || c == ']') && --depth == 0) {
      return at + 1;
    }
  }
  throw InputError(
      "{}: line {}: what starts here is never closed, so it is damaged or cut short. Export it again.", name,
      line_at(json, first));
}

}  // namespace

bool starts_as_json(const std::filesystem::path& path) {
  const std::string bytes = read_start(path, 1 << 12);
  const std::string_view start = without_byte_order_mark(bytes);
  return start.substr(std::min(start.size(), start.find_first_not_of(between_objects))).starts_with('{');
}

std::optional<std::string> gather_features(const std::filesystem::path& path) {
  if (!starts_as_json(path)) return std::nullopt;
  const std::string name = path.string(), bytes = read_file(path, max_json_bytes);
  const std::string_view json = without_byte_order_mark(bytes);
  std::vector<std::string_view> objects;
  for (std::size_t at = json.find_first_not_of(between_objects); at < json.size();) {
    if (json[at] != '{') {
      throw InputError(
          "{}: line {}: '{}' follows the end of the GeoJSON. Remove it, or export the map again.", name,
          line_at(json, at), text::excerpt(text::first_line(json.substr(at))));
    }
    const std::size_t end = end_of_object(json, at, name);
    objects.push_back(json.substr(at, end - at));
    at = json.find_first_not_of(between_objects, end);
  }
  if (objects.size() == 1 && !json.starts_with('\x1E')) return std::nullopt;
  for (const std::string_view object : objects) {
    if (object.find("\"FeatureCollection\"") == std::string_view::npos) continue;
    throw InputError(
        "{}: line {}: a FeatureCollection starts here, but the file holds more than that. Merge all features "
        "into one collection.",
        name, line_at(json, object.data() - json.data()));
  }
  return fmt::format(R"({{"type":"FeatureCollection","features":[{}]}})", fmt::join(objects, ",\n"));
}

}  // namespace kaname::maps
