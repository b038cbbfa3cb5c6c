#include "io/grids/grid_text.hpp"

#include <algorithm>
#include <cmath>

#include "io/grids/units.hpp"
#include "io/text/lines.hpp"
#include "io/text/number.hpp"

namespace kaname::grids {

bool is_gap_word(std::string_view cell) {
  // A spreadsheet's error values start with #, and C on Windows prints NaN as 1.#QNAN or -nan(ind).
  return cell.find_first_not_of("-*?.") == std::string_view::npos || cell.starts_with('#') ||
         text::is_missing(cell) || cell.find(".#") != std::string_view::npos ||
         text::is_one_of(text::lower(cell),
                         {"n.a.", "<na>", "nd", "none", "nodata", "no data", "no_data", "void", "e"});
}

void drop_empty_end(text::Cells& row, std::size_t least) {
  while (row.size() > least && row.back().empty()) row.pop_back();
}

GridText::GridText(std::string name, std::string_view bytes)
    : name_(std::move(name)), rest_(without_byte_order_mark(bytes)) {
  rest_ = rest_.substr(0, rest_.find_last_not_of('\x1A') + 1);
}

bool GridText::next() {
  while (!rest_.empty()) {
    line_ = text::take_line(rest_);
    ++line_number_;
    if (!text::is_empty_row(line_)) return true;
  }
  return false;
}

bool GridText::next_data() {
  while (next()) {
    if (!text::is_comment(line_)) return true;
    pass_title(line_number_, line_);
  }
  return false;
}

void GridText::note_marks(std::string_view cell, bool could_be_thousands) {
  for (Mark* const mark : {&comma_, &point_}) {
    if (mark->is_decimal || cell.find(mark->sign) == std::string_view::npos) continue;
    mark->is_decimal = !could_be_thousands || !text::may_have_thousands(cell, mark->sign);
    if (mark->first_line > 0) continue;
    mark->first_cell = cell;
    mark->first_line = line_number_;
  }
}

double GridText::coordinate(std::string_view cell) {
  constexpr double farthest = 1e12;
  const std::optional<double> value = text::to_number(cell);
  if (!value || !(std::abs(*value) < farthest))
    fail(fmt::format("'{}' stands where a coordinate should. Put a plain number there, or remove the line.",
                     text::excerpt(cell)));
  note_marks(cell, true);
  return *value;
}

float GridText::height(std::string_view cell) {
  const std::optional<double> value = text::to_number(cell);
  if (!value) {
    if (is_gap_word(cell)) return NAN;
    fail(fmt::format("'{}' stands where a height should. Put a plain number there, or NA for a gap.",
                     text::excerpt(cell)));
  }
  note_marks(cell, std::abs(*value) < 30);  // No ground is 30,000 feet high.
  return std::abs(*value) < 1e30 ? static_cast<float>(*value) : NAN;
}

void GridText::check_marks() const {
  const Mark& mark = comma_.is_decimal ? point_ : comma_;
  if (!mark.is_doubtful()) return;
  fail(mark.first_line, fmt::format("the '{}' in '{}' may part decimals or thousands. Save the numbers with "
                                    "a decimal point and no other mark.",
                                    mark.sign, mark.first_cell));
}

void GridText::pass_title(std::int64_t number, std::string_view title) {
  if (unit_in_title_.empty() && names_another_unit(title))
    unit_in_title_ = fmt::format("{}: line {}: '{}'", name_, number, text::excerpt(title));
  note_gap_values(number, title);
}

void GridText::note_gap_values(std::int64_t number, std::string_view title) {
  std::string letters = text::lower(title);
  std::erase_if(letters, [](char c) { return c < 'a' || c > 'z'; });
  constexpr std::array topics{"nodata", "missing", "null", "void", "fillvalue"};
  if (std::ranges::none_of(topics, [&](const char* topic) { return text::mentions(letters, topic); })) return;
  std::vector<float> values;
  for (const std::string_view word : text::words(title, " \t,;:=\"#()")) {
    const std::optional<double> value = text::to_number(word);
    if (value && std::abs(*value) < 1e30) values.push_back(static_cast<float>(*value));
  }
  const bool declares =
      values.size() == 1 &&
      text::is_one_of(letters, {"nodata", "nodatavalue", "missingvalue", "nullvalue", "fillvalue"});
  for (const float value : values) {
    // Lower values are gaps in any case.
    if (value > -9999 && !value_to_title_[value].declares_it)
      value_to_title_[value] = {number, title, declares};
  }
}

void GridText::apply_titles(TextGrid& grid) {
  grid.unit_in_title = unit_in_title_;
  for (float& value : grid.values) {
    const auto found = std::isnan(value) ? value_to_title_.end() : value_to_title_.find(value);
    if (found == value_to_title_.end()) continue;
    const GapTitle& title = found->second;
    if (title.declares_it) {
      value = NAN;
      continue;
    }
    grid.warnings.push_back(
        fmt::format("{0}: line {1}: '{2}' speaks of gaps, but cells of {3:g} are used as heights. If they "
                    "are gaps, add the line `# nodata = {3:g}`.",
                    name_, title.number, text::excerpt(title.line), value));
    value_to_title_.erase(found);
  }
}

void GridText::fail(std::int64_t number, std::string_view problem) const {
  throw InputError("{}: line {}: {}", name_, number, problem);
}

}  // namespace kaname::grids
