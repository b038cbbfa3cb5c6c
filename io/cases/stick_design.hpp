#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/cases/building_classes.hpp"
#include "mesh/structures.hpp"
#include "solver/terms/stick.hpp"

/// From what the map and the case say of a building to its stick.
namespace kaname::cases {

struct StickOverride {
  std::string id;     ///< Or its name.
  std::string place;  ///< Where the case says this, for messages.
  std::string type;
  std::optional<Code> code;
  std::optional<terms::Stick> stick;  ///< Storeys with no height share the building's.
};

/// The keys of `[buildings]` that concern sticks.
struct StickSpec {
  std::string place;  ///< Of `model`, for messages.
  BuildingClasses classes;
  bool classes_are_built_in = true;
  std::string type;  ///< Where the map gives none, like `code`.
  std::optional<Code> code;
  double floor_mass = 1000;  ///< kg/m2.
  std::vector<StickOverride> overrides;
};

struct StickDesign {
  terms::Stick stick;
  const BuildingClass* kind = nullptr;  ///< One of the spec's.
  /// For a stick with a soft or weak storey, which the roof's drift would hide: the limits of any storey's.
  const BuildingClass* storey_limits = nullptr;
  std::string code;
  bool is_dated = false;             ///< Whether its year chose its code.
  std::vector<std::string> assumed;  ///< Of "type", "code" and "storeys", those that nothing tells.
};

/// Whether an id or a name stands for a building, or for the footprint that it is a piece of.
bool is_called(const mesh::Building& building, const std::string& word);

/// Throws InputError.
StickDesign design_stick(const StickSpec& spec, const mesh::Building& building);

/// All of them, and a warning of what was assumed. Throws InputError.
std::vector<terms::Stick> design_sticks(const StickSpec& spec, const mesh::Structures& structures,
                                        std::vector<std::string>& warnings);

}  // namespace kaname::cases
