#include "io/cases/receiver_file.hpp"

#include <fmt/format.h>

#include <cmath>
#include <set>

#include "io/cases/outputs.hpp"
#include "io/logs/doubts.hpp"
#include "io/text/words.hpp"

namespace kaname::cases {
namespace {

const logs::Headings& receiver_headings() {
  static const logs::Units lengths{{"m"}, {"km", 1000}, {"cm", 0.01}, {"mm", 0.001}, {"ft", 0.3048}};
  static const logs::Headings headings{
      {"name", {"name", "id", "station", "receiver", "code", "label", "stationname"}},
      {"x", {"x", "east", "easting"}, &lengths},
      {"y", {"y", "north", "northing"}, &lengths},
      {"z", {"z", "elevation"}, &lengths},
      {"depth", {"depth", "height"}, &lengths}};
  return headings;
}

Receiver receiver_of(const logs::NamedTable& sheet, const logs::Row& row) {
  const std::string name(sheet.text(row, "name"));
  Receiver receiver{name,
                    file_stem(name),
                    {},
                    sheet.text(row, "z").empty(),
                    fmt::format("{}:{}: the receiver", sheet.file(), row.line)};
  if (name.empty() || receiver.file_stem.size() > max_stem_bytes || !text::is_utf8(name))
    sheet.fail(row, fmt::format("needs a name of 1 to {} bytes, in UTF-8.", max_stem_bytes));
  for (int axis = 0; axis < (receiver.on_top ? 2 : 3); ++axis) {
    const std::string key(1, "xyz"[axis]);
    receiver.at[axis] = sheet.number(row, key).value_or(NAN);
    if (!(std::abs(receiver.at[axis]) <= keys::coordinate_range.high))
      sheet.fail(row, fmt::format("needs its {} in the model, in metres.", key));
  }
  return receiver;
}

}  // namespace

void read_receiver_file(const keys::Section& output, Case& input) {
  constexpr logs::Needs needs{"x", "y or no name", "name,x,y,z"};
  const std::filesystem::path path = output.path("receivers");
  const logs::NamedTable sheet(path.string(), output.origin().read(path), receiver_headings(), needs);
  if (!sheet.has("y") || !sheet.has("name")) sheet.refuse_header(needs);
  if (sheet.has("depth") && !sheet.has("z")) {
    sheet.fail(sheet.header(), fmt::format("has the column '{}', but receivers are placed by z, which is up. "
                                           "Give z, or neither for the top.",
                                           text::excerpt(sheet.label("depth"))));
  }
  std::set<std::string> names;
  for (const Receiver& receiver : input.receivers) names.insert(text::lower(receiver.name));
  for (const logs::Row& row : sheet.rows()) {
    const std::string& name = input.receivers.emplace_back(receiver_of(sheet, row)).name;
    if (names.insert(text::lower(name)).second) continue;
    sheet.fail(row,
               fmt::format("has the name '{}' of an earlier receiver. Rename one; letter case is not enough.",
                           text::excerpt(name)));
  }
  logs::check_stray_units(sheet, receiver_headings(), input.warnings);
  logs::list_unused(sheet, input.warnings);
}

}  // namespace kaname::cases
