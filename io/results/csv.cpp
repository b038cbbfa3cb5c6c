#include "io/results/csv.hpp"

#include <fmt/format.h>

#include <cmath>

namespace kaname::results {

std::string csv_text(std::string_view text) {
  const std::size_t first = text.find_first_not_of(" \t\r\n");
  const bool like_formula = first != std::string_view::npos && text.find_first_of("=+-@", first) == first;
  std::string cell = like_formula ? "\"'" : "\"";
  for (const char c : text) cell.append(c == '"' ? 2 : 1, c);
  return cell + '"';
}

std::string csv_numbers(std::span<const double> values) {
  std::string cells;
  for (const double value : values) cells += std::isfinite(value) ? fmt::format(",{:.12g}", value) : ",";
  return cells;
}

std::string csv_table(std::span<const Entry> entries) {
  std::string header;
  for (const auto& [column, text] : entries.front().texts) header += ',' + column;
  for (const auto& [column, value] : entries.front().figures) header += ',' + column;
  for (const auto& [column, text] : entries.front().last_texts) header += ',' + column;
  std::string table = header.substr(1) + '\n';
  for (const Entry& entry : entries) {
    std::string row;
    for (const auto& [column, text] : entry.texts) row += ',' + csv_text(text);
    for (const auto& [column, value] : entry.figures) row += csv_numbers({&value, 1});
    for (const auto& [column, text] : entry.last_texts) row += ',' + csv_text(text);
    table += row.substr(1) + '\n';
  }
  return table;
}

}  // namespace kaname::results
