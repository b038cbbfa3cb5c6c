#pragma once

#include "io/cases/case.hpp"
#include "io/keys/section.hpp"

namespace kaname::cases {

inline constexpr std::array<std::string_view, 4> motion_kind_names{"outcrop", "incident", "within",
                                                                   "surface"};

// Each fills in its part of the case from the file's top table, and may use the parts before it.
void read_materials(const keys::Section& top, Case& input);
void read_geometry(const keys::Section& top, Case& input);
void read_sticks(const keys::Section& top, Case& input);
void read_loads(const keys::Section& top, Case& input);

/// The index of the material that a key names.
int material_at(const keys::Section& section, std::string_view key, const Case& input);

}  // namespace kaname::cases
