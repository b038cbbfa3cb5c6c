#include "io/cases/building_classes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "io/logs/doubts.hpp"
#include "io/text/words.hpp"

namespace kaname::cases {
namespace {

constexpr std::size_t max_classes = 2000;

const logs::Headings& class_headings() {
  static const logs::Units plain, seconds{{"s"}, {"sec"}}, in_g{{"g"}};
  static const logs::Headings headings{{"type", {"type", "class", "structuretype"}},
                                       {"code", {"code", "codelevel", "designlevel"}},
                                       {"min_storeys", {"minstoreys", "minstories"}, &plain},
                                       {"max_storeys", {"maxstoreys", "maxstories"}, &plain},
                                       {"period_per_storey", {"periodperstorey", "periodperstory"}, &seconds},
                                       {"yield_g", {"yieldg", "yield"}, &in_g},
                                       {"hardening", {"hardening"}, &logs::ratio_units},
                                       {"ultimate_over_yield", {"ultimateoveryield"}, &plain},
                                       {"damping", {"damping"}, &logs::ratio_units},
                                       {"slight", {"slight"}, &logs::ratio_units},
                                       {"moderate", {"moderate"}, &logs::ratio_units},
                                       {"extensive", {"extensive"}, &logs::ratio_units},
                                       {"complete", {"complete"}, &logs::ratio_units}};
  return headings;
}

BuildingClass class_of(const logs::NamedTable& sheet, const logs::Row& row) {
  const auto number = [&](std::string_view key, double low, double high, std::optional<double> usual = {}) {
    const std::optional<double> given = sheet.number(row, key);
    if (!given && usual) return *usual;
    if (given >= low && given <= high) return given.value_or(0);
    sheet.fail(row, fmt::format("has '{}' for {}, which must be from {:g} to {:g}{}.",
                                text::excerpt(sheet.text(row, key)), key, low, high,
                                high <= 1 ? ". If it is in per cent, head it with (%)" : ""));
  };
  const auto storeys = [&](std::string_view key, int usual) {
    const double count = number(key, 1, max_storeys, usual);
    if (count != std::floor(count)) sheet.fail(row, fmt::format("needs a whole number for {}.", key));
    return static_cast<int>(count);
  };
  BuildingClass one{std::string(sheet.text(row, "type")),
                    code_named(sheet.text(row, "code")),
                    storeys("min_storeys", 1),
                    storeys("max_storeys", max_storeys),
                    number("period_per_storey", 0.005, 2),
                    number("yield_g", 0.001, 5),
                    number("hardening", 0, 1),
                    number("ultimate_over_yield", 1, 100, HUGE_VAL),
                    number("damping", 0, 0.3)};
  if (one.type.empty() || !text::is_utf8(one.type)) sheet.fail(row, "needs a type, in UTF-8.");
  if (!one.code && !sheet.text(row, "code").empty())
    sheet.fail(row,
               fmt::format("must have one of {} for code, or nothing for any.", fmt::join(code_names, ", ")));
  if (one.least_storeys > one.most_storeys) sheet.fail(row, "has min_storeys above max_storeys. Swap them.");
  for (int state = 0; state < 4; ++state) one.drifts[state] = number(damage_state_names[state], 1e-5, 0.3);
  if (!std::ranges::is_sorted(one.drifts))
    sheet.fail(row, "needs drift ratios that rise from slight to complete.");
  return one;
}

/// Types match in any letter case, and whatever their punctuation.
std::string plain_type(std::string_view word) {
  std::string plain = text::lower(word);
  std::erase_if(plain, [](char c) { return c == ' ' || c == '.' || c == '-' || c == '_'; });
  return plain;
}

bool overlap(const BuildingClass& a, const BuildingClass& b) {
  return a.least_storeys <= b.most_storeys && b.least_storeys <= a.most_storeys &&
         (!a.code || !b.code || a.code == b.code) && plain_type(a.type) == plain_type(b.type);
}

}  // namespace

std::optional<Code> code_named(std::string_view word) {
  const std::string plain = plain_type(word);
  for (int code = 0; code < code_names.size(); ++code) {
    const std::string name(code_names[code]);
    if (plain == name || plain == name + "code" || plain == name.substr(0, 1) + "c")
      return static_cast<Code>(code);
  }
  return std::nullopt;
}

bool BuildingClass::is_called(std::string_view word) const {
  const std::string own = plain_type(type), other = plain_type(word);
  return own == other ||
         (other.size() > 1 && (own == other + 'l' || own == other + 'm' || own == other + 'h'));
}

std::array<double, 4> BuildingClass::probabilities(double drift_ratio, double doubt) const {
  const double log_deviation = std::hypot(0.4, doubt);
  std::array<double, 4> all{};
  for (int state = 0; state < 4; ++state)
    all[state] = std::erfc(std::log(drifts[state] / drift_ratio) / (log_deviation * std::numbers::sqrt2)) / 2;
  return all;
}

BuildingClasses read_classes(const std::string& file, std::string_view bytes,
                             std::vector<std::string>& warnings) {
  constexpr std::string_view header =
      "type,period_per_storey,yield_g,hardening,damping,slight,moderate,extensive,complete";
  const logs::NamedTable sheet(file, bytes, class_headings(), {"period_per_storey", "type", header});
  for (const std::string_view key : text::words(header, ",")) {
    if (!sheet.has(key)) sheet.refuse_header({"period_per_storey", key, header});
  }
  BuildingClasses classes;
  for (const logs::Row& row : sheet.rows()) {
    if (classes.size() == max_classes)
      sheet.fail(row, fmt::format("is past the {} classes that a table may have.", max_classes));
    const BuildingClass one = class_of(sheet, row);
    if (std::ranges::any_of(classes, [&](const BuildingClass& other) { return overlap(one, other); }))
      sheet.fail(row, "has the type, the code and some of the storeys of an earlier row. Remove one.");
    classes.push_back(one);
  }
  logs::check_stray_units(sheet, class_headings(), warnings);
  logs::list_unused(sheet, warnings);
  return classes;
}

}  // namespace kaname::cases
