#include "io/cases/materials.hpp"

#include "core/error.hpp"
#include "io/cases/tables.hpp"
#include "io/keys/suggestion.hpp"
#include "io/records/conventions.hpp"

namespace kaname::cases {

using keys::Section;

namespace {

constexpr double max_poisson = 0.4999;
constexpr double max_band_ratio = 300;
constexpr keys::Range speed_range{1e-3, 1e5, "m/s"};

double speed_ratio(double poisson) { return std::sqrt((2 - 2 * poisson) / (1 - 2 * poisson)); }

double read_vp(const Section& section, double vs) {
  if (section.one_of({"vp", "poisson"}) == "poisson") {
    return vs * speed_ratio(section.number("poisson", {0, max_poisson}));
  }
  constexpr double least_ratio = 1.414;  // Poisson's ratio 0, as people round it.
  const double vp = section.number("vp", speed_range);
  if (vp < least_ratio * vs) {
    section.fail("vp", fmt::format("is too near vs = {}: below {:g} m/s, Poisson's ratio is negative. Check "
                                   "both speeds, or give poisson instead.",
                                   vs, least_ratio * vs));
  }
  if (vp > speed_ratio(max_poisson) * vs) {
    section.fail("vp", fmt::format("makes Poisson's ratio exceed {} with vs = {}. Check both speeds.",
                                   max_poisson, vs));
  }
  return vp;
}

materials::DampingBand read_damping(const Section& section) {
  const materials::DampingBand usual;
  const std::vector<double> band =
      section.numbers("band", 2, 2, keys::frequency_range, {usual.low, usual.high});
  if (band[1] <= band[0] || band[1] > max_band_ratio * band[0]) {
    section.fail("band", fmt::format("must be [low, high], with high at most {} times low.", max_band_ratio));
  }
  return {band[0], band[1],
          section.number("reference_frequency", {band[0], band[1], "Hz, inside the band"},
                         std::sqrt(band[0] * band[1]))};
}

void read_gravity(const Section& section, Case& input) {
  const double acceleration =
      section.number("acceleration", {0, 2000, "m/s2, downwards"}, records::standard_gravity);
  if (acceleration == 0) return;
  input.gravity = GravitySpec{acceleration};
  if (std::abs(acceleration / records::standard_gravity - 1) > 0.03)
    input.warnings.push_back(section.place("acceleration") +
                             " is taken as m/s2, in which the Earth has 9.81.");
}

Section::Keys names_so_far(const Case& input) {
  Section::Keys names;
  for (const materials::Material& material : input.materials) names.emplace_back(material.name);
  return names;
}

}  // namespace

const Section::Keys& material_keys() {
  static const Section::Keys keys{"vs",
                                  "vp",
                                  "poisson",
                                  "density",
                                  "damping",
                                  "model",
                                  "reference_strain",
                                  "max_damping",
                                  "springs",
                                  "plasticity_index",
                                  "ocr",
                                  "k0",
                                  "mean_stress",
                                  "shear_strength",
                                  "friction_angle",
                                  "theta",
                                  "curve",
                                  "strain",
                                  "modulus_ratio",
                                  "damping_ratio",
                                  "hysteresis",
                                  "relative_density",
                                  "spt_n",
                                  "cyclic_resistance"};
  return keys;
}

double read_vs_factor(const Section& ground) {
  return ground.optional_number("vs_factor", {0.2, 5}).value_or(1);
}

void scale_soil(materials::Material& material, double vs_factor, bool keeps_vp) {
  constexpr double rock_speed = 600, least_density = 900;
  if (vs_factor == 1 || material.vs >= rock_speed || material.density < least_density) return;
  material.vs *= vs_factor;
  material.vp =
      keeps_vp ? std::clamp(material.vp, speed_ratio(0) * material.vs, speed_ratio(max_poisson) * material.vs)
               : material.vp * vs_factor;
}

void add_material(const Section& section, const std::string& name, Case& input) {
  materials::Material material{.name = name, .vs = section.number("vs", speed_range)};
  material.vp = read_vp(section, material.vs);
  material.density = section.number("density", {1e-3, 1e6, "kg/m3"});
  constexpr double water_speed = 1400;
  scale_soil(material, input.vs_factor, section.has("vp") && material.vp >= water_speed);
  const std::optional<materials::DepthRule> rule = read_soil_model(section, material, input);
  if (input.gravity && section.has("k0"))
    input.gravity->material_to_k0[static_cast<int>(input.materials.size())] = section.number("k0", k0_range);
  if (rule) input.material_to_depth_rule[static_cast<int>(input.materials.size())] = *rule;
  const auto doubt = [&](std::string_view key, const char* text) {
    input.warnings.push_back(section.place(key) + text);
  };
  if (material.vs < 10) doubt("vs", " is taken as m/s, in which soft clay has about 150.");
  if (material.density < 200) doubt("density", " is taken as kg/m3, in which soil has about 1800.");
  input.materials.push_back(material);
}

void read_materials(const Section& top, Case& input) {
  const Section all = top.table("material", {});
  if (top.has("gravity")) read_gravity(top.table("gravity", {"acceleration", "structures"}), input);
  if (top.has("ground")) input.vs_factor = read_vs_factor(top.table("ground", {}));
  const std::vector<std::string> names = all.keys();
  const bool logged = top.has("ground") && top.table("ground", {}).has("profile");
  if ((names.empty() && !logged) || names.size() > max_materials) {
    all.fail("",
             fmt::format("has {} tables [material.NAME], but needs 1 to {}.", names.size(), max_materials));
  }
  for (const std::string& name : names) {
    const Section section = all.table(name, material_keys());
    if (!section.is_in_file() && !(section.has("vs") && section.has("density"))) {
      all.fail(name, "is a new material, and so needs vs, density, and vp or poisson." +
                         keys::suggestion(name, names_so_far(input)));
    }
    add_material(section, name, input);
  }
  if (top.has("ground")) {
    const Section ground = top.table("ground", {});
    input.water_table =
        ground.optional_number("water_table", {0, keys::length_range.high, "m below the surface"});
    read_borehole(ground, input);
  }
  if (input.gravity && top.table("gravity", {}).has("structures"))
    input.gravity->structures = top.table("gravity", {}).choices("structures", names_so_far(input));
  input.band = read_damping(top.table("damping", {"band", "reference_frequency"}));
}

int material_at(const Section& section, std::string_view key, const Case& input) {
  return section.choice(key, names_so_far(input));
}

}  // namespace kaname::cases
