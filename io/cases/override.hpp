#pragma once

#include <string>

#include "io/cases/document.hpp"

namespace kaname::cases {

/// Applies `section.key=value`, whose value is TOML or else a bare string. Items of arrays count from 0, and
/// the number after the last adds one. Drops the keys that this one stands instead of. Throws InputError.
void apply_override(Value& document, const std::string& assignment);

}  // namespace kaname::cases
