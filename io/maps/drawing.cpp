#include "io/maps/drawing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "io/grids/units.hpp"
#include "io/text/number.hpp"
#include "io/text/words.hpp"

namespace kaname::maps {
namespace {

using Spellings = std::vector<std::string_view>;
// A Shapefile cuts names to ten characters.
const Spellings id_names{"id", "osm_id", "osm_way_id", "gml_id"};
const Spellings height_names{"height",         "building:height", "building_h", "height_m",
                             "measuredHeight", "measuredHe",      "height_ft",  "height_feet"};
const Spellings unit_names{"height_unit", "height_units", "height_uni", "height_uom", "measuredHeight_uom"};
/// These may also count flats, or belong to another attribute.
const Spellings loose_unit_names{"z_unit", "z_units", "vertical_unit", "vertical_units", "unit",
                                 "units",  "uom"};
const Spellings storey_names{"building:levels", "building_l",      "levels",     "storeys",
                             "stories",         "floors",          "num_floors", "storeysAboveGround",
                             "storeysAbo",      "NumberOfStories", "NumberOfSt"};
const Spellings basement_names{"building:levels:underground", "storeysBelowGround", "storeysBel",
                               "num_floors_underground", "basements"};
const Spellings year_names{"yearOfConstruction", "yearOfCons", "dateOfConstruction",
                           "year_built",         "start_date", "year"};
const Spellings structure_names{"buildingStructureType", "building:structure", "structure", "StructureType",
                                "StructureT"};
const Spellings code_names{"DesignLevel", "DesignLeve"};
const Spellings canopies{"roof", "canopy", "carport"};
const Spellings denials{"no", "false", "0", "none"};
/// A Shapefile's words for no, which may also be a building's letter.
const Spellings short_denials{"f", "n"};
const Spellings assents{"yes", "true", "1", "t", "y"};
const Spellings absent_buildings{"demolished", "razed", "destroyed", "proposed", "planned"};
/// OpenStreetMap's keys for other things. Elsewhere, the second list may describe a building or its plot.
const Spellings other_things{"natural", "barrier", "highway", "area:highway", "waterway"};
const Spellings other_uses{"landuse", "landcover", "leisure", "railway",  "aeroway",
                           "power",   "water",     "place",   "boundary", "indoor"};
/// The values of that second list which say that nothing is built there.
const Spellings open_land{"forest",   "wood",     "trees",     "grass",  "meadow",  "farmland",   "orchard",
                          "vineyard", "cemetery", "park",      "garden", "pitch",   "playground", "pond",
                          "lake",     "river",    "reservoir", "basin",  "platform"};

constexpr std::string_view unreadable = "have a value that is unreadable or out of range, and is not used";

bool is_among(const std::string& value, const Spellings& words) {
  return std::ranges::count(words, Tags::plain(value)) > 0;
}

std::string quoted_tag(const Tags& tags, std::string_view name) {
  return fmt::format("{} = \"{}\"", name, text::excerpt(tags.text(name)));
}

Spellings given_or(const std::string& given, const Spellings& usual) {
  return given.empty() ? usual : Spellings{given};
}

/// The first usable value of `parse(name, text)`. Zero and less stand for unknown.
template <class Parse>
std::optional<double> first_value(const Tags& tags, const Spellings& names, double least, double most,
                                  Drawing& drawing, Parse parse) {
  for (const std::string_view name : names) {
    const std::string written = tags.text(name);
    if (written.empty()) continue;
    const std::optional<double> value = parse(name, written);
    if (value >= least && value <= most) return value;
    if (!(value && *value <= 0)) drawing.doubts.push_back({unreadable, quoted_tag(tags, name)});
  }
  return std::nullopt;
}

void read_measures(const Tags& tags, const Conventions& conventions, const city::BuildingMap& map,
                   Drawing& drawing) {
  const auto length = [&](std::string_view name, const std::string& written) -> std::optional<double> {
    std::optional<double> metres = grids::metres_named_in(name);
    if (const std::string unit = tags.text(unit_names); !metres && !unit.empty()) {
      metres = grids::metres_named_in(unit);
      if (!metres) return std::nullopt;
    }
    if (!metres) metres = conventions.metres_per_height;
    for (const std::string_view loose : loose_unit_names) {
      if (!metres && grids::is_unit_name(tags.text(loose))) metres = grids::metres_named_in(tags.text(loose));
    }
    drawing.has_bare_height = !metres && text::to_number(trimmed(written));
    return parse_length(written, metres.value_or(1));
  };
  const auto count = [&](std::string_view name, const std::string& written) {
    const std::optional<double> decimal = text::to_number(trimmed(written));
    if (!decimal || written.find(',') == std::string::npos) return parse_count(written);
    const bool is_half = std::fmod(*decimal, 1) == 0.5;
    drawing.doubts.push_back(
        {is_half ? "have storeys that are read as a half, but could be a list; write 2.5 or 2;5"
                 : "have storeys that are read as a list, but could be a decimal; write 2;7 or 2.7",
         quoted_tag(tags, name)});
    return is_half ? decimal : parse_count(written);
  };
  const auto seconds = [](std::string_view, std::string_view written) {
    written = trimmed(written);
    return parse_count(text::replace_all(written.substr(0, written.find_last_not_of('s') + 1), ",", "."));
  };
  city::Feature& feature = drawing.feature;
  feature.height = first_value(tags, given_or(map.fields.height, height_names), 1.5, 1000, drawing, length);
  drawing.has_bare_height &= feature.height.has_value();
  feature.storeys = first_value(tags, given_or(map.fields.storeys, storey_names), 0.5, 250, drawing, count);
  feature.basements = first_value(tags, basement_names, 0.5, 20, drawing, count);
  feature.period = first_value(tags, given_or(map.fields.period, {}), 0.01, 20, drawing, seconds);
  if (!feature.height && feature.storeys) feature.height = *feature.storeys * map.storey_height;
}

void read_construction(const Tags& tags, city::Feature& feature) {
  static const std::map<std::string, std::string> plateau_code_to_structure{
      {"601", "wood"},
      {"602", "steel-reinforced concrete"},
      {"603", "reinforced concrete"},
      {"604", "steel"},
      {"605", "light steel"},
      {"606", "masonry"},
      {"610", "not wood"},
      {"611", ""}};
  const std::string date = tags.text(year_names), structure = tags.text(structure_names);
  std::string_view rest = trimmed(date);
  if (const int year = text::take_number<int>(rest).value_or(0); year >= 1000 && year <= 2200)
    feature.year = year;
  const auto named = plateau_code_to_structure.find(structure);
  feature.structure = named != plateau_code_to_structure.end() ? named->second : structure;
  feature.code = tags.text(code_names);
}

/// Not -1, -99 or less, which stand for unknown.
bool is_below_ground(std::optional<double> value) { return value > -99 && value < -1; }

/// What is also found on buildings that stand under a bridge or over a garage, which have a height.
std::string hint_of_underground(const Tags& tags, const city::Feature& feature,
                                const city::BuildingMap& map) {
  for (const std::string_view name : {"layer", "level"}) {
    // B1 is the first basement.
    if (parse_count(text::replace_all(text::lower(tags.text(name)), "b", "-")).value_or(0) < 0)
      return quoted_tag(tags, name);
  }
  for (const std::string_view name : given_or(map.fields.storeys, storey_names)) {
    const std::optional<double> storeys = parse_count(tags.text(name));
    if (!feature.storeys && ((storeys == 0 && feature.basements) || is_below_ground(storeys)))
      return quoted_tag(tags, name);
  }
  if (is_among(tags.text("parking"), {"underground"}) && is_among(tags.text("amenity"), {"parking"}))
    return quoted_tag(tags, "parking");
  return {};
}

std::string why_underground(const Tags& tags, const city::BuildingMap& map, Drawing& drawing) {
  for (const std::string_view name : {"location", "building"}) {
    if (is_among(tags.text(name), {"underground", "underwater", "subterranean", "undergroundparking"}))
      return quoted_tag(tags, name);
  }
  for (const std::string_view name : {"is_underground", "is_undergr", "underground", "tunnel"}) {
    if (is_among(tags.text(name), assents)) return quoted_tag(tags, name);
  }
  if (is_among(tags.text("parking"), {"underground"}) &&
      is_among(tags.text("building"), {"parking", "garage", "garages"})) {
    return quoted_tag(tags, "parking");
  }
  std::string hint = hint_of_underground(tags, drawing.feature, map);
  if (drawing.feature.height) {
    if (!hint.empty()) drawing.doubts.push_back({may_be_underground, hint});
    return {};
  }
  Spellings lengths = given_or(map.fields.height, height_names);
  lengths.emplace_back("min_height");
  for (const std::string_view name : lengths) {
    if (is_below_ground(text::leading_number(tags.text(name))))
      drawing.doubts.push_back({may_be_underground, quoted_tag(tags, name)});
  }
  return hint;
}

/// For a feature that is not tagged as a building.
std::string other_kind(const Tags& tags, bool is_tagged) {
  const auto is_set = [&](std::string_view name) {
    return !tags.text(name).empty() && !is_among(tags.text(name), denials);
  };
  if (const auto name = std::ranges::find_if(other_things, is_set); name != other_things.end())
    return quoted_tag(tags, *name);
  if (const auto name = std::ranges::find_if(other_uses, is_set); is_tagged && name != other_uses.end())
    return quoted_tag(tags, *name);
  if (is_among(tags.text("man_made"), {"bridge", "pier", "embankment", "breakwater", "dyke", "tunnel"}))
    return quoted_tag(tags, "man_made");
  return {};
}

}  // namespace

void check_corners(const Drawing& drawing, const std::string& name) {
  constexpr std::size_t max_corners = 20'000;
  std::size_t corners = 0;
  for (const city::Polygon& polygon : drawing.outline) {
    for (const city::Ring& ring : polygon) corners += ring.size();
  }
  if (corners <= max_corners) return;
  throw InputError("{}: building {} has {} corners, but one may have {}. Simplify it.", name,
                   drawing.feature.id, corners, max_corners);
}

Drawing describe(const Tags& tags, bool is_area, const Conventions& conventions,
                 const city::BuildingMap& map) {
  Drawing drawing;
  drawing.feature.id = tags.text(given_or(map.fields.id, id_names));
  drawing.feature.name = tags.text("name");
  read_measures(tags, conventions, map, drawing);
  read_construction(tags, drawing.feature);
  const std::string kind = tags.text("building"), part = tags.text(Spellings{"building:part", "building_p"});
  drawing.is_part = (!part.empty() && !is_among(part, denials) && !is_among(part, short_denials)) ||
                    is_among(tags.text("type"), {"buildingpart"}) ||
                    (conventions.has_parts && !tags.text("building_id").empty());
  drawing.is_canopy = is_among(kind, canopies) || is_among(part, canopies);
  drawing.underground = why_underground(tags, map, drawing);
  drawing.is_whole = !drawing.is_part || (!kind.empty() && !is_among(kind, denials));
  if (drawing.is_part) return drawing;
  const auto is_open_land = [&](std::string_view name) { return is_among(tags.text(name), open_land); };
  if (!kind.empty()) {
    if (is_among(kind, denials) || is_among(kind, absent_buildings))
      drawing.other = "has " + quoted_tag(tags, "building");
    if (is_among(kind, short_denials))
      drawing.doubts.push_back({"are built although their tag may mean no", quoted_tag(tags, "building")});
  } else if (const std::string other = other_kind(tags, conventions.is_tagged); !other.empty()) {
    drawing.other = "has " + other;
  } else if (!is_area) {
    drawing.other = "is a point or a line";
  } else if (const auto use = std::ranges::find_if(other_uses, is_open_land); use != other_uses.end()) {
    drawing.other = "has " + quoted_tag(tags, *use);
    drawing.doubts = {{taken_for_open_land, quoted_tag(tags, *use)}};
  } else if (conventions.is_tagged && !drawing.feature.height) {
    drawing.other = "has no building tag and no height";
  } else if (conventions.is_tagged) {
    drawing.doubts.push_back({"have no building tag, unlike the others, and are built for their height",
                              fmt::format("{:g} m", *drawing.feature.height)});
  }
  return drawing;
}

}  // namespace kaname::maps
