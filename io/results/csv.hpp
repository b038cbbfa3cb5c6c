#pragma once

#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace kaname::results {

/// A cell that stays text: quoted, and after a `'` if a spreadsheet would take it for a formula.
std::string csv_text(std::string_view text);

/// A comma before each number, to 12 digits. One that is not finite leaves its cell empty.
std::string csv_numbers(std::span<const double> values);

/// Numbers by the names of their columns.
using Figures = std::vector<std::pair<std::string, double>>;

/// A row of a table, or an entry of the summary.
struct Entry {
  std::vector<std::pair<std::string, std::string>> texts;
  Figures figures;
  decltype(texts) last_texts;  ///< These follow the figures.
};

/// With a header from the first entry; there must be one.
std::string csv_table(std::span<const Entry> entries);

}  // namespace kaname::results
