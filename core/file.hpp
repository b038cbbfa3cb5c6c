#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace kaname {

/// Ends the name of a file that is still being written.
inline constexpr std::string_view partial_suffix = ".partial";

/// The bytes of a regular file. Throws InputError if it cannot be read or is over `limit` bytes.
std::string read_file(const std::filesystem::path& path, std::uintmax_t limit);

/// Up to `count` of its first bytes; none unless it is a regular file that can be read.
std::string read_start(const std::filesystem::path& path, std::size_t count);

/// Renames a file whose bytes are on the disk, and puts its new name there too. Gives the `errno`, or 0.
int rename_durably(const std::filesystem::path& from, const std::filesystem::path& to);

/// Replaces a file in one step, so that a failure or a power cut leaves the earlier one whole. Throws
/// OutputError.
void write_file(const std::filesystem::path& path, std::string_view content);

}  // namespace kaname
