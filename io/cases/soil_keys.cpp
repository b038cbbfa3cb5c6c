#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "io/cases/curve_file.hpp"
#include "io/cases/materials.hpp"
#include "solver/materials/sand.hpp"
#include "solver/materials/springs.hpp"

namespace kaname::cases {

using keys::Section;
using materials::DepthRule;

namespace {

using materials::SoilModel;

constexpr keys::Range reference_strain_range{1e-7, 0.1, as_ratio};
constexpr keys::Range mean_stress_range{1e3, 1e9, "Pa"};
constexpr keys::Range damping_range{0, materials::max_small_strain_damping, as_ratio};
constexpr double usual_friction_angle = 35;

/// By model. Darendeli's relations serve GQ/H too.
const std::array<Section::Keys, model_names.size()>& model_to_keys() {
  static const std::array<Section::Keys, model_names.size()> keys{{
      {},
      {"springs", "hysteresis", "reference_strain", "max_damping"},
      {"springs", "hysteresis", "plasticity_index", "ocr", "k0", "mean_stress", "shear_strength",
       "friction_angle"},
      {"springs", "hysteresis", "plasticity_index", "ocr", "k0", "mean_stress", "shear_strength",
       "friction_angle", "theta", "reference_strain"},
      {"springs", "hysteresis", "curve", "strain", "modulus_ratio", "damping_ratio"},
      {"relative_density", "spt_n", "cyclic_resistance", "k0", "mean_stress"},
  }};
  return keys;
}

// With model = "elastic" spelled out, any key may stay, so that one override turns yielding off.
SoilModel read_model(const Section& section, Case& input) {
  const bool named = section.has("model");
  const int index = section.choice("model", model_names, 0);
  const auto model = static_cast<SoilModel>(index);
  for (const std::string& key : section.keys()) {
    if (!is_foreign(key, model, input)) continue;
    if (!named) {
      const auto* user = std::ranges::find_if(
          model_to_keys(), [&](const auto& keys) { return std::ranges::count(keys, key) > 0; });
      section.fail(
          key, fmt::format("has no effect on an elastic material. Add model = \"{}\"{}.",
                           model_names[user - model_to_keys().begin()], key == "k0" ? ", or [gravity]" : ""));
    }
    if (model != SoilModel::elastic) {
      input.warnings.push_back(
          fmt::format("{} has no effect with model = \"{}\".", section.place(key), model_names[index]));
    }
  }
  return model;
}

double read_reference_strain(const Section& section, std::vector<std::string>& warnings) {
  const double strain = section.number("reference_strain", reference_strain_range);
  if (strain > 0.01) {
    warnings.push_back(section.place("reference_strain") +
                       " is taken as a ratio, not a percentage: clay has about 0.001.");
  }
  return strain;
}

void read_curve_lists(const Section& section, materials::Material& soil) {
  const std::vector<double> strains = section.numbers("strain", 2, max_curve_points, curve_strain_range);
  const std::vector<double> ratios =
      section.numbers("modulus_ratio", strains.size(), strains.size(), curve_ratio_range);
  for (std::size_t k = 0; k < strains.size(); ++k) soil.curve.push_back({strains[k], ratios[k]});
  if (!section.has("damping_ratio")) return;
  const std::vector<double> dampings =
      section.numbers("damping_ratio", strains.size(), strains.size(), curve_damping_range);
  for (std::size_t k = 0; k < strains.size(); ++k) soil.damping_curve.push_back({strains[k], dampings[k]});
}

void read_table_soil(const Section& section, Defaults defaults, materials::Material& soil,
                     std::vector<std::string>& warnings) {
  const std::string_view key = section.one_of({"curve", "strain"});
  if (key == "curve") {
    for (const std::string_view list : {"modulus_ratio", "damping_ratio"}) section.one_of({"curve", list});
    const auto usual = static_cast<int>(defaults == Defaults::of_0_1 ? materials::Hysteresis::masing
                                                                     : materials::Hysteresis::reduced);
    const int loops = section.has("hysteresis") ? section.choice("hysteresis", hysteresis_names) : usual;
    read_curve_file(section, static_cast<materials::Hysteresis>(loops) == materials::Hysteresis::reduced,
                    soil, warnings);
  } else {
    read_curve_lists(section, soil);
  }
  const auto wrong = std::ranges::adjacent_find(
      soil.curve, [](const auto& a, const auto& b) { return b.strain <= a.strain; });
  if (wrong != soil.curve.end()) {
    section.fail(key, fmt::format("has the strain {:g} after {:g}. List them in ascending order, each once.",
                                  wrong[1].strain, wrong->strain));
  }
}

/// Straight pieces of stress make loops too thin for a damping curve. So points are added on which
/// G0/G - 1 is a power of strain between the given ones, as it is in the usual models.
std::vector<materials::CurvePoint> smoothed(const std::vector<materials::CurvePoint>& curve) {
  constexpr double points_per_decade = 12;
  std::vector<materials::CurvePoint> points{curve[0]};
  for (const materials::CurvePoint& to : std::span(curve).subspan(1)) {
    const materials::CurvePoint from = points.back();
    const double first = 1 / from.ratio - 1, last = 1 / to.ratio - 1, span = to.strain / from.strain;
    const auto pieces = static_cast<int>(std::lround(points_per_decade * std::log10(span)));
    for (int k = 1; k < pieces; ++k) {
      const double share = 1.0 * k / pieces, strain = from.strain * std::pow(span, share);
      const double excess = first > 0 ? first * std::pow(last / first, share)
                                      : last * (strain - from.strain) / (to.strain - from.strain);
      points.push_back({strain, 1 / (1 + excess)});
    }
    points.push_back(to);
  }
  return points;
}

void read_springs(const Section& section, materials::Material& soil) {
  if (soil.model == SoilModel::table && soil.has_reduced_loops()) {
    soil.curve = smoothed(soil.curve);
  } else if (soil.model == SoilModel::table) {
    soil.springs =
        std::clamp(static_cast<int>(materials::corner_springs(soil.curve).size()), 4, materials::max_springs);
  }
  soil.springs = section.integer("springs", {4, materials::max_springs}, soil.springs);
}

/// With a friction angle of 0 and no `shear_strength`, Darendeli's soil has no strength.
void read_strength(const Section& section, materials::Material& soil, DepthRule& rule,
                   std::vector<std::string>& warnings) {
  const std::optional<double> angle = section.optional_number("friction_angle", {0, 60, "degrees"});
  rule.assumes_strength = !angle && !section.has("shear_strength");
  rule.friction_angle = angle.value_or(rule.assumes_strength ? usual_friction_angle : 0);
  if (rule.friction_angle > 0 && rule.friction_angle < 1)
    section.fail("friction_angle", "must be in degrees: 0, or from 1 to 60.");
  soil.strength = rule.friction_angle == 0 && soil.model == SoilModel::gqh
                      ? section.number("shear_strength", {1, 1e10, "Pa"})
                      : section.optional_number("shear_strength", {0, 1e10, "Pa"}).value_or(0);
  if (soil.strength > 0 && soil.strength < 1000) {
    warnings.push_back(section.place("shear_strength") +
                       " is taken as Pa, of which soft clay has about 20000.");
  }
}

void read_gqh_shape(const Section& section, materials::Material& soil, const DepthRule& rule,
                    std::vector<std::string>& warnings) {
  if (!section.has("theta") && !section.has("reference_strain")) return;
  if (section.one_of({"theta", "reference_strain", "plasticity_index"}) == "reference_strain") {
    soil.reference_strain = read_reference_strain(section, warnings);
    if (rule.friction_angle > 0) return;
    if (soil.strength <= soil.shear_modulus() * soil.reference_strain / 2) {
      section.fail("shear_strength",
                   fmt::format("is below the {:g} Pa that the soil bears at reference_strain. Check both.",
                               soil.shear_modulus() * soil.reference_strain / 2));
    }
    return materials::shape_to_reference_strain(soil);
  }
  std::ranges::copy(section.numbers("theta", 5, 5, {-1e6, 1e6}), soil.theta.begin());
  if (std::min({soil.theta[2], soil.theta[3], soil.theta[4]}) <= 0 || soil.theta[4] > 10) {
    section.fail("theta", "must end in three positive numbers, the last at most 10.");
  }
}

void read_hysteresis(const Section& section, Defaults defaults, materials::Material& soil) {
  const bool has_target =
      soil.model == SoilModel::darendeli || soil.model == SoilModel::gqh || !soil.damping_curve.empty();
  const auto usual = has_target && defaults != Defaults::of_0_1 ? materials::Hysteresis::reduced
                                                                : materials::Hysteresis::masing;
  soil.hysteresis = static_cast<materials::Hysteresis>(
      section.choice("hysteresis", hysteresis_names, static_cast<int>(usual)));
  if (has_target || !soil.has_reduced_loops()) return;
  section.fail("hysteresis",
               "needs a damping curve to follow, which this soil has not. Remove it, or give a table with "
               "damping_ratio.");
}

/// Springs can neither soften nor stiffen, whatever a user's own curve does.
void warn_of_misfit(const Section& section, const materials::Material& soil,
                    std::vector<std::string>& warnings) {
  constexpr double tolerance = 0.05;
  std::vector<materials::CurvePoint> points = soil.curve;
  for (int k = 0; soil.model == SoilModel::gqh && k <= 20; ++k) {
    const double strain = materials::max_fitted_strain * std::pow(10, -k / 4.0);
    points.push_back({strain, materials::modulus_ratio(soil, strain)});
  }
  const std::vector<materials::Spring> springs = materials::fit_springs(soil);
  const auto misfit = [&](const materials::CurvePoint& p) {
    return std::abs(materials::cycle_of(springs, p.strain).ratio / p.ratio - 1);
  };
  const materials::CurvePoint worst = std::ranges::max(points, {}, misfit);
  if (misfit(worst) <= tolerance) return;
  warnings.push_back(
      fmt::format("{} gets G/G0 = {:.3g}, not {:.3g}, at a strain of {:.3g}, because its stress can only "
                  "rise, and ever more slowly, in {} straight pieces.",
                  section.place(""), materials::cycle_of(springs, worst.strain).ratio, worst.ratio,
                  worst.strain, soil.springs));
}

/// Loops can be no fatter than Masing's, and take nothing from the small-strain damping.
void warn_of_damping(const Section& section, const materials::Material& soil,
                     std::vector<std::string>& warnings) {
  constexpr double tolerance = 0.03;
  const std::vector<materials::Spring> springs = materials::fit_springs(soil);
  const auto damping = [&](const materials::DampingPoint& p) {
    return soil.damping + materials::cycle_of(springs, p.strain).damping;
  };
  const auto misfit = [&](const materials::DampingPoint& p) { return std::abs(damping(p) - p.damping); };
  const materials::DampingPoint worst = std::ranges::max(soil.damping_curve, {}, misfit);
  if (misfit(worst) <= tolerance) return;
  warnings.push_back(
      fmt::format("{} gets a damping of {:.3g}, not {:.3g}, at a strain of {:.3g}, because loops on its G/G0 "
                  "can come no nearer.",
                  section.place(""), damping(worst), worst.damping, worst.strain));
}

DepthRule read_sand(const Section& section, materials::Material& soil) {
  constexpr double usual_damping = 0.01;
  materials::Sand& sand = soil.sand;
  const std::string_view key = section.one_of({"relative_density", "spt_n", "cyclic_resistance"});
  if (key == "relative_density") {
    sand.blow_count = materials::blow_count_of_density(section.number(key, {0.2, 0.9, as_ratio}));
  } else if (key == "spt_n") {
    sand.blow_count = section.number(key, {1.8, 37.5, "as (N1)60cs; denser sand does not liquefy"});
  } else {
    sand.resistance =
        section.number(key, {0.06, materials::most_resistance, "of the vertical effective stress"});
    sand.blow_count = materials::blow_count_of_resistance(sand.resistance);
  }
  soil.damping = section.number("damping", damping_range, usual_damping);
  DepthRule rule;
  rule.k0 = section.number("k0", k0_range, rule.k0);
  if (section.has("mean_stress"))
    rule.stated_stress = section.number("mean_stress", mean_stress_range) / rule.mean_over_vertical();
  return rule;
}

}  // namespace

bool is_foreign(std::string_view key, SoilModel model, const Case& input) {
  if (key == "k0" && input.gravity) return false;
  const auto uses = [&](const Section::Keys& keys) { return std::ranges::count(keys, key) > 0; };
  return !uses(model_to_keys()[static_cast<int>(model)]) && std::ranges::any_of(model_to_keys(), uses);
}

std::optional<DepthRule> read_soil_model(const Section& section, materials::Material& material, Case& input) {
  const Defaults defaults = input.defaults;
  std::vector<std::string>& warnings = input.warnings;
  const SoilModel model = material.model = read_model(section, input);
  if (model == SoilModel::liquefiable) return read_sand(section, material);
  DepthRule rule;
  if (model == SoilModel::ramberg_osgood) {
    material.reference_strain = read_reference_strain(section, warnings);
    material.max_damping = section.number("max_damping", {0.01, 0.45, as_ratio});
  }
  if (model == SoilModel::table) read_table_soil(section, defaults, material, warnings);
  if (model == SoilModel::gqh || (model == SoilModel::darendeli && defaults != Defaults::of_0_1))
    read_strength(section, material, rule, warnings);
  if (model == SoilModel::gqh) read_gqh_shape(section, material, rule, warnings);
  if (model == SoilModel::darendeli || (model == SoilModel::gqh && section.has("plasticity_index"))) {
    rule.plasticity_index = section.number("plasticity_index", {0, 300, "per cent"});
    rule.ocr = section.number("ocr", {1, 100}, rule.ocr);
    rule.sets_damping = !section.has("damping");
    if (*rule.plasticity_index > 0 && *rule.plasticity_index < 1) {
      warnings.push_back(section.place("plasticity_index") +
                         " is taken as per cent, of which clay has about 30.");
    }
  }
  if (!rule.sets_damping) {
    material.damping = section.number("damping", damping_range,
                                      material.damping_curve.empty() ? 0 : material.damping_curve[0].damping);
  }
  if (material.yields()) {
    read_hysteresis(section, defaults, material);
    read_springs(section, material);
  }

  if (!rule.plasticity_index && rule.friction_angle == 0) {
    if (model == SoilModel::table || model == SoilModel::gqh) warn_of_misfit(section, material, warnings);
    if (model == SoilModel::table && material.has_reduced_loops())
      warn_of_damping(section, material, warnings);
    return {};
  }
  rule.k0 = section.number("k0", k0_range, rule.k0);
  if (!section.has("mean_stress")) return rule;
  material = materials::confined(
      material, rule, section.number("mean_stress", mean_stress_range) / rule.mean_over_vertical());
  return {};
}

}  // namespace kaname::cases
