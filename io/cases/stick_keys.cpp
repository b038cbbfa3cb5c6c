#include <fmt/format.h>

#include <algorithm>

#include "io/cases/city_plan.hpp"
#include "io/cases/stick_design.hpp"
#include "io/cases/tables.hpp"
#include "io/keys/override.hpp"
#include "io/text/words.hpp"

namespace kaname::cases {

using keys::Section;

namespace {

constexpr std::array<std::string_view, 2> building_model_names{"solid", "stick"};

std::string read_type(const Section& section, const BuildingClasses& classes) {
  if (!section.has("type")) return "";
  std::string type = section.text("type");
  std::vector<std::string> types;
  for (const BuildingClass& one : classes) {
    if (one.is_called(type)) return type;
    if (std::ranges::count(types, one.type) == 0) types.push_back(one.type);
  }
  section.fail("type", fmt::format("must be one of {}, or one of them without the L, M or H of its height.",
                                   text::shortened(types, 40, ", ")));
}

std::optional<Code> read_code(const Section& section, const BuildingClasses& classes,
                              const std::string& type) {
  if (!section.has("code")) return std::nullopt;
  const std::optional<Code> code = code_named(section.text("code"));
  if (!code) section.fail("code", fmt::format("must be one of {}.", fmt::join(code_names, ", ")));
  const auto is_meant = [&](const BuildingClass& one) {
    return one.is_called(type) && (!one.code || one.code == code);
  };
  if (!type.empty() && std::ranges::none_of(classes, is_meant))
    section.fail("code", fmt::format("is a level that the type {} is not built to. Choose another.", type));
  return code;
}

terms::Stick read_stick(const Section& section) {
  const std::vector<double> masses = section.numbers("mass", 1, max_storeys, {100, 1e10, "kg"});
  terms::Stick stick{std::vector<terms::Storey>(masses.size()), section.number("hardening", {0, 1}, 0),
                     section.optional_number("ultimate_over_yield", {1, 100}).value_or(HUGE_VAL),
                     section.number("damping", {0, 0.3, "(a ratio, not a percentage)"}, 0.05)};
  const auto fill = [&](std::string_view key, double terms::Storey::*member, const keys::Range& range) {
    const std::vector<double> values = section.has_list(key)
                                           ? section.numbers(key, masses.size(), masses.size(), range)
                                           : std::vector(masses.size(), section.number(key, range));
    for (std::size_t i = 0; i < values.size(); ++i) stick.storeys[i].*member = values[i];
  };
  for (std::size_t i = 0; i < masses.size(); ++i) stick.storeys[i].mass = masses[i];
  fill("stiffness", &terms::Storey::stiffness, {100, 1e15, "N/m"});
  if (section.has("storey_height")) fill("storey_height", &terms::Storey::height, {0.1, 500, "m"});
  if (section.has("yield_force")) fill("yield_force", &terms::Storey::yield_force, {1, 1e30, "N"});
  return stick;
}

bool has_stick_keys(const Section& section) {
  return std::ranges::any_of(section.keys(), keys::describes_sticks);
}

/// The keys of solids have their defaults by now.
void warn_of_solid_keys(const Section& section, Case& input) {
  if (!input.mesh.city || !input.mesh.city->buildings) return;
  const city::BuildingMap usual, &map = *input.mesh.city->buildings;
  const auto warn = [&](std::string_view key, double city::BuildingMap::*member) {
    if (map.*member == usual.*member) return;
    input.warnings.push_back(section.place(key) +
                             " has no effect on sticks, which follow their classes and floor_mass.");
  };
  warn("period_per_metre", &city::BuildingMap::period_per_metre);
  warn("density", &city::BuildingMap::density);
  warn("damping", &city::BuildingMap::damping);
}

}  // namespace

void read_sticks(const Section& top, Case& input) {
  if (!top.has("buildings")) return;
  const Section section = top.table("buildings", {});
  std::vector<Section> overrides = section.tables("override", {});
  std::erase_if(overrides, [](const Section& one) { return !has_stick_keys(one); });
  if (!section.has("model") && (has_stick_keys(section) || !overrides.empty()))
    section.fail("model",
                 "is missing, and other keys describe sticks. Give \"stick\", or \"solid\" to ignore them.");
  if (!section.has("model") || section.choice("model", building_model_names) == 0) return;

  StickSpec spec{.place = section.place("model"), .classes_are_built_in = !section.has("classes")};
  const std::filesystem::path file = section.path("classes");
  spec.classes = file.empty() ? hazus_classes()
                              : read_classes(file.string(), section.origin().read(file), input.warnings);
  spec.type = read_type(section, spec.classes);
  spec.code = read_code(section, spec.classes, spec.type);
  spec.floor_mass = section.number("floor_mass", {20, 20'000, "kg/m2"}, spec.floor_mass);
  for (const Section& one : overrides) {
    StickOverride& read = spec.overrides.emplace_back(
        StickOverride{building_id(one), one.place("id"), read_type(one, spec.classes)});
    read.code = read_code(one, spec.classes, read.type);
    if (!one.has("stick")) continue;
    for (const std::string_view key : {"period", "density", "damping"}) {
      if (one.has(key))
        one.fail(key, "has no effect beside a stick in full. Give the stick its own, and remove this.");
    }
    read.stick = read_stick(one.table("stick", {"storey_height", "mass", "stiffness", "yield_force",
                                                "hardening", "ultimate_over_yield", "damping"}));
  }
  warn_of_solid_keys(section, input);
  input.sticks = std::make_shared<StickSpec>(std::move(spec));
}

}  // namespace kaname::cases
