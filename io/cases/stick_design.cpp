#include "io/cases/stick_design.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numbers>
#include <set>

#include "core/error.hpp"
#include "io/records/conventions.hpp"
#include "io/text/words.hpp"
#include "mesh/city/plane.hpp"

namespace kaname::cases {
namespace {

/// All the overrides of one building, the later winning.
StickOverride merged_overrides(const StickSpec& spec, const mesh::Building& building) {
  StickOverride all;
  for (const StickOverride& one : spec.overrides) {
    if (!is_called(building, one.id)) continue;
    all = {one.id, one.place, one.type.empty() ? all.type : one.type, one.code ? one.code : all.code,
           one.stick ? one.stick : all.stick};
  }
  return all;
}

bool has_type(const StickSpec& spec, const std::string& type) {
  return std::ranges::any_of(spec.classes, [&](const BuildingClass& one) { return one.is_called(type); });
}

/// Hazus parts light wooden frames from others at 5,000 square feet.
bool is_house(const mesh::Building& building) {
  return building.storeys * city::area(building.footprint) <= 465;
}

/// Of Hazus' types, for a material's name in the map; empty if that tells nothing.
std::string type_of_words(const mesh::Building& building) {
  const auto says = [&](std::initializer_list<std::string_view> words) {
    return std::ranges::any_of(
        words, [&](std::string_view word) { return text::mentions(building.structure, word); });
  };
  if (says({"masonry", "brick", "stone", "block", "unreinforced"}) && !says({"frame"}))
    return says({"reinforced"}) && !says({"unreinforced"}) ? "RM1" : "URM";
  if (says({"concrete"}) || text::is_one_of(text::lower(building.structure), {"rc", "src"}))
    return says({"precast"}) ? "PC2" : says({"frame"}) ? "C1" : "C2";
  if (says({"steel", "metal"})) return says({"light"}) && building.storeys <= 2 ? "S3" : "S1";
  if (says({"wood", "timber"}) && !says({"not", "non"})) return is_house(building) ? "W1" : "W2";
  return "";
}

/// Empty if neither the map nor the case tells it.
std::string stated_type(const StickSpec& spec, const mesh::Building& building) {
  for (const std::string& type : {building.structure, type_of_words(building)}) {
    if (!type.empty() && has_type(spec, type)) return type;
  }
  return spec.type;
}

std::string usual_type(const StickSpec& spec, const mesh::Building& building) {
  const std::string& first = spec.classes[0].type;
  if (std::ranges::all_of(spec.classes, [&](const BuildingClass& one) { return one.type == first; }))
    return first;
  std::string type =
      building.storeys <= 2 && is_house(building) && !text::mentions(building.structure, "wood") ? "W1"
                                                                                                 : "C2";
  if (has_type(spec, type)) return type;
  throw InputError(
      "{}: the map gives building {} no type that buildings.classes has{}. Set buildings.type.", spec.place,
      building.id,
      building.structure.empty() ? "" : fmt::format(", but '{}'", text::excerpt(building.structure)));
}

/// By Hazus' eras for the most seismic zone.
Code code_of_year(int year, const std::string& type) {
  return year > 1975 ? Code::high : year >= 1941 || text::lower(type) == "w1" ? Code::moderate : Code::pre;
}

/// Of a type, the class nearest in storeys, and then in its code, rather weaker than stronger.
const BuildingClass& nearest_class(const StickSpec& spec, const std::string& type, Code code, int storeys) {
  return *std::ranges::min_element(spec.classes, {}, [&](const BuildingClass& one) {
    if (!one.is_called(type)) return std::pair(max_storeys, 0);
    const int weaker = static_cast<int>(one.code.value_or(code)) - static_cast<int>(code);
    return std::pair(std::max({one.least_storeys - storeys, storeys - one.most_storeys, 0}),
                     weaker >= 0 ? weaker : 4 - weaker);
  });
}

/// Equal storeys, whose strengths follow the shear under forces that grow with height.
terms::Stick stick_of_class(const BuildingClass& kind, const mesh::Building& building, double floor_mass) {
  const int count = building.storeys;
  const double height = (building.roof - building.base) / count;
  const double mass =
      city::area(building.footprint) * (building.density_is_stated ? building.density * height : floor_mass);
  const double period = building.period_is_stated ? building.period : count * kind.period_per_storey;
  const double angle = std::numbers::pi / (4 * count + 2);
  const double stiffness = mass * std::pow(std::numbers::pi / period / std::sin(angle), 2);
  const double modal_mass = mass / ((2 * count + 1) * std::pow(std::tan(angle), 2));
  terms::Stick stick{{},
                     kind.hardening,
                     kind.ultimate_over_yield,
                     building.damping_is_stated ? building.damping : kind.damping};
  for (int i = 1; i <= count; ++i) {
    const double share = 1 - i * (i - 1.0) / (count * (count + 1));
    stick.storeys.push_back(
        {height, mass, stiffness, share * kind.yield_g * records::standard_gravity * modal_mass});
  }
  return stick;
}

/// Soft or weak against the one above, by the tests of ASCE 7.
bool has_weak_storey(const terms::Stick& stick) {
  return std::ranges::adjacent_find(stick.storeys, [](const terms::Storey& own, const terms::Storey& above) {
           return own.stiffness < 0.7 * above.stiffness || own.yield_force < 0.8 * above.yield_force;
         }) != stick.storeys.end();
}

/// The low-rise class of the same kind, whose limits also serve for one storey.
const BuildingClass& storey_class(const StickSpec& spec, const BuildingClass& kind) {
  if (!spec.classes_are_built_in || kind.least_storeys == 1) return kind;
  return nearest_class(spec, kind.type.substr(0, kind.type.size() - 1), kind.code.value_or(Code::moderate),
                       1);
}

void check_override_ids(const StickSpec& spec, const mesh::Structures& structures,
                        std::vector<std::string>& warnings) {
  for (const StickOverride& one : spec.overrides) {
    const auto is_meant = [&](const mesh::Building& building) { return is_called(building, one.id); };
    const auto pieces = std::ranges::count_if(structures.buildings, is_meant);
    if (pieces > 1 && one.stick)
      warnings.push_back(
          fmt::format("{} names {} buildings or pieces, and each gets the whole stick.", one.place, pieces));
    const auto was_meant = [&](const mesh::OmittedBuilding& other) {
      return other.id == one.id || other.name == one.id;
    };
    if (pieces > 0 || std::ranges::any_of(structures.omitted, was_meant)) continue;
    throw InputError("{} is the id or name of no building in the model. `kaname check --json` lists them.",
                     one.place);
  }
}

}  // namespace

bool is_called(const mesh::Building& building, const std::string& word) {
  return building.id == word || building.name == word || building.id.starts_with(word + '#');
}

StickDesign design_stick(const StickSpec& spec, const mesh::Building& building) {
  const StickOverride given = merged_overrides(spec, building);
  StickDesign design;
  std::string type = given.type.empty() ? stated_type(spec, building) : given.type;
  if (type.empty()) {
    type = usual_type(spec, building);
    design.assumed.emplace_back("type");
  }
  std::optional<Code> code = given.code ? given.code : code_named(building.code);
  const bool code_is_its_own = code.has_value();
  if (!code) code = building.year > 0 ? code_of_year(building.year, type) : spec.code;
  const int storeys = given.stick ? static_cast<int>(given.stick->storeys.size()) : building.storeys;
  const BuildingClass& kind = nearest_class(spec, type, code.value_or(Code::moderate), storeys);
  design.kind = &kind;
  design.is_dated = kind.code && !code_is_its_own && building.year > 0;
  design.code = kind.code ? code_names[static_cast<int>(*kind.code)] : "";
  if (kind.code && kind.code != code) {
    if (code_is_its_own) {
      throw InputError(
          "{}: building {} is of the type {}, which has no class for {} code. Give it code = \"{}\" in "
          "[[buildings.override]].",
          given.code ? given.place : spec.place, building.id, kind.type, code_names[static_cast<int>(*code)],
          design.code);
    }
    design.assumed.emplace_back("code");
  }
  if (building.height_is_guessed && !given.stick) design.assumed.emplace_back("storeys");
  design.stick = given.stick ? *given.stick : stick_of_class(kind, building, spec.floor_mass);
  for (terms::Storey& storey : design.stick.storeys) {
    if (storey.height == 0) storey.height = (building.roof - building.base) / storeys;
  }
  if (has_weak_storey(design.stick)) design.storey_limits = &storey_class(spec, kind);
  return design;
}

std::vector<terms::Stick> design_sticks(const StickSpec& spec, const mesh::Structures& structures,
                                        std::vector<std::string>& warnings) {
  if (structures.buildings.empty())
    throw InputError("{} needs buildings from a map, and the model has none. Remove it.", spec.place);
  check_override_ids(spec, structures, warnings);
  std::vector<terms::Stick> sticks;
  std::int64_t types = 0, codes = 0, dated = 0;
  std::vector<std::string> misfits;
  std::set<std::string> unknown_words;
  for (const mesh::Building& building : structures.buildings) {
    StickDesign design = design_stick(spec, building);
    types += std::ranges::count(design.assumed, "type");
    codes += std::ranges::count(design.assumed, "code");
    dated += design.is_dated ? 1 : 0;
    const auto storeys = std::ssize(design.stick.storeys);
    if (storeys < design.kind->least_storeys || storeys > design.kind->most_storeys)
      misfits.push_back(fmt::format("{} ({}, {})", building.id, design.kind->type, storeys));
    if (!building.structure.empty() && !has_type(spec, building.structure) &&
        !has_type(spec, type_of_words(building)))
      unknown_words.insert(text::excerpt(building.structure));
    if (!building.code.empty() && !code_named(building.code))
      unknown_words.insert(text::excerpt(building.code));
    sticks.push_back(std::move(design.stick));
  }
  if (!unknown_words.empty()) {
    warnings.push_back(
        fmt::format("{}: these structures or design levels of the map name no class, and are not used: {}.",
                    spec.place, text::shortened({unknown_words.begin(), unknown_words.end()}, 8, ", ")));
  }
  if (!misfits.empty()) {
    warnings.push_back(
        fmt::format("{} buildings have more or fewer storeys than their class is for: {}.{}", misfits.size(),
                    text::shortened(misfits, 6, ", "),
                    spec.classes_are_built_in ? " A type without its L, M or H follows the storeys." : ""));
  }
  if (dated > 0) {
    warnings.push_back(fmt::format(
        "{} buildings take their code level from their year, by the eras of the United States.", dated));
  }
  if (types + codes > 0) {
    warnings.push_back(fmt::format(
        "of {} buildings, {} have an assumed type and {} an assumed code level, as buildings.csv lists. Set "
        "buildings.type and buildings.code, or give them in the map.{}",
        sticks.size(), types, codes,
        spec.classes_are_built_in ? " The built-in classes describe buildings in the United States." : ""));
  }
  return sticks;
}

}  // namespace kaname::cases
