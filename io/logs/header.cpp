#include "io/logs/header.hpp"

#include <algorithm>

#include "io/text/cells.hpp"
#include "io/text/number.hpp"

namespace kaname::logs {
namespace {

bool holds_values(const Row& row) {
  const auto starts_with_number = [](const std::string& cell) {
    return text::leading_number(cell).has_value();
  };
  return std::ranges::count_if(row.cells, starts_with_number) > 1;
}

/// The line as a row such as "(m), (m/s)", if it is one. Above the names, where titles are too, every cell
/// over a known column must look like a unit.
std::optional<Row> units_at(const text::Lines& lines, std::size_t line, const Header& header,
                            const Headings& headings) {
  Row row = line_as_row(lines, line, header.separator);
  const std::size_t width = header.names.cells.size();
  if (header.separator == ' ' && text::separator_of(lines[line]) == ' ') {
    // Blanks cannot show that a leading column of names or numbers has no unit.
    const auto units = text::words(lines[line], " \t#");
    row.cells.assign(width - std::min(units.size(), width), "");
    row.cells.insert(row.cells.end(), units.begin(), units.end());
  }
  if (row.count_numbers() > 0 || row.cells.size() > width) return {};
  std::size_t known = 0, bracketed = 0, other = 0;
  for (std::size_t i = 0; i < row.cells.size(); ++i) {
    const std::string cell = text::narrowed(trimmed(row[i].substr(row[i].starts_with('#') ? 1 : 0)));
    const bool is_unit = std::ranges::any_of(headings, [&](const Heading& heading) {
      return heading.units != nullptr && find_unit(*heading.units, cell) != nullptr;
    });
    const auto inside = text::words(cell, "()[]");
    row.cells[i] = squeezed(cell).empty() ? "" : trimmed(inside[0]);
    const auto meaning = meaning_of_name(header.names[i], headings);
    const bool over_numbers = meaning && meaning->heading->units != nullptr;
    if (row.cells[i].empty() || (!over_numbers && row.line < header.names.line)) continue;
    if (meaning && !over_numbers && is_unit) continue;  // In a column of units, it is a value.
    ++(is_unit ? known : cell.find_first_of("([") == 0 ? bracketed : other);
  }
  const bool is_units = row.line > header.names.line ? known > 0 || bracketed > 1
                        : known + bracketed > 1      ? other < known + bracketed
                                                     : known == 1 && other == 0;
  return is_units ? std::optional(row) : std::nullopt;
}

bool is_blank_or_rule(std::string_view line) {
  return line.find_first_not_of(" \t,;\"#-=_|") == std::string_view::npos;
}

Row find_units(const text::Lines& lines, const Header& header, const Headings& headings) {
  std::size_t below = header.names.last_line, above = header.names.line - 1;
  while (below < lines.size() && is_blank_or_rule(lines[below])) ++below;
  while (above > 0 && is_blank_or_rule(lines[above - 1])) --above;
  std::optional<Row> units;
  if (below < lines.size()) units = units_at(lines, below, header, headings);
  if (!units && above > 0) units = units_at(lines, above - 1, header, headings);
  return units.value_or(Row());
}

}  // namespace

std::set<std::string_view> keys_named(const Row& row, const Headings& headings) {
  constexpr std::size_t longest_label = 200;
  std::set<std::string_view> keys;
  for (const std::string& label : row.cells) {
    const auto meaning = label.size() <= longest_label ? meaning_of_name(label, headings) : std::nullopt;
    if (meaning) keys.insert(meaning->heading->key);
  }
  return keys;
}

std::optional<Row> likeliest_header(const text::Lines& lines, const Headings& headings) {
  std::optional<Row> best;
  std::size_t most = 0;
  for (std::size_t line = 0; line < std::min(lines.size(), max_title_lines); ++line) {
    if (text::split_row(lines[line]).size() > max_columns) continue;
    Row row = line_as_row(lines, line, ' ');
    if (holds_values(row))
      return most > 0 || (best && best->cells.size() == row.cells.size()) ? best : std::nullopt;
    const std::size_t known = keys_named(row, headings).size();
    if (row.cells.size() < 2 || known < most) continue;
    most = known;
    best = std::move(row);
  }
  return most > 0 ? best : std::nullopt;
}

std::optional<Header> find_header(const text::Lines& lines, const Headings& headings,
                                  std::string_view required) {
  std::optional<Header> header;
  std::size_t most = 1;
  for (std::size_t line = 0; line < std::min(lines.size(), max_title_lines); ++line) {
    if (header && line < header->names.last_line) continue;
    if (header && holds_values(line_as_row(lines, line, header->separator))) break;
    for (const char separator : {';', '\t', ',', ' '}) {
      // A title may have any number of words.
      if (separator == ' ' && text::split_row(lines[line]).size() > max_columns) continue;
      Row row = row_at(lines, line, separator);
      const std::set<std::string_view> keys = keys_named(row, headings);
      const bool better =
          keys.size() > most || (keys.size() == most && header && header->names.line < row.line);
      if (!better || !keys.contains(required)) continue;
      most = keys.size();
      header = {separator, std::move(row)};
    }
  }
  if (header) header->units = find_units(lines, *header, headings);
  return header;
}

}  // namespace kaname::logs
