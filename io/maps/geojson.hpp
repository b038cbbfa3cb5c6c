#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace kaname::maps {

inline constexpr std::uintmax_t max_json_bytes = std::uintmax_t{8} << 30;

bool starts_as_json(const std::filesystem::path& path);

/// A file of one feature after another, as one FeatureCollection; nothing for any other file. GDAL would stop
/// after the first feature, or pass over a broken one. Throws InputError for JSON that is cut short, nested
/// too deeply or followed by other text.
std::optional<std::string> gather_features(const std::filesystem::path& path);

}  // namespace kaname::maps
