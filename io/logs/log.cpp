#include "io/logs/log.hpp"

#include <algorithm>

#include "io/logs/doubts.hpp"
#include "io/text/number.hpp"

namespace kaname::logs {
namespace {

constexpr double thinnest = 1e-6, deepest = 1e7;  // m.
constexpr double gravity = 9.80665;
constexpr double foot = 0.3048;
constexpr double pound = 0.45359237;
constexpr double pound_force = pound * gravity;
constexpr double kilonewton_mass = 1000 / gravity;

/// Of two alternatives in one row, the earlier counts.
const Headings& borehole_headings() {
  static const Units lengths{{"m"},        {"metres"},     {"meters"},      {"m bgl"},
                             {"GL-m"},     {"cm", 0.01},   {"mm", 0.001},   {"km", 1000},
                             {"ft", foot}, {"feet", foot}, {"ft bgs", foot}};
  static const Units speeds{{"m/s"},          {"m/sec"},      {"mps"},          {"km/s", 1000},
                            {"km/sec", 1000}, {"ft/s", foot}, {"ft/sec", foot}, {"fps", foot}};
  static const Units densities{{"kg/m3"},
                               {"g/cm3", 1000},
                               {"g/cc", 1000},
                               {"t/m3", 1000},
                               {"Mg/m3", 1000},
                               {"kN/m3", kilonewton_mass},
                               {"tf/m3", 1000},
                               {"pcf", pound / (foot * foot * foot)},
                               {"lb/ft3", pound / (foot * foot * foot)}};
  static const Units stresses{
      {"Pa"}, {"kPa", 1e3}, {"kN/m2", 1e3}, {"MPa", 1e6}, {"psf", pound_force / (foot * foot)}};
  static const Units angles{{"deg"}, {"degrees"}};
  static const Units percentages{{"%"}, {"percent"}};
  static const Units plain{{"ratio"}};
  static const Headings headings{
      {"thickness", {"thickness", "layerthickness", "thick", "h", "dz", "層厚"}, &lengths},
      {"top", {"top", "topdepth", "depthtop", "depthtotop", "from", "depthfrom", "上端深度"}, &lengths},
      {"bottom",
       {"bottom", "bottomdepth", "depthbottom", "depthtobottom", "base", "depthtobase", "to", "depthto",
        "下端深度"},
       &lengths},
      {"depth", {"depth", "z", "深度", "深さ"}, &lengths},
      {"name", {"name", "layername", "material"}},
      {"number", {"no", "layer", "layerno"}},
      {"model", {"model", "soilmodel"}},
      {"curve", {"curve"}},
      {"vs",
       {"vs", "shearwavevelocity", "shearvelocity", "swavevelocity", "shearwavespeed", "swavespeed",
        "s波速度", "せん断波速度"},
       &speeds},
      {"vp", {"vp", "pwavevelocity", "p波速度"}, &speeds},
      {"poisson", {"poisson", "poissonratio", "poissonsratio", "nu", "ν"}, &plain},
      {"density", {"density", "massdensity", "bulkdensity", "rho", "ρ", "密度"}, &densities, true},
      {"unit_weight", {"unitweight", "totalunitweight", "gamma", "γ", "単位体積重量"}, &densities, true},
      {"damping", {"damping", "dampingratio", "dmin", "xi", "h", "減衰定数"}, &ratio_units},
      {"reference_strain", {"referencestrain"}, &ratio_units},
      {"max_damping", {"maxdamping", "hmax"}, &ratio_units},
      {"plasticity_index", {"plasticityindex", "plasticity", "pi", "ip"}, &percentages},
      {"ocr", {"ocr"}, &plain},
      {"k0", {"k0", "ko"}, &plain},
      {"mean_stress", {"meanstress"}, &stresses},
      {"shear_strength", {"shearstrength", "strength", "su", "cu"}, &stresses},
      {"friction_angle", {"frictionangle", "phi", "φ"}, &angles},
      {"cyclic_resistance", {"cyclicresistance", "cyclicresistanceratio", "crr"}},
      {"spt_n", {"sptn", "n160cs", "sptn160cs", "n160"}},
      {"relative_density", {"relativedensity", "dr", "相対密度"}, &ratio_units}};
  return headings;
}

/// Nothing for a cell that marks the half-space.
std::optional<double> length_in(const NamedTable& sheet, const Row& row, std::string_view key) {
  if (text::is_one_of(squeezed(sheet.text(row, key)), {"inf", "infinity", "infinite", "∞", "halfspace"}))
    return {};
  const std::optional<double> length = sheet.number(row, key);
  if (length && (*length < 0 || *length > deepest)) {
    sheet.fail(row, fmt::format("has a {} of {:g} m. Measure down from the surface, in positive numbers.",
                                key, *length));
  }
  return length;
}

/// Where each row ends. The last has no end if it is the half-space.
std::vector<double> read_bottoms(const NamedTable& sheet) {
  constexpr double rounding = 0.011;
  const std::vector<Row>& rows = sheet.rows();
  const bool depth_is_top = length_in(sheet, rows[0], "depth") == 0.0;
  const std::string_view top_key = depth_is_top && !sheet.has("top") ? "depth" : "top";
  const std::string_view bottom_key = !depth_is_top && !sheet.has("bottom") ? "depth" : "bottom";
  if (length_in(sheet, rows[0], top_key).value_or(0) != 0) sheet.fail(rows[0], "must start at a depth of 0.");

  for (std::size_t k = 1; k + 1 < rows.size(); ++k) {
    if (length_in(sheet, rows[k], top_key) == 0.0)
      sheet.fail(rows[k], "starts at a depth of 0 again, as another borehole would. Keep one in a file.");
  }

  std::vector<double> bottoms;
  for (std::size_t k = 0; k < rows.size(); ++k) {
    const bool last = k + 1 == rows.size();
    const double top = k == 0 ? 0 : bottoms.back();
    const std::optional<double> thickness = length_in(sheet, rows[k], "thickness");
    std::vector<double> ends;
    for (const auto& end :
         {length_in(sheet, rows[k], bottom_key), last ? std::nullopt : length_in(sheet, rows[k + 1], top_key),
          thickness ? std::optional(top + *thickness) : std::nullopt}) {
      if (end) ends.push_back(*end);
    }
    if (last && k > 0 && (ends.empty() || thickness == 0.0 || ends[0] == top)) break;
    if (ends.empty() || ends[0] - top < thinnest) {
      sheet.fail(rows[k], fmt::format("needs a thickness, or a depth below {:g} m. Only the last of several "
                                      "may be a half-space, and a file holds one borehole.",
                                      top));
    }
    if (const auto [low, high] = std::ranges::minmax(ends); high - low > rounding + 1e-3 * high) {
      sheet.fail(rows[k], fmt::format("ends at both {:g} and {:g} m. Make thicknesses and depths agree.{}",
                                      low, high, sheet.rival_advice("thickness")));
    }
    bottoms.push_back(ends[0]);
  }
  return bottoms;
}

/// A bare "h" is the damping too, and no other column tells the depths.
void check_is_thickness(const NamedTable& sheet) {
  constexpr double most_damping = 0.3;
  const auto fits_damping = [&](const Row& row) {
    const std::string_view cell = sheet.text(row, "thickness");
    return cell.empty() || text::to_number(cell).value_or(1) <= most_damping;
  };
  const std::string advice = sheet.rival_advice("thickness");
  if (advice.empty() || sheet.text(sheet.rows()[0], "thickness").empty() ||
      !std::ranges::all_of(sheet.rows(), fits_damping))
    return;
  sheet.fail(sheet.header(), fmt::format("has no thickness above {} m. Call their column 'thickness (m)'.{}",
                                         most_damping, advice));
}

/// Values this small or large come from a unit that the header does not name, or from a mark for thousands.
void check_size(const NamedTable& sheet, const Row& row, std::string_view key, double value) {
  struct Least {
    std::string_view key;
    double value;
    std::string_view example;
  };
  for (const Least& least :
       {Least{"vs", 10, "Vs (km/s)"},
        {"density", 200, "density (g/cm3)"},
        {"unit_weight", 200, "unit weight (kN/m3)"},
        {"shear_strength", sheet.states_unit(key) ? 0.0 : 1000, "shear strength (kPa)"}}) {
    if (key != least.key || value >= least.value || (value == 0 && least.value == 1000)) continue;
    sheet.fail(row, fmt::format("has {} for {}, too little for ground. Name the unit in the header, as in "
                                "'{}', and write no mark for thousands.",
                                text::excerpt(sheet.text(row, key)), key, least.example));
  }
  constexpr double densest = 6000;  // kg/m3, above that of iron ore.
  if ((key == "density" || key == "unit_weight") && value > densest) {
    sheet.fail(row,
               fmt::format(
                   "has {} under '{}', or {:.0f} kg/m3, too much for ground. Correct the unit in the header.",
                   text::excerpt(sheet.text(row, key)), text::excerpt(sheet.label(key)), value));
  }
}

/// Logs also have such cells as "50/10" and "loose". They stay text, which only a liquefiable row refuses.
void read_sand_cell(const NamedTable& sheet, const Row& row, Property& property) {
  const std::string_view cell = sheet.text(row, property.key);
  const std::optional<double> number =
      text::to_number(trimmed(cell.substr(0, cell.find_last_not_of('%') + 1)));
  if (!number) {
    property.text = cell;
  } else {
    property.number =
        property.key == "relative_density" ? sheet.number(row, property.key).value_or(0) : *number;
  }
}

Stratum read_stratum(const NamedTable& sheet, const Row& row) {
  Stratum stratum{row.line, std::string(sheet.text(row, "name"))};
  for (const Heading& heading : borehole_headings()) {
    const std::string_view cell = sheet.text(row, heading.key);
    if (cell.empty() ||
        text::is_one_of(heading.key, {"thickness", "top", "bottom", "depth", "name", "number"}))
      continue;
    Property& property = stratum.properties.emplace_back();
    property.key = heading.key == "unit_weight" ? "density" : heading.key;
    if (text::is_one_of(heading.key, {"cyclic_resistance", "spt_n", "relative_density"})) {
      read_sand_cell(sheet, row, property);
    } else if (heading.units == nullptr) {
      property.text = cell;
    } else if (heading.key != "plasticity_index" || squeezed(cell) != "np") {  // Logs call no plasticity NP.
      property.number = sheet.number(row, heading.key).value_or(0);
      check_size(sheet, row, heading.key, property.number);
    }
  }
  return stratum;
}

}  // namespace

Log read_log(const std::string& file, std::string_view bytes) {
  constexpr Needs needs{"vs", "thickness or depth", "thickness (m),Vs (m/s),density (kg/m3)"};
  const NamedTable sheet(file, bytes, borehole_headings(), needs);
  if (!sheet.has("top") && !sheet.has("bottom") && !sheet.has("depth")) {
    if (!sheet.has("thickness")) sheet.refuse_header(needs);
    check_is_thickness(sheet);
  }
  Log log;
  check_one_borehole(sheet, log.warnings);
  log.bottoms = read_bottoms(sheet);
  for (const Row& row : sheet.rows()) log.strata.push_back(read_stratum(sheet, row));
  check_stray_units(sheet, borehole_headings(), log.warnings);
  check_summaries(sheet, log.bottoms, log.warnings);
  check_properties(sheet, log.warnings);
  if (const std::string label = sheet.has("spt_n") ? text::lower(sheet.label("spt_n")) : "spt_n";
      label != "spt_n" && squeezed(label).find("n160cs") == std::string::npos) {
    log.warnings.push_back(
        fmt::format("{}: liquefiable rows take '{}' as (N1)60cs, corrected for energy, overburden and fines. "
                    "If it is, call it spt_n.",
                    file, text::excerpt(sheet.label("spt_n"))));
  }
  list_unused(sheet, log.warnings);
  return log;
}

}  // namespace kaname::logs
