#include "app/check_structures.hpp"

#include <fmt/core.h>

#include <map>

#include "core/text.hpp"
#include "mesh/city/plane.hpp"

namespace kaname::app {
namespace {

std::int64_t count_omitted(const mesh::Structures& structures, bool ignored) {
  return std::ranges::count(structures.omitted, ignored, &mesh::OmittedBuilding::ignored);
}

double built_area(const mesh::Structures& structures) {
  double sum = 0;
  for (const mesh::Building& building : structures.buildings) sum += city::area(building.footprint);
  return sum;
}

results::Json stick_json(const cases::StickDesign& design) {
  const terms::Stick& stick = design.stick;
  return {{"type", design.kind->type}, {"code", design.code},
          {"assumed", design.assumed}, {"period", terms::Modes(stick).period},
          {"mass", stick.mass()},      {"yield_force", stick.storeys[0].yield_force},
          {"damping", stick.damping}};
}

std::string classes_text(const mesh::Structures& structures, const cases::StickSpec& sticks) {
  std::map<std::string, std::array<int, 2>> class_to_counts;
  for (const mesh::Building& building : structures.buildings) {
    const cases::StickDesign design = cases::design_stick(sticks, building);
    auto& [all, assumed] = class_to_counts[printable(design.kind->type) + " " + design.code];
    ++all;
    assumed += design.assumed.empty() ? 0 : 1;
  }
  std::string text;
  for (const auto& [name, counts] : class_to_counts) {
    text += fmt::format("{:<10}{} of {}, {} of them on an assumption\n", text.empty() ? "sticks" : "",
                        counts[0], name, counts[1]);
  }
  return text;
}

}  // namespace

results::Json buildings_json(const mesh::Structures& structures) {
  return {{"kept", structures.kept},
          {"skipped", count_omitted(structures, false)},
          {"ignored", count_omitted(structures, true)},
          {"default_height", structures.guessed_heights}};
}

results::Json building_list_json(const mesh::Structures& structures, const cases::StickSpec* sticks) {
  results::Json built = results::Json::array(), omitted = results::Json::array();
  for (const mesh::Building& one : structures.buildings) {
    built.push_back({{"id", one.id},
                     {"name", one.name},
                     {"at", one.inside},
                     {"area", city::area(one.footprint)},
                     {"height", one.roof - one.base},
                     {"default_height", one.height_is_guessed},
                     {"period", one.period},
                     {"vs", one.vs},
                     {"storeys", one.storeys},
                     {"basements", one.basements},
                     {"year", one.year > 0 ? results::Json(one.year) : results::Json()},
                     {"structure", one.structure.empty() ? results::Json() : results::Json(one.structure)}});
    if (sticks != nullptr) built.back()["stick"] = stick_json(cases::design_stick(*sticks, one));
  }
  for (const mesh::OmittedBuilding& one : structures.omitted) {
    omitted.push_back({{"id", one.id}, {"name", one.name}, {"reason", one.reason}, {"ignored", one.ignored}});
  }
  results::Json others = results::Json::array();
  for (const mesh::OmittedBuilding& one : structures.others) {
    others.push_back({{"id", one.id}, {"name", one.name}, {"reason", one.reason}});
  }
  return {{"map_area", structures.map_area},
          {"area", built_area(structures)},
          {"built", built},
          {"omitted", omitted},
          {"others", others},
          {"outside", structures.outside}};
}

std::string buildings_text(const mesh::Structures& structures, const cases::StickSpec* sticks) {
  if (structures.buildings.empty() && structures.omitted.empty()) return {};
  std::string text = fmt::format(
      "\nbuildings {} kept, {} of them at the default height; {} skipped, {} ignored\n"
      "          they cover {:.0f} m2, of {:.0f} m2 on the map\n",
      structures.kept, structures.guessed_heights, count_omitted(structures, false),
      count_omitted(structures, true), built_area(structures), structures.map_area);
  if (structures.outside > 0)
    text += fmt::format("          {} more lie outside the model\n", structures.outside);
  if (!structures.others.empty()) {
    text += fmt::format("          {} other features are no buildings; --json lists them\n",
                        structures.others.size());
  }
  if (sticks != nullptr) text += classes_text(structures, *sticks);
  for (const bool ignored : {false, true}) {
    for (const mesh::OmittedBuilding& one : structures.omitted) {
      if (one.ignored != ignored) continue;
      text += fmt::format("{:<10}{}{} {}\n", ignored ? "ignored" : "skipped", printable(one.id),
                          one.name.empty() ? "" : " (" + printable(one.name) + ")", printable(one.reason));
    }
  }
  return text;
}

}  // namespace kaname::app
