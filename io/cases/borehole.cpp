#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/error.hpp"
#include "io/cases/materials.hpp"
#include "io/logs/heading.hpp"
#include "io/logs/log.hpp"
#include "io/text/words.hpp"

namespace kaname::cases {

using keys::Section;
using keys::Value;

namespace {

/// A row as the table of a material, filled up from `defaults`.
Value material_table(const logs::Stratum& row, const Value& defaults) {
  static const std::vector<Section::Keys> alternatives{{"vp", "poisson"},
                                                       {"curve", "strain"},
                                                       {"curve", "modulus_ratio"},
                                                       {"relative_density", "spt_n", "cyclic_resistance"}};
  Value table{.line = row.line};
  const auto offer = [&](std::string_view key, Value value) {
    const auto is_set = [&](std::string_view other) { return table.find(other) != nullptr; };
    const auto excludes = [&](const Section::Keys& keys) {
      return std::ranges::count(keys, key) > 0 && std::ranges::any_of(keys, is_set);
    };
    if (!is_set(key) && std::ranges::none_of(alternatives, excludes))
      table.set(key, std::move(value)).line = row.line;
  };
  for (const auto& [key, number, text] : row.properties) {
    const auto* model = std::ranges::find(model_names, logs::squeezed(text), logs::squeezed);
    offer(key,
          text.empty()
              ? Value::of(number)
              : Value::of(key == "model" && model != model_names.end() ? *model : std::string_view(text)));
  }
  for (const Value& item : defaults.items) offer(item.key, item);
  return table;
}

/// A log's columns and the defaults serve rows of several models, so each keeps only its own keys.
void drop_foreign_keys(Value& table, const keys::Origin& origin, const Case& input) {
  const Section section(table, origin, "", {});
  const auto model = static_cast<materials::SoilModel>(section.choice("model", model_names, 0));
  bool shaped = false;
  table.items.remove_if([&](const Value& item) {
    if (is_foreign(item.key, model, input)) return true;
    return text::is_one_of(item.key, {"theta", "reference_strain", "plasticity_index"}) &&
           std::exchange(shaped, true);
  });
}

/// Collects what a log leaves open, for one warning.
void assume_the_rest(Value& table, std::set<std::string>& assumed, const Case& input) {
  const auto assume = [&](std::string_view key, double value) {
    table.set(key, Value::of(value)).line = table.line;
    assumed.insert(fmt::format("{} = {}", key, value));
  };
  if (table.find("vp") == nullptr && table.find("poisson") == nullptr) assume("poisson", 0.3);
  if (table.find("density") == nullptr) assume("density", 1900);
  const auto is_for_yielding = [&](const Value& item) {
    return is_foreign(item.key, materials::SoilModel::elastic, input);
  };
  if (table.find("model") == nullptr && std::ranges::any_of(table.items, is_for_yielding))
    assumed.insert("model = \"elastic\"");
}

/// Ends the layers at `ground.depth`, if it is given; the material below them is the half-space.
void add_layers(const Section& ground, const std::vector<double>& bottoms, int first_material, Case& input) {
  const double depth = ground.optional_number("depth", keys::length_range).value_or(bottoms.back());
  const int last_material = static_cast<int>(input.materials.size()) - 1;
  const double rounding = 1e-9 * depth;
  int material = first_material;
  for (double top = 0; top < depth - rounding; ++material) {
    const double bottom = material < last_material ? bottoms[material - first_material] : 2 * depth;
    input.logged_layers.push_back({material, std::min(bottom, depth) - top});
    top = bottom;
    if (bottom > depth + rounding) return;
  }
  input.halfspace = input.materials[material];
}

Value read_defaults(const Section& ground, Case& input) {
  if (!ground.has("defaults")) return {};
  ground.table("defaults", material_keys()).path("curve");
  return *input.document.find("ground")->find("defaults");
}

}  // namespace

void read_borehole(const Section& ground, Case& input) {
  if (!ground.has("profile")) {
    for (const std::string_view key : {"defaults", "depth"}) {
      if (ground.has(key)) ground.fail(key, "goes with ground.profile, which this case has not. Remove it.");
    }
    return;
  }
  ground.one_of({"layers", "profile"});
  const std::filesystem::path path = ground.path("profile");
  const keys::Origin origin{path.string(), path.parent_path(), ground.origin().read};
  const logs::Log log = logs::read_log(origin.name, origin.read(path));
  const bool states_damping = std::ranges::any_of(log.strata, [](const logs::Stratum& row) {
    return std::ranges::count(row.properties, "damping", &logs::Property::key) > 0;
  });
  const Value defaults = read_defaults(ground, input);

  const int first_material = static_cast<int>(input.materials.size());
  const std::vector<std::string> own_names = input.material_names();
  std::set<std::string> names(own_names.begin(), own_names.end());
  std::set<std::string> assumed;
  for (const logs::Stratum& row : log.strata) {
    if (input.materials.size() == max_materials) {
      throw InputError("{}:{}: the row is past the {} materials that a case may have.", origin.name, row.line,
                       max_materials);
    }
    const std::string layer = fmt::format("layer {}", input.materials.size() - first_material + 1);
    std::string name = row.name.empty() ? layer : row.name;
    while (!names.insert(name).second) name += fmt::format(" ({})", layer);
    Value table = material_table(row, defaults);
    assume_the_rest(table, assumed, input);
    drop_foreign_keys(table, origin, input);
    const bool lacks_damping = table.find("damping") == nullptr && table.find("plasticity_index") == nullptr;
    add_material(Section(table, origin, layer, {}), name, input);
    if (states_damping && lacks_damping && input.materials.back().damping == 0) assumed.insert("damping = 0");
  }
  add_layers(ground, log.bottoms, first_material, input);

  if (!assumed.empty()) {
    input.warnings.push_back(
        fmt::format("{}: rows that do not say are given {}. Add columns, or ground.defaults.", origin.name,
                    fmt::join(assumed, ", ")));
  }
  input.warnings.insert(input.warnings.end(), log.warnings.begin(), log.warnings.end());
}

}  // namespace kaname::cases
