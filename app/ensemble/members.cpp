#include "app/ensemble/members.hpp"

#include <fmt/format.h>

#include <numeric>
#include <set>

#include "core/error.hpp"
#include "core/file.hpp"
#include "io/cases/materials.hpp"
#include "io/cases/outputs.hpp"
#include "io/cases/tables.hpp"
#include "io/keys/override.hpp"
#include "io/logs/doubts.hpp"
#include "io/records/conventions.hpp"
#include "io/text/words.hpp"

namespace kaname::ensemble {
namespace {

constexpr std::uintmax_t max_table_bytes = 32 << 20;
constexpr std::array<std::string_view, 4> record_keys{"x", "y", "z", "file"};

const logs::Headings& member_headings() {
  static const logs::Units plain, angles{{"deg"}, {"degrees"}},
      peaks{{"ms2"}, {"g", records::standard_gravity}, {"gal", 0.01}};
  static const logs::Headings headings{{"name", {"name", "member", "id"}},
                                       {"x", {"x"}},
                                       {"y", {"y"}},
                                       {"z", {"z"}},
                                       {"file", {"file", "record"}},
                                       {"units", {"units", "unit"}},
                                       {"earthquake", {"earthquake", "event"}},
                                       {"scale", {"scale", "scalefactor"}, &plain},
                                       {"pga", {"pga"}, &peaks},
                                       {"azimuth", {"azimuth"}, &angles},
                                       {"vs_factor", {"vsfactor"}, &plain}};
  return headings;
}

Member member_of(const logs::NamedTable& sheet, const logs::Row& row, const std::filesystem::path& folder,
                 std::map<std::string, std::string>& record_to_earthquake) {
  Member member{.name = std::string(sheet.text(row, "name")),
                .earthquake = std::string(sheet.text(row, "earthquake")),
                .place = fmt::format("{}:{}", sheet.file(), row.line)};
  if (member.name.empty() || cases::file_stem(member.name).size() > cases::max_stem_bytes ||
      !text::is_utf8(member.name))
    sheet.fail(row, fmt::format("needs a name of 1 to {} bytes, in UTF-8.", cases::max_stem_bytes));
  const auto set = [&](std::string_view key, const auto& value) {
    member.overrides.push_back(fmt::format("{}.{}={}", key == "vs_factor" ? "ground" : "motion", key,
                                           keys::value_text(keys::Value::of(value))));
  };
  std::vector<std::string> records;
  for (const std::string_view key : record_keys) {
    if (sheet.text(row, key).empty()) continue;
    if (key == "file" && !member.overrides.empty())
      sheet.fail(row, "has both a file and x, y or z. Remove one.");
    const std::string path = std::filesystem::absolute(folder / sheet.text(row, key)).string();
    set(key, path);
    records.push_back(std::filesystem::weakly_canonical(path).string());
    if (member.earthquake.empty() && record_to_earthquake.contains(records.back()))
      member.earthquake = record_to_earthquake[records.back()];
  }
  if (member.earthquake.empty() && !records.empty()) member.earthquake = records[0];
  for (const std::string& record : records) record_to_earthquake.emplace(record, member.earthquake);
  if (!sheet.text(row, "units").empty()) set("units", sheet.text(row, "units"));
  for (const std::string_view key : {"scale", "pga", "azimuth", "vs_factor"}) {
    if (const std::optional<double> value = sheet.number(row, key)) set(key, *value);
  }
  return member;
}

double sum_of_squares(const std::vector<Point>& samples) {
  return std::transform_reduce(samples.begin(), samples.end(), 0.0, std::plus(),
                               [](const Point& a) { return dot(a, a); });
}

}  // namespace

std::vector<Member> read_members(const std::filesystem::path& table, std::vector<std::string>& warnings) {
  const logs::NamedTable sheet(
      table.string(), read_file(table, max_table_bytes), member_headings(),
      {"name", "x, scale or vs_factor", "name,x,y,z,units,scale,azimuth,vs_factor", true});
  std::vector<Member> members;
  std::set<std::string> names;
  std::map<std::string, std::string> record_to_earthquake;
  for (const logs::Row& row : sheet.rows()) {
    if (text::is_one_of(logs::squeezed(sheet.text(row, "name")),
                        {"total", "totals", "subtotal", "sum", "average", "合計"}) &&
        !members.empty()) {
      warnings.push_back(
          fmt::format("{}:{}: the row is taken as a total, and is not used. If it is a member, rename it.",
                      sheet.file(), row.line));
      continue;
    }
    if (members.size() == max_members)
      sheet.fail(row, fmt::format("is past the {} members that an ensemble may have.", max_members));
    members.push_back(member_of(sheet, row, table.parent_path(), record_to_earthquake));
    if (!names.insert(text::lower(members.back().name)).second)
      sheet.fail(row, "has the name of an earlier member. Rename one; letter case is not enough.");
  }
  logs::check_stray_units(sheet, member_headings(), warnings);
  logs::list_unused(sheet, warnings);
  return members;
}

std::string loads_text(const cases::Case& input) {
  keys::Value document = input.document;
  document.items.remove_if([](const keys::Value& table) {
    return !text::is_one_of(table.key, {"motion", "source", "time"});
  });
  document.set("ground", {}).set("vs_factor", keys::Value::of(input.vs_factor));
  return keys::document_text(document);
}

Shaking shaking_of(const std::string& loads, const Member& member) {
  try {
    const keys::Origin origin{"the case"};
    keys::Value document = keys::parse_document(loads, origin.name);
    Shaking shaking;
    keys::apply_overrides(document, member.overrides, shaking.warnings);
    const keys::Section top(document, origin, "", {});
    cases::Case input;
    cases::read_loads(top, input);
    shaking.vs_factor = cases::read_vs_factor(top.table("ground", {}));
    if (!input.motion) return shaking;
    records::GroundMotion motion =
        records::load_motion(input.motion->record, input.start, input.step, input.duration);
    if (input.duration) {
      const double whole = sum_of_squares(
          records::load_motion(input.motion->record, input.start, input.step, {}).acceleration);
      if (whole > 0) shaking.kept_share = sum_of_squares(motion.acceleration) / whole;
    }
    shaking.acceleration = std::move(motion.acceleration);
    shaking.warnings = std::move(motion.warnings);
    return shaking;
  } catch (const InputError& error) {
    throw InputError("{}: member '{}': {}{}", member.place, member.name, error.what(),
                     text::mentions(error.what(), "motion.units")
                         ? " For this member alone, fill in its cell under units."
                         : "");
  }
}

void warn_of_cuts(const std::vector<Member>& members, const std::vector<double>& kept_shares,
                  std::vector<std::string>& warnings) {
  constexpr double least_share = 0.9;
  std::vector<std::string> names;
  for (std::size_t k = 0; k < members.size(); ++k) {
    if (kept_shares[k] < least_share)
      names.push_back(fmt::format("{} ({:.0f} %)", members[k].name, 100 * (1 - kept_shares[k])));
  }
  if (names.empty()) return;
  warnings.push_back(
      fmt::format("the case's time.duration cuts off much of the squared acceleration of {}, so their "
                  "results may be far too low. "
                  "Run the ensemble with a longer one, or with none.",
                  text::shortened(names, 8, ", ")));
}

}  // namespace kaname::ensemble
