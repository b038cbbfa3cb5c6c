#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "io/keys/document.hpp"

namespace kaname::keys {

/// Applies each `section.key=value`, whose value is TOML or else a bare string. Items of arrays count from 0,
/// and the number after the last adds one. Each drops the keys that it stands instead of, with a warning for
/// those of earlier assignments. Gives the document's shape of `[ground]`, its structures and its size of
/// elements, or those that `mesh.file` has dropped. Throws InputError.
Value apply_overrides(Value& document, const std::vector<std::string>& assignments,
                      std::vector<std::string>& warnings);

/// The tables of what stands in and on the ground, for all of which `mesh.file` stands instead.
inline constexpr std::array<std::string_view, 5> structure_tables{"box", "buildings", "tunnel", "station",
                                                                  "pile"};

/// Whether a key of `[ground]` tells of its soil and not its shape, and so may stay beside `mesh.file`.
bool describes_soil(std::string_view ground_key);

/// Likewise for a key of `[buildings]` or of one of its overrides, which tells of sticks and not of the mesh.
bool describes_sticks(std::string_view buildings_key);

}  // namespace kaname::keys
