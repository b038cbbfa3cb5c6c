#include "io/run/fingerprint.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "core/random.hpp"
#include "core/signal/series.hpp"
#include "io/cases/stick_design.hpp"
#include "io/cases/structures.hpp"
#include "parallel/store/checksum.hpp"
#include "solver/materials/springs.hpp"

namespace kaname::run {
namespace {

using keys::Value;

constexpr std::array<std::string_view, 4> free_keys{"title", "solver", "time.duration",
                                                    "output.checkpoint_every"};
constexpr std::size_t numbers_per_material = 4 + 2 * materials::max_springs;

/// What is summed over elements. The three axes follow `places`.
enum MeshSum { elements, corners, materials, places, mesh_sum_count = places + 3 };

/// A checkpoint of 0.1 has none of these keys, so a run that has their old values lists none either.
bool is_as_in_0_1(const std::string& key, const Value& value) {
  return (key == "defaults" && value.text == "0.1") || (key == "time.spectral_radius" && value.number == 1) ||
         (key.ends_with(".hysteresis") && value.text == "masing");
}

void list_settings(const std::string& key, const Value& value, std::vector<std::string>& keys,
                   std::vector<std::string>& values) {
  if (std::ranges::find(free_keys, key) != free_keys.end()) return;
  const bool is_table = value.kind == Value::Kind::table;
  const auto is_number = [](const Value& item) { return item.kind == Value::Kind::number; };
  if (is_table || !std::ranges::all_of(value.items, is_number)) {
    int index = 0;
    for (const Value& item : value.items) {
      const std::string part = is_table ? item.key : std::to_string(index++);
      list_settings(key.empty() ? part : fmt::format("{}.{}", key, part), item, keys, values);
    }
    return;
  }
  if (is_as_in_0_1(key, value)) return;
  keys.push_back(key);
  // The case holds every path as an absolute one.
  values.push_back(value.text.starts_with('/') && !key.ends_with("name") ? "a file"
                                                                         : keys::value_text(value));
}

/// The case's keys, and what is in its files of receivers and of classes.
void list_case(const cases::Case& input, std::vector<std::string>& keys, std::vector<std::string>& values) {
  list_settings("", input.document, keys, values);
  const auto list_file = [&](std::string_view key, const auto& items, const auto& line_of) {
    const auto file = std::ranges::find(keys, key);
    if (file == keys.end()) return;
    std::int64_t sum = 0;
    for (const auto& item : items) sum = store::extend_checksum(sum, line_of(item));
    values[file - keys.begin()] = fmt::format("a list of {} with the checksum {}", items.size(), sum);
  };
  list_file("output.receivers", input.receivers, [](const cases::Receiver& one) {
    return fmt::format("{} {} {} {} {}\n", one.name, one.at[0], one.at[1], one.at[2], one.on_top);
  });
  if (!input.sticks) return;
  list_file("buildings.classes", input.sticks->classes, [](const cases::BuildingClass& one) {
    return fmt::format("{} {} {} {} {} {} {} {} {} {}\n", one.type,
                       one.code ? static_cast<int>(*one.code) : -1, one.least_storeys, one.most_storeys,
                       one.period_per_storey, one.yield_g, one.hardening, one.ultimate_over_yield,
                       one.damping, fmt::join(one.drifts, " "));
  });
}

/// A soil is known by what its springs do, since their fit may turn rounding into other shares that do the
/// same. A checkpoint of 0.1 has the springs themselves.
std::vector<double> numbers_of(const materials::Material& material, cases::Defaults defaults) {
  std::vector<double> numbers{material.vs, material.vp, material.density, material.damping};
  const std::vector<materials::Spring> springs = materials::fit_springs(material);
  if (defaults == cases::Defaults::of_0_1 && !material.has_reduced_loops()) {
    double share = 0;
    for (const materials::Spring& spring : springs)
      numbers.insert(numbers.end(), {spring.radius, 1 + (share += spring.share)});
  } else {
    for (int k = 0; k < materials::max_springs; ++k) {
      const materials::Cycle cycle =
          materials::cycle_of(springs, materials::max_fitted_strain * std::pow(10, -k / 12.0));
      numbers.insert(numbers.end(), {1 + cycle.ratio, 10 + cycle.damping});
    }
  }
  numbers.resize(numbers_per_material);
  if (material.liquefies()) numbers.back() = material.sand.resistance;
  return numbers;
}

// Sums of integers do not depend on the order of their terms. Positions enter with random weights and not
// through a hash, so that a change in their last bits stays small.
std::vector<std::int64_t> sum_mesh(const parallel::Communicator& comm, const dynamics::Problem& problem) {
  const mesh::Part& part = problem.part;
  const double unit = 0x1p-36 * norm(part.bounds.max - part.bounds.min);
  const auto short_hash = [](std::uint64_t a, std::uint64_t b) {
    return static_cast<std::int64_t>(Random(a, b).bits() >> 40);
  };
  std::vector<std::int64_t> sums(mesh_sum_count);
  for (std::size_t e = 0; e < part.mesh.elements.size(); ++e) {
    const std::string& material = problem.materials[part.mesh.element_to_material[e]].name;
    ++sums[elements];
    sums[materials] += short_hash(part.element_ids[e], store::extend_checksum(0, material));
    for (int k = 0; k < 4; ++k) {
      const int vertex = part.mesh.elements[e][k];
      sums[corners] += short_hash(4 * part.element_ids[e] + k, part.vertex_ids[vertex]);
      const double weight = Random(0, part.vertex_ids[vertex]).uniform(-1, 1) / unit;
      for (int c = 0; c < 3; ++c) sums[places + c] += std::llround(weight * part.mesh.vertices[vertex][c]);
    }
  }
  comm.sum(std::span(sums));
  return sums;
}

/// The first place that both lists have, and at which they are more than `tolerance` apart.
std::optional<std::size_t> first_difference(std::span<const double> a, std::span<const double> b,
                                            double tolerance) {
  for (std::size_t i = 0; i < std::min(a.size(), b.size()); ++i) {
    if (std::abs(a[i] - b[i]) > tolerance) return i;
  }
  return std::nullopt;
}

}  // namespace

Settings settings_of(const cases::Case& input) {
  std::vector<std::string> keys, values;
  list_case(input, keys, values);
  Settings settings;
  for (std::size_t k = 0; k < keys.size(); ++k) settings[keys[k]] = values[k];
  return settings;
}

std::vector<std::string> changed_settings(const Settings& earlier, const Settings& now) {
  std::map<std::string, std::array<std::string, 2>> key_to_values;
  for (const auto& [key, value] : earlier) key_to_values[key][0] = value;
  for (const auto& [key, value] : now) key_to_values[key][1] = value;
  const auto shown = [](const std::string& value) { return value.empty() ? "not set" : value; };
  std::vector<std::string> changes;
  for (const auto& [key, both] : key_to_values) {
    if (both[0] == both[1]) continue;
    changes.push_back(fmt::format("{} was {:.200} and is now {:.200}", key, shown(both[0]), shown(both[1])));
  }
  return changes;
}

Fingerprint::Fingerprint(const parallel::Communicator& comm, const cases::Case& input,
                         const dynamics::Problem& problem, const mesh::Structures& structures)
    : mesh_sums_(sum_mesh(comm, problem)) {
  list_case(input, keys_, values_);
  if (input.mesh.file.empty())
    comm.on_root([&] { structures_ = {cases::structures_text(input, structures)}; });
  const auto add_material = [&](const std::string& name, const materials::Material& material) {
    material_names_.push_back(name);
    std::ranges::copy(numbers_of(material, input.defaults), std::back_inserter(material_numbers_));
  };
  for (const materials::Material& material : problem.materials)
    add_material("material " + material.name, material);
  if (problem.halfspace) add_material("the half-space", *problem.halfspace);
  for (const Point& corner : {problem.part.bounds.min, problem.part.bounds.max}) {
    std::ranges::copy(problem.part.origin + corner, std::back_inserter(extent_));
  }
  for (const Point& sample : problem.acceleration)
    std::ranges::copy(sample, std::back_inserter(acceleration_));
}

void Fingerprint::serialize(store::Archive& archive) {
  archive.common("physics/keys", keys_);
  archive.common("physics/values", values_);
  archive.common("physics/material_names", material_names_);
  archive.common("physics/materials", material_numbers_);
  archive.common("physics/extent", extent_);
  archive.common("physics/mesh", mesh_sums_);
  archive.common("physics/acceleration", acceleration_);
  if (!archive.restoring() || archive.contains("physics/structures"))
    archive.common("physics/structures", structures_);
}

cases::Defaults Fingerprint::defaults() const {
  const auto place = std::ranges::find(keys_, "defaults") - keys_.begin();
  for (int k = 0; place < keys_.size() && k < cases::defaults_names.size(); ++k) {
    if (values_.at(place) == keys::value_text(Value::of(std::string(cases::defaults_names[k]))))
      return static_cast<cases::Defaults>(k);
  }
  return cases::Defaults::of_0_1;
}

std::string Fingerprint::structures_text() const { return structures_.empty() ? "" : structures_[0]; }

double Fingerprint::speed_of(const std::string& material) const {
  const auto place = std::ranges::find(material_names_, "material " + material) - material_names_.begin();
  return material_numbers_.at(place * numbers_per_material);
}

std::vector<std::string> Fingerprint::changes_since(const Fingerprint& earlier, bool compares_mesh) const {
  std::vector<std::string> changes = changed_materials(earlier);
  // Buildings are tuned on their elements.
  std::erase_if(changes, [&](const std::string& one) {
    return !compares_mesh && one.starts_with("material building");
  });
  for (const auto& change : {compares_mesh ? changed_mesh(earlier) : std::nullopt, changed_motion(earlier)}) {
    if (change) changes.push_back(*change);
  }
  return changes;
}

// A changed key explains what follows from it, so the contents of files are only named if there is none.
std::vector<std::string> Fingerprint::changes_in(const parallel::Communicator& comm,
                                                 const cases::Case& input) const {
  Settings earlier;
  for (std::size_t k = 0; k < keys_.size(); ++k) earlier[keys_[k]] = values_.at(k);
  std::vector<std::string> changes = changed_settings(earlier, settings_of(input));
  if (!changes.empty() || structures_.empty()) return changes;
  comm.on_root([&] { changes = cases::geometry_changes_since(input, structures_[0]); });
  comm.broadcast(changes);
  return changes;
}

std::vector<std::string> Fingerprint::changed_materials(const Fingerprint& earlier) const {
  std::map<std::string, std::size_t> name_to_earlier;
  for (std::size_t m = 0; m < earlier.material_names_.size(); ++m)
    name_to_earlier[earlier.material_names_[m]] = m;
  std::vector<std::string> changes;
  for (std::size_t m = 0; m < material_names_.size(); ++m) {
    const auto found = name_to_earlier.find(material_names_[m]);
    bool same = found != name_to_earlier.end();
    for (std::size_t i = 0; same && i < numbers_per_material; ++i) {
      const double now = material_numbers_[m * numbers_per_material + i];
      const double then = earlier.material_numbers_.at(found->second * numbers_per_material + i);
      same = std::abs(now - then) <= 1e-6 * std::abs(then);
    }
    if (!same) changes.push_back(material_names_[m] + " has other properties or curves");
  }
  return changes;
}

std::optional<std::string> Fingerprint::changed_mesh(const Fingerprint& earlier) const {
  const auto change = [&](int sum) { return std::abs(mesh_sums_[sum] - earlier.mesh_sums_.at(sum)); };
  if (change(elements) != 0) {
    return fmt::format("the mesh had {} elements and now has {}", earlier.mesh_sums_[elements],
                       mesh_sums_[elements]);
  }
  if (change(corners) != 0) return "the mesh's elements are numbered or connected otherwise";
  if (change(materials) != 0) return "the mesh's elements have other materials";
  const double rounding = 32 * std::sqrt(mesh_sums_[elements]);
  const bool moved =
      std::max({change(places), change(places + 1), change(places + 2)}) > std::llround(rounding);
  if (moved || first_difference(extent_, earlier.extent_, 1e-12 * signal::peak(extent_))) {
    return "the mesh's nodes are at other places";
  }
  return std::nullopt;
}

std::optional<std::string> Fingerprint::changed_motion(const Fingerprint& earlier) const {
  const auto place =
      first_difference(acceleration_, earlier.acceleration_, 1e-9 * signal::peak(acceleration_));
  if (!place) return std::nullopt;
  return fmt::format("the motion's record holds other values, first along {} at step {}", "xyz"[*place % 3],
                     *place / 3);
}

}  // namespace kaname::run
