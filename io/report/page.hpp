#pragma once

#include <cstdint>
#include <filesystem>
#include <limits>
#include <string>
#include <vector>

namespace kaname::report {

/// At the end of a parallel job, in which one rank draws while all others wait.
inline constexpr std::int64_t most_drawn_elements = 20'000'000;

/// Writes `report.html` in a result folder, from that folder alone and on this rank alone. A model of more
/// than `max_elements` is not drawn. Gives a warning for each part that had to be left out, as the page
/// does. Throws InputError if the summary cannot be read, and OutputError.
std::vector<std::string> write_report(const std::filesystem::path& folder,
                                      std::int64_t max_elements = std::numeric_limits<std::int64_t>::max());

}  // namespace kaname::report
