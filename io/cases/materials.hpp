#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/cases/case.hpp"
#include "io/keys/section.hpp"

namespace kaname::cases {

inline constexpr std::size_t max_materials = 4096;
inline constexpr keys::Range k0_range{0.1, 5};

/// In the order of `materials::SoilModel`.
inline constexpr std::array<std::string_view, 6> model_names{"elastic", "ramberg-osgood", "darendeli",
                                                             "gqh",     "table",          "liquefiable"};

/// In the order of `materials::Hysteresis`.
inline constexpr std::array<std::string_view, 2> hysteresis_names{"masing", "reduced"};

const keys::Section::Keys& material_keys();

/// Whether `key` is a material's key that means something to other soil models only.
bool is_foreign(std::string_view key, materials::SoilModel model, const Case& input);

double read_vs_factor(const keys::Section& ground);

/// Gives a soil another Vs, and leaves rock, concrete and what is as light as a building. Poisson's ratio
/// stays, unless `keeps_vp`.
void scale_soil(materials::Material& material, double vs_factor, bool keeps_vp);

/// Appends the material of a table with `material_keys` to the case.
void add_material(const keys::Section& section, const std::string& name, Case& input);

/// Reads the damping and the soil model into a material that has its speeds and density. Gives a rule if they
/// are left to follow from depth.
std::optional<materials::DepthRule> read_soil_model(const keys::Section& section,
                                                    materials::Material& material, Case& input);

/// Adds the materials, layers and half-space of `ground.profile`, if there is one.
void read_borehole(const keys::Section& ground, Case& input);

}  // namespace kaname::cases
