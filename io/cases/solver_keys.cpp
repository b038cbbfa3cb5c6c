#include "io/cases/solver_keys.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/error.hpp"

namespace kaname::cases {

using keys::Range;
using keys::Section;
using keys::Value;

namespace {

using Names = std::span<const std::string_view>;
using Formats = std::vector<precision::Format>;
using Counts = std::vector<int>;
struct AnyFlag {};
struct AnyPath {};

/// Calls `visit(key, member, what it may be)` for every setting: the one list of the table's keys.
void for_each_key(auto& s, auto&& visit) {
  using enum precision::Format;
  constexpr Range reduction{1e-12, 0.999};
  visit("preset", s.preset, Names(multigrid::preset_names));
  visit("design", s.design, Names(multigrid::design_names));
  visit("tolerance", s.tolerance, Range{1e-30, 0.1});
  visit("guess_tolerance", s.guess_tolerance, Range{1e-12, 1});
  visit("max_iterations", s.max_iterations, Range{1, 1e9});
  visit("newton_tolerance", s.newton_tolerance, reduction);
  visit("coarse_tolerance", s.coarse_tolerance, reduction);
  visit("region_tolerance", s.region_tolerance, reduction);
  visit("fine_tolerance", s.fine_tolerance, reduction);
  visit("smoothing_degree", s.smoothing_degree, Range{0, 16});
  visit("zone_degree", s.zone_degree, Range{0, 32});
  visit("assemble_coarse", s.assemble_coarse, AnyFlag{});
  visit("outer", s.outer, Formats{fp64, fp32});
  visit("storage", s.storage, Formats{fp64, fp32, fp21});
  visit("arithmetic", s.arithmetic, Formats{fp64, fp32, fp16});
  visit("halo", s.halo, Formats{fp64, fp32, fp16});
  visit("steps_at_once", s.steps_at_once, Counts{1, 2, 4});
  visit("region", s.region, Names(multigrid::region_names));
  visit("region_fraction", s.region_fraction, Range{0, 1});
  visit("zone", s.zone, Names(multigrid::region_names));
  visit("rows", s.rows, Names(multigrid::rows_names));
  visit("network", s.network, AnyPath{});
}

struct KeyReader {
  const Section& section;

  void operator()(std::string_view key, double& value, const Range& range) const {
    value = section.number(key, range);
  }
  void operator()(std::string_view key, std::optional<double>& value, const Range& range) const {
    value = section.number(key, range);
  }
  void operator()(std::string_view key, int& value, const Range& range) const {
    value = section.integer(key, range);
  }
  void operator()(std::string_view key, int& value, const Counts& counts) const {
    value = section.integer(key, {1.0 * counts.front(), 1.0 * counts.back()});
    if (std::ranges::count(counts, value) > 0) return;
    section.fail(key, fmt::format("must be one of {}.", fmt::join(counts, ", ")));
  }
  void operator()(std::string_view key, bool& value, AnyFlag) const { value = section.flag(key, value); }
  void operator()(std::string_view key, std::string& value, AnyPath) const {
    value = section.path(key).string();
  }
  void operator()(std::string_view key, precision::Format& value, const Formats& formats) const {
    Section::Keys names;
    for (const precision::Format format : formats) names.push_back(precision::name(format));
    value = formats[section.choice(key, names)];
  }
  template <class Enum>
  void operator()(std::string_view key, Enum& value, Names names) const {
    value = static_cast<Enum>(section.choice(key, names));
  }
};

struct KeyWriter {
  Value& table;

  void operator()(std::string_view key, std::optional<double> value, const Range&) const {
    if (value) table.set(key, Value::of(*value));
  }
  void operator()(std::string_view key, int value, const Counts&) const { table.set(key, Value::of(value)); }
  void operator()(std::string_view key, bool value, AnyFlag) const { table.set(key, Value::of_flag(value)); }
  void operator()(std::string_view key, const std::string& value, AnyPath) const {
    if (!value.empty()) table.set(key, Value::of(value));
  }
  void operator()(std::string_view key, precision::Format value, const Formats&) const {
    table.set(key, Value::of(precision::name(value)));
  }
  template <class Enum>
  void operator()(std::string_view key, Enum value, Names names) const {
    table.set(key, Value::of(names[static_cast<int>(value)]));
  }
};

}  // namespace

multigrid::Settings read_solver(const Section& top, std::optional<double> usual_tolerance) {
  multigrid::Settings settings;
  Section::Keys keys;
  for_each_key(settings, [&](std::string_view key, const auto&, const auto&) { keys.push_back(key); });
  const Section section = top.table("solver", keys);
  settings = multigrid::preset_settings(static_cast<multigrid::Preset>(
      section.choice("preset", multigrid::preset_names, static_cast<int>(settings.preset))));
  settings.tolerance = usual_tolerance.value_or(settings.tolerance);
  for_each_key(settings, [&](std::string_view key, auto& member, const auto& allowed) {
    if (section.has(key)) KeyReader{section}(key, member, allowed);
  });
  if (settings.tolerance > multigrid::default_tolerance && !section.has("guess_tolerance"))
    settings.guess_tolerance = 1;
  for (const auto& [key, is_open] : {std::pair{"zone", &settings.open.zone},
                                     {"zone_degree", &settings.open.zone},
                                     {"arithmetic", &settings.open.arithmetic},
                                     {"halo", &settings.open.halo},
                                     {"steps_at_once", &settings.open.steps_at_once}}) {
    if (section.has(key)) *is_open = false;
  }
  return settings;
}

Value solver_table(const multigrid::Settings& settings) {
  Value table;
  for_each_key(settings, KeyWriter{table});
  return table;
}

}  // namespace kaname::cases
