#pragma once

#include "io/cases/case.hpp"
#include "io/keys/section.hpp"

namespace kaname::cases {

/// File systems allow 255, and ".csv.partial" follows.
inline constexpr std::size_t max_stem_bytes = 240;

/// Escapes what would make a path, a hidden file, an option or a spreadsheet's formula, or upset Windows.
std::string file_stem(std::string_view name);

/// Fills in all that is to be recorded, after the materials.
void read_outputs(const keys::Section& top, Case& input);

}  // namespace kaname::cases
