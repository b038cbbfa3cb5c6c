#include "core/error.hpp"
#include "io/cases/tables.hpp"

namespace kaname::cases {
namespace {

constexpr std::size_t max_materials = 4096;
constexpr double max_poisson = 0.4999;
constexpr double max_band_ratio = 300;
constexpr Range speed_range{1e-3, 1e5, "m/s"};
constexpr std::string_view as_ratio = "(a ratio, not a percentage)";
constexpr std::array<std::string_view, 2> model_names{"elastic", "ramberg-osgood"};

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

void read_soil_model(const Section& section, fem::Material& material) {
  // With model = "elastic" spelled out they may stay, so that one override turns yielding off.
  for (const std::string_view key : {"reference_strain", "max_damping", "springs"}) {
    if (section.has(key) && !section.has("model")) {
      section.fail(key, "has no effect on an elastic material. Add model = \"ramberg-osgood\".");
    }
  }
  material.model = static_cast<fem::SoilModel>(section.choice("model", model_names, 0));
  const auto wanted = [&](std::string_view key) { return material.yields() || section.has(key); };
  if (wanted("reference_strain")) {
    material.reference_strain = section.number("reference_strain", {1e-7, 0.1, as_ratio});
  }
  if (wanted("max_damping")) material.max_damping = section.number("max_damping", {0.01, 0.45, as_ratio});
  if (wanted("springs")) {
    material.springs = section.integer("springs", {4, fem::max_springs}, material.springs);
  }
}

fem::Material read_material(const Section& section, const std::string& name,
                            std::vector<std::string>& warnings) {
  fem::Material material{.name = name, .vs = section.number("vs", speed_range)};
  material.vp = read_vp(section, material.vs);
  material.density = section.number("density", {1e-3, 1e6, "kg/m3"});
  material.damping = section.number("damping", {0, fem::max_small_strain_damping, as_ratio}, 0);
  read_soil_model(section, material);
  if (material.density < 10) {
    warnings.push_back(section.place("density") + " is taken as kg/m3, in which soil has about 1800.");
  }
  return material;
}

fem::DampingBand read_damping(const Section& section) {
  const fem::DampingBand usual;
  const std::vector<double> band = section.numbers("band", 2, 2, frequency_range, {usual.low, usual.high});
  if (band[1] <= band[0] || band[1] > max_band_ratio * band[0]) {
    section.fail("band", fmt::format("must be [low, high], with high at most {} times low.", max_band_ratio));
  }
  return {band[0], band[1],
          section.number("reference_frequency", {band[0], band[1], "Hz, inside the band"},
                         std::sqrt(band[0] * band[1]))};
}

}  // namespace

void read_materials(const Section& top, Case& input) {
  const Section all = top.table("material", {});
  const std::vector<std::string> names = all.keys();
  if (names.empty() || names.size() > max_materials) {
    all.fail("",
             fmt::format("has {} tables [material.NAME], but needs 1 to {}.", names.size(), max_materials));
  }
  for (const std::string& name : names) {
    const Section section = all.table(name, {"vs", "vp", "poisson", "density", "damping", "model",
                                             "reference_strain", "max_damping", "springs"});
    input.materials.push_back(read_material(section, name, input.warnings));
  }
  input.band = read_damping(top.table("damping", {"band", "reference_frequency"}));
}

int material_at(const Section& section, std::string_view key, const Case& input) {
  Section::Keys names;
  for (const fem::Material& material : input.materials) names.emplace_back(material.name);
  return section.choice(key, names);
}

}  // namespace kaname::cases
