#include "io/records/cells.hpp"

#include <algorithm>

#include "io/records/limits.hpp"

namespace kaname::records {
namespace {

Cells split_at_blanks(std::string_view line) {
  Cells row;
  for (const std::string_view cell : split_at(line, ' ')) {
    if (!row.empty() && (cell.starts_with('(') || cell.starts_with('['))) {
      row.back() = std::string_view(row.back().data(), cell.data() + cell.size());
    } else if (!cell.empty()) {
      row.push_back(cell);
    }
  }
  return row;
}

Cells split_row(std::string_view line) {
  for (const char separator : {';', '\t'}) {
    if (Cells row = split_at(line, separator); row.size() > 1) return row;
  }
  Cells by_blanks = split_at_blanks(line), by_commas = split_at(line, ',');
  // In "0,01 0,25" the commas are decimal marks.
  const bool numbers = by_blanks.size() > 1 && std::all_of(by_blanks.begin(), by_blanks.end(), to_number);
  return numbers || by_commas.size() == 1 ? by_blanks : by_commas;
}

}  // namespace

Cells split_at(std::string_view line, char separator) {
  Cells row;
  bool quoted = false;
  for (std::size_t first = 0, i = 0; i <= line.size(); ++i) {
    if (i < line.size() && line[i] == '"') quoted = !quoted;
    if (i < line.size() && (quoted || line[i] != separator)) continue;
    std::string_view cell = trimmed(line.substr(first, i - first));
    if (cell.size() > 1 && cell.front() == '"' && cell.back() == '"') cell = cell.substr(1, cell.size() - 2);
    row.push_back(trimmed(cell));
    first = i + 1;
  }
  return row;
}

bool is_comment(std::string_view line) {
  line = trimmed(line);
  if (line.starts_with(';')) return line.find(';', line.find_first_not_of(';')) == std::string_view::npos;
  // A spreadsheet's error value is a broken cell, not a comment.
  for (const std::string_view error : {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?"}) {
    if (line.starts_with(error)) return false;
  }
  return line.starts_with('#') || line.starts_with('%') || line.starts_with('!') || line.starts_with("//");
}

std::string_view without_comment_mark(std::string_view line) {
  return is_comment(line) ? trimmed(line.substr(std::min(line.size(), line.find_first_not_of(" \t#%!/;"))))
                          : line;
}

Cells cells(const Text& text, std::size_t line) {
  Cells row = split_row(without_comment_mark(text[line]));
  while (!row.empty() && row.back().empty()) row.pop_back();
  if (row.size() > max_channels) text.fail(line, "a line may have at most {} values.", max_channels);
  return row;
}

void check_width(const Text& text, std::size_t line, const Cells& row, std::size_t width) {
  if (row.size() == width) return;
  text.fail(line, "'{}' has {} values, but the table has {} columns. Complete or remove the line.",
            excerpt(text[line]), row.size(), width);
}

}  // namespace kaname::records
