#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace kaname::report {

/// Plain text, made safe for the content or a quoted attribute of HTML and XML.
std::string escaped(std::string_view text);

/// To three significant digits, or to the unit from 100 on; a dash if it is not finite.
std::string number_text(double value);

/// With a comma between thousands.
std::string count_text(double count);

/// A table whose texts are all plain. Its first column names the rows.
struct Table {
  std::vector<std::string> headings;  ///< Each a name, or a name, a line end and a unit. May be empty.
  std::vector<std::vector<std::string>> rows;
  std::vector<double> bars;  ///< None, or for each row the length of a bar after it, from 0 to 1.
};

std::string table_html(const Table& table);

/// Shows the first rows, and folds the next away.
std::string long_table_html(const Table& table);
inline constexpr std::size_t max_table_rows = 5000;

/// Places in `values`, the greatest first, and those with no value last.
std::vector<std::size_t> ranking(const std::vector<double>& values);

/// `text` and `caption` are plain; `html` is taken as it is.
std::string heading_html(std::string_view text);
std::string note_html(std::string_view text);
std::string figure_html(std::string_view html, std::string_view caption);

/// Lays figures side by side where the page is wide enough: two of them if `large`, else three.
std::string grid_html(std::string_view html, bool large = false);

}  // namespace kaname::report
