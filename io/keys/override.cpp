#include "io/keys/override.hpp"

#include <algorithm>
#include <vector>

#include "core/error.hpp"
#include "io/text/number.hpp"
#include "io/text/words.hpp"

namespace kaname::keys {
namespace {

constexpr std::size_t max_key_parts = 8;

struct Assignment {
  std::vector<std::string> keys;
  Value value;
};

Assignment split_assignment(const std::string& text) {
  std::vector<std::string> keys(1);
  bool quoted = false;
  std::size_t at = 0;
  for (; at < text.size() && (quoted || text[at] != '='); ++at) {
    if (text[at] == '"') {
      quoted = !quoted;
    } else if (text[at] == '.' && !quoted) {
      keys.emplace_back();
    } else {
      keys.back() += text[at];
    }
  }
  for (std::string& key : keys) key = std::string(trimmed(key));
  if (at == text.size() || keys.size() > max_key_parts || std::ranges::count(keys, std::string()) > 0) {
    throw InputError("--set {}: must have the form section.key=value, as in --set time.step=0.005.", text);
  }
  const std::string_view value = trimmed(std::string_view(text).substr(at + 1));
  return {std::move(keys), parse_value(value).value_or(Value::of(value))};
}

/// Groups of keys of which a table of the section may hold only one.
struct Alternatives {
  std::string_view section;
  std::vector<std::vector<std::string_view>> groups;
  std::string_view model;  ///< If they are alternatives in this soil model only.
};

void drop_alternatives(Value& table, std::string_view section, std::string_view key) {
  static const std::vector<Alternatives> all{
      {"material", {{"vp"}, {"poisson"}}},
      {"material", {{"curve"}, {"strain", "modulus_ratio", "damping_ratio"}}},
      {"material", {{"theta"}, {"reference_strain"}, {"plasticity_index"}}, "gqh"},
      {"material", {{"relative_density"}, {"spt_n"}, {"cyclic_resistance"}}},
      {"ground", {{"layers"}, {"profile", "defaults", "depth"}}},
      {"ground", {{"vp"}, {"poisson"}}},
      {"ground", {{"thickness"}, {"bottom"}}},
      {"mesh", {{"size"}, {"max_frequency"}, {"file"}}},
      {"motion", {{"x", "y", "z"}, {"file"}, {"synthetic"}}},
      {"station", {{"outline"}, {"from", "to", "width"}}},
      {"source", {{"zx"}, {"xz"}}},
      {"source", {{"force"}, {"moment"}, {"strike", "dip", "rake", "magnitude"}}}};
  const auto holds_key = [&](const auto& group) { return std::ranges::count(group, key) > 0; };
  const auto found = std::ranges::find_if(all, [&](const Alternatives& among) {
    return among.section == section && std::ranges::any_of(among.groups, holds_key);
  });
  if (found == all.end()) return;
  const Value* model = table.find("model");
  if (!found->model.empty() && (model == nullptr || text::lower(model->text) != found->model)) return;
  for (const auto& group : found->groups) {
    if (holds_key(group)) continue;
    for (const std::string_view other : group) table.erase(other);
  }
}

Value& array_item(Value& array, const std::string& key, const std::string& assignment) {
  const std::size_t index = text::parse<std::size_t>(key).value_or(array.items.size() + 1);
  if (index > array.items.size()) {
    throw InputError(
        "--set {}: '{}' is no item of a list of {}. Count from 0, as in receiver.0.name; {} adds an item.",
        assignment, key, array.items.size(), array.items.size());
  }
  return index == array.items.size() ? array.items.emplace_back() : *std::next(array.items.begin(), index);
}

/// Leaves `[buildings]` either the keys of sticks or the others, and the overrides that have any of them.
void keep_keys(Value& buildings, bool of_sticks) {
  const auto is_unwanted = [&](const Value& item) {
    return item.key != "id" && item.key != "override" && describes_sticks(item.key) != of_sticks;
  };
  buildings.items.remove_if(is_unwanted);
  Value* overrides = buildings.find("override");
  if (overrides == nullptr || overrides->kind != Value::Kind::array) return;
  for (Value& one : overrides->items) one.items.remove_if(is_unwanted);
  overrides->items.remove_if([](const Value& one) { return one.items.size() < 2; });
  if (overrides->items.empty()) buildings.erase("override");
}

Value geometry_of(const Value& document) {
  Value geometry;
  for (const Value& table : document.items) {
    if (table.key != "ground" && table.key != "mesh" && std::ranges::count(structure_tables, table.key) == 0)
      continue;
    Value& copy = geometry.items.emplace_back(table);
    copy.items.remove_if([&](const Value& item) {
      if (table.key == "mesh") return item.key != "size" && item.key != "max_frequency";
      return table.key == "ground" && describes_soil(item.key);
    });
    if (table.key == "buildings") keep_keys(copy, false);
    if (copy.items.empty()) geometry.items.pop_back();
  }
  return geometry;
}

void apply_override(Value& document, const std::string& assignment, Value& dropped) {
  auto [keys, value] = split_assignment(assignment);
  if (keys == std::vector<std::string>{"mesh", "file"}) {
    if (dropped.items.empty()) dropped = geometry_of(document);
    if (Value* ground = document.find("ground")) {
      ground->items.remove_if([](const Value& item) { return !describes_soil(item.key); });
      if (ground->items.empty()) document.erase("ground");
    }
    Value* buildings = document.find("buildings");
    if (buildings != nullptr) keep_keys(*buildings, true);
    const bool has_sticks = buildings != nullptr && !buildings->items.empty();
    for (const std::string_view table : structure_tables) {
      if (table != "buildings" || !has_sticks) document.erase(table);
    }
  }
  Value* place = &document;
  for (std::size_t depth = 0; depth < keys.size(); ++depth) {
    const std::string& key = keys[depth];
    if (place->kind == Value::Kind::array) {
      place = &array_item(*place, key, assignment);
    } else if (place->kind != Value::Kind::table) {
      throw InputError("--set {}: '{}' is the value {}, which has no key '{}'.", assignment, keys[depth - 1],
                       value_text(*place), key);
    } else {
      drop_alternatives(*place, keys.front(), key);
      const bool listed = depth + 1 < keys.size() && keys[depth + 1] == "0" && key != "material";
      Value* found = place->find(key);
      place = found != nullptr ? found
                               : &place->set(key, {.kind = listed ? Value::Kind::array : Value::Kind::table});
    }
  }
  value.key = keys.back();
  *place = std::move(value);
}

bool holds_keys(const Value& document, const std::vector<std::string>& keys) {
  const Value* place = &document;
  for (const std::string& key : keys) {
    if (place->kind == Value::Kind::array) return true;
    const auto found = std::ranges::find(place->items, key, &Value::key);
    if (found == place->items.end()) return false;
    place = &*found;
  }
  return true;
}

}  // namespace

bool describes_soil(std::string_view ground_key) {
  return text::is_one_of(ground_key, {"profile", "defaults", "depth", "water_table", "vs_factor"});
}

bool describes_sticks(std::string_view buildings_key) {
  return text::is_one_of(buildings_key, {"model", "type", "code", "classes", "floor_mass", "stick"});
}

Value apply_overrides(Value& document, const std::vector<std::string>& assignments,
                      std::vector<std::string>& warnings) {
  Value dropped;
  for (const std::string& assignment : assignments) apply_override(document, assignment, dropped);
  for (const std::string& assignment : assignments) {
    const std::vector<std::string> keys = split_assignment(assignment).keys;
    if (holds_keys(document, keys)) continue;
    warnings.push_back(fmt::format("--set {} has no effect{}.", assignment,
                                   holds_keys(dropped, keys)
                                       ? " on the mesh, which mesh.file gives as it was saved"
                                       : ", because a later --set drops that key"));
  }
  return holds_keys(document, {"mesh", "file"}) ? dropped : geometry_of(document);
}

}  // namespace kaname::keys
