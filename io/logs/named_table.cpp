#include "io/logs/named_table.hpp"

#include <algorithm>
#include <cmath>

#include "io/text/cells.hpp"
#include "io/text/number.hpp"

namespace kaname::logs {
namespace {

using text::excerpt;
using text::is_one_of;

constexpr std::size_t max_rows = 10'000;

bool is_ditto(std::string_view cell) { return is_one_of(cell, {"\"", "''", "〃", "″", "”", "同上"}); }

/// Parts "2 %" into its number and its unit, which is null if the cell names none.
std::pair<std::string, const UnitFactor*> split_unit(std::string_view written, const Units& units) {
  const std::string cell = text::narrowed(written), small = text::lower(cell);
  for (const UnitFactor& unit : units) {
    if (!small.ends_with(text::lower(unit.name))) continue;
    const std::string_view digits = trimmed(std::string_view(cell).substr(0, cell.size() - unit.name.size()));
    if (text::to_number(digits)) return {std::string(digits), &unit};
  }
  return {std::string(trimmed(cell)), nullptr};
}

[[noreturn]] void refuse_labels(const std::string& file, const Row& row, std::string_view lacking,
                                std::string_view example) {
  const std::string labels = row.joined();
  throw InputError("{}:{}: the row '{}' names no {}. Label the columns as in: {}.{}", file, row.line,
                   excerpt(labels), lacking, example, encoding_advice(labels));
}

[[noreturn]] void refuse_headless(const text::Lines& lines, const Headings& headings, const Needs& needs) {
  for (std::size_t line = 0; line < std::min(lines.size(), max_title_lines); ++line) {
    if (text::is_utf8(lines[line]) || line_as_row(lines, line, ' ').count_numbers() > 0) continue;
    throw InputError(
        "{}:{}: the row '{}' is not UTF-8, so its labels cannot be read. Save the file as CSV in UTF-8, "
        "with labels such as: {}",
        lines.file(), line + 1, excerpt(lines[line]), needs.example);
  }
  if (const std::optional<Row> row = likeliest_header(lines, headings))
    refuse_labels(lines.file(), *row,
                  keys_named(*row, headings).contains(needs.key) ? needs.other : needs.key, needs.example);
  throw InputError("{}: has no row that names its columns. Put one above them, such as: {}", lines.file(),
                   needs.example);
}

/// "Vs30", "Vs 10" or "AVS20 (m/s)".
bool names_mean_speed(std::string_view cell) {
  std::string name = squeezed(cell);
  if (name.ends_with("ms")) name.resize(name.size() - 2);
  if (name.starts_with('a')) name.erase(0, 1);
  return name.size() == 4 && name.starts_with("vs") && text::parse<int>(name.substr(2)) >= 10;
}

bool is_water_level(const Row& row) {
  return row.count_numbers() == 1 &&
         is_one_of(squeezed(row[0]), {"watertable", "waterlevel", "groundwater", "groundwatertable",
                                      "groundwaterlevel", "gwl", "gwt", "地下水位"});
}

}  // namespace

Summary names_summary(std::string_view cell) {
  if (names_mean_speed(cell)) return Summary::yes;
  const std::string plain = text::lower(text::narrowed(cell));
  bool sums = false, only = true;
  for (const std::string_view word : text::words(plain, " .,:;=_-/()[]*")) {
    const bool is_sum =
        is_one_of(word, {"total", "totals", "subtotal", "sum",     "average", "averages", "avg",
                         "ave",   "mean",   "median",   "overall", "vs30",    "avs30",    "Σ",
                         "∑",     "合計",   "小計",     "計",      "平均",    "平均値",   "加重平均"}) ||
        is_one_of(word,
                  {"summe", "min", "minimum", "max", "maximum", "std", "stdev", "deviation", "最小", "最大"});
    sums = sums || is_sum;
    only = only && (is_sum || is_one_of(word, {"weighted", "harmonic", "arithmetic", "grand", "time",
                                               "thickness", "depth", "vs", "value", "values", "of", "all",
                                               "layers", "m", "s", "standard", "dev"}));
  }
  if (sums) return only ? Summary::yes : Summary::perhaps;
  return cell == "SD" || text::mentions(plain, "平均") || text::mentions(plain, "合計") ? Summary::perhaps
                                                                                        : Summary::no;
}

NamedTable::NamedTable(std::string file, std::string_view bytes, const Headings& headings, const Needs& needs)
    : file_(std::move(file)) {
  if (bytes.find('\0') != std::string_view::npos) {
    throw InputError("{}: is not plain text. Save a workbook or UTF-16 text as CSV in UTF-8.", file_);
  }
  const text::Lines lines(file_, bytes);
  std::optional<Header> found = find_header(lines, headings, needs.key);
  if (!found) refuse_headless(lines, headings, needs);
  header_ = std::move(*found);
  find_columns(headings);

  for (int line = 0; line + 1 < header().line; ++line) {
    if (line + 1 != header_.units.line) comments_.push_back({line + 1, std::string(lines[line])});
  }
  for (std::size_t line = header_.last_line(); line < lines.size();) {
    Row row = next_row(lines, line, needs.key);
    const std::size_t first = std::exchange(line, row.last_line);
    if (rows_.size() + comments_.size() + unused_rows_.size() > max_rows + max_title_lines)
      fail(row, fmt::format("is past the {} rows that a table may have.", max_rows));
    add_row(lines[first], std::move(row), needs.takes_any_name);
  }
  if (rows_.empty()) fail(header(), "names the columns, but no rows follow it.");
  std::erase_if(unused_columns_, [&](std::size_t index) {
    const auto is_filled = [&](const Row& row) { return !row[index].empty(); };
    return header()[index] == "#" || (header()[index].empty() && std::ranges::none_of(rows_, is_filled));
  });
  find_decimal_mark();
}

std::optional<Meaning> NamedTable::meaning_at(std::size_t index, const Headings& headings) const {
  const std::string_view name = header()[index], unit = header_.units[index];
  const std::optional<Meaning> named = meaning_of_name(name, headings);
  if (!named || named->heading->units == nullptr) return named;
  const Units& units = *named->heading->units;
  const std::optional<Meaning> own = meaning_of(name, headings);
  if (own && own->unit != nullptr && !unit.empty()) {
    const UnitFactor* other = find_unit(*own->heading->units, unit);
    if (other != nullptr && other->factor == own->unit->factor) return own;
    fail(header(), fmt::format("has the column '{}', but line {} gives it the unit '{}'. Correct one.",
                               excerpt(name), header_.units.line, excerpt(unit)));
  }
  const std::string label = unit.empty() || !own ? std::string(name) : fmt::format("{} ({})", name, unit);
  if (const auto meaning = meaning_of(label, headings)) return meaning;
  std::string known;
  for (const UnitFactor& one : units) known += fmt::format("{}{}", known.empty() ? "" : ", ", one.name);
  fail(header(), fmt::format("has the column '{}', whose unit is unknown. Use one of: {}.{}", excerpt(label),
                             known, encoding_advice(label)));
}

void NamedTable::find_columns(const Headings& headings) {
  for (std::size_t index = 0; index < header().cells.size(); ++index) {
    const std::optional<Meaning> meaning = meaning_at(index, headings);
    if (meaning && key_to_column_.emplace(meaning->heading->key, Column{index, *meaning}).second) continue;
    unused_columns_.push_back(index);
    if (!meaning || meaning->heading->units == nullptr) continue;
    const std::string_view key = meaning->heading->key, first = label(key);
    if (meaning->rival != nullptr) key_to_column_.at(key) = {index, *meaning};
    fail(header(), fmt::format("has both '{}' and '{}' for {}. Remove or rename one.{}", excerpt(first),
                               excerpt(header()[index]), key, rival_advice(key)));
  }
}

// Two stray quotes, such as ditto marks, make one cell of all that lies between them.
Row NamedTable::next_row(const text::Lines& lines, std::size_t line, std::string_view required) const {
  const char separator = header_.separator;
  Row alone = line_as_row(lines, line, separator);
  if (is_comment(lines[line], alone)) return alone;
  Row row = row_at(lines, line, separator);
  const auto is_row = [&](const Row& part) { return text::leading_number(text(part, required)).has_value(); };
  int whole_rows = 0;
  for (std::size_t k = line; k < row.last_line; ++k)
    whole_rows += is_row(line_as_row(lines, k, separator)) ? 1 : 0;
  if (whole_rows > 1) {
    if (std::ranges::count(alone.cells, "\"") == 0) {
      fail(row, fmt::format(
                    "opens a quote that line {} closes, but the lines look like rows. Remove the quotes, or "
                    "the line breaks in the cell.",
                    row.last_line));
    }
    row = std::move(alone);
  }
  const auto starts_at_ditto = [&](const std::string& cell) {
    return cell.starts_with(separator) && cell.ends_with(separator);
  };
  if (std::ranges::any_of(row.cells, starts_at_ditto))
    fail(row, "has lone quotes, which may be ditto marks or enclose one cell. Write the values out.");
  return row;
}

bool NamedTable::is_comment(std::string_view line, const Row& row) const {
  if (!text::is_comment(line) ||
      (header_.separator == ';' && trimmed(line).starts_with(';') && row.count_numbers() > 0))
    return false;
  // "#2, 4.0, 150" is a numbered row, unless the first column is one of values.
  const auto is_first_value = [](const auto& entry) {
    return entry.second.index == 0 && entry.second.meaning.heading->units != nullptr;
  };
  return !(line.size() > 1 && line[1] >= '0' && line[1] <= '9' &&
           std::ranges::none_of(key_to_column_, is_first_value));
}

// In a column of remarks after the numbers, "total" or "mean" tells of a layer.
bool NamedTable::is_summary(const Row& row) const {
  bool after_number = false;
  for (std::size_t i = 0; i < row.cells.size(); ++i) {
    after_number = after_number || text::to_number(row[i]).has_value();
    if (names_summary(row[i]) != Summary::yes) continue;
    const auto is_here = [&](const auto& entry) { return entry.second.index == i; };
    const auto fills_it = [&](const Row& other) { return !other[i].empty(); };
    const bool is_remark = after_number && std::ranges::none_of(key_to_column_, is_here) &&
                           (rows_.empty() || std::ranges::any_of(rows_, fills_it));
    if (!is_remark) return true;
  }
  return false;
}

void NamedTable::add_row(std::string_view line, Row row, bool takes_any_name) {
  const auto filled =
      std::ranges::count_if(row.cells, [](const std::string& cell) { return !squeezed(cell).empty(); });
  if (filled == 0) return;
  if (row.cells == header().cells || (!rows_.empty() && squeezed(line) == squeezed(header().joined())))
    fail(row, "repeats the header, as a second borehole would. Keep one table in a file.");
  if (is_comment(line, row)) return comments_.push_back({row.line, std::string(line)});
  if (filled == 1 && row.count_numbers() == 0) {
    const text::Cells parts = text::split_row(line);
    const std::size_t numbers =
        std::ranges::count_if(parts, [](auto part) { return text::to_number(part).has_value(); });
    if (numbers > 1 && 2 * numbers > parts.size())
      fail(row, fmt::format("'{}' is not parted as the header is. Part all rows alike.", excerpt(line)));
  }
  if (!takes_any_name &&
      ((filled == 1 && row.count_numbers() == 0) || is_summary(row) || is_water_level(row)))
    return unused_rows_.push_back({row.line, row.joined()});
  const std::size_t width = header().cells.size();
  const bool by_blanks = header_.separator == ' ' && line.find_first_of(",;\t") == std::string_view::npos;
  if (row.cells.size() > width || (by_blanks && row.cells.size() < width)) {
    fail(row, fmt::format("has {} cells, but the header has {}. Give each column one name and one value, and "
                          "part them alike.",
                          row.cells.size(), width));
  }
  if (rows_.size() == max_rows)
    fail(row, fmt::format("is past the {} rows that a table may have.", max_rows));
  for (std::size_t i = 0; i < row.cells.size() && !rows_.empty(); ++i) {
    if (is_ditto(row[i])) row.cells[i] = rows_.back()[i];
  }
  rows_.push_back(std::move(row));
}

// A number such as "2,5" shows what the comma is in "1,850". So do semicolons, unless points contradict them.
void NamedTable::find_decimal_mark() {
  const auto is_decimal = [&](char mark) {
    for (const auto& [key, column] : key_to_column_) {
      for (std::size_t k = 0; k < rows_.size() && column.meaning.heading->units != nullptr; ++k) {
        const std::string digits = split_unit(text(rows_[k], key), *column.meaning.heading->units).first;
        if (digits.find(mark) != std::string::npos && text::to_number(digits) &&
            !text::may_have_thousands(digits, mark))
          return true;
      }
    }
    return false;
  };
  const bool comma = is_decimal(','), point = is_decimal('.');
  if (comma && !point) doubtful_marks_ = ".";
  if (!comma && !point && header_.separator == ';') doubtful_marks_ = "";
}

std::string_view NamedTable::text(const Row& row, std::string_view key) const {
  const std::string_view cell = has(key) ? row[key_to_column_.at(key).index] : std::string_view();
  const bool blank = cell.find_first_not_of('-') == std::string::npos ||
                     is_one_of(text::lower(cell), {"–", "—", "－", "n/a", "na"});
  return blank ? std::string_view() : cell;
}

std::optional<double> NamedTable::number(const Row& row, std::string_view key) const {
  const std::string_view cell = text(row, key);
  if (cell.empty()) return {};
  const Meaning& meaning = key_to_column_.at(key).meaning;
  auto [digits, unit] = split_unit(cell, *meaning.heading->units);
  if (unit == nullptr) unit = meaning.unit;
  const std::optional<double> value = text::to_number(digits);
  const bool doubtful = !doubtful_marks_.empty() && text::may_have_thousands(digits, doubtful_marks_[0]);
  if (!value || !std::isfinite(*value) || doubtful) {
    fail(row, fmt::format("has '{}' for {}. Write a plain number, with no mark for thousands.{}{}",
                          excerpt(cell), key, rival_advice(key), encoding_advice(cell)));
  }
  return (unit != nullptr ? unit->factor : 1) * *value;
}

std::string NamedTable::rival_advice(std::string_view key) const {
  const Heading* rival = has(key) ? key_to_column_.at(key).meaning.rival : nullptr;
  if (rival == nullptr) return {};
  return fmt::format(" If '{0}' is the {1}, call the column {1}.", excerpt(label(key)), rival->key);
}

void NamedTable::refuse_header(const Needs& needs) const {
  refuse_labels(file_, header(), needs.other, needs.example);
}

void NamedTable::fail(const Row& row, std::string_view complaint) const {
  throw InputError("{}:{}: the row {}", file_, row.line, complaint);
}

}  // namespace kaname::logs
