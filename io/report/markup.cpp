#include "io/report/markup.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace kaname::report {

std::string escaped(std::string_view text) {
  std::string safe;
  safe.reserve(text.size());
  for (const char c : text) {
    if (std::string_view("&<>\"'").find(c) != std::string_view::npos) {
      safe += fmt::format("&#{};", int{c});
    } else if (static_cast<unsigned char>(c) < ' ' && c != '\n' && c != '\t') {
      safe += "\uFFFD";  // XML has no way to write a control character.
    } else {
      safe += c;
    }
  }
  return safe;
}

std::string number_text(double value) {
  if (!std::isfinite(value)) return "–";
  if (value == 0) return "0";
  const double size = std::abs(value);
  if (size < 1e-4 || size >= 1e9) return fmt::format("{:.2e}", value);
  if (size >= 999.5) return (value < 0 ? "-" : "") + count_text(size);
  return fmt::format("{:.{}f}", value,
                     std::max(0, 2 - static_cast<int>(std::floor(std::log10(size * 1.0005)))));
}

std::string count_text(double count) {
  if (!std::isfinite(count)) return "–";
  const std::string digits = fmt::format("{:.0f}", count);
  std::string text;
  for (std::size_t k = 0; k < digits.size(); ++k) {
    if (k > 0 && (digits.size() - k) % 3 == 0) text += ',';
    text += digits[k];
  }
  return text;
}

std::string table_html(const Table& table) {
  std::string html = "<div class=\"table\"><table>";
  if (!table.headings.empty()) {
    html += "<thead><tr>";
    for (const std::string_view heading : table.headings) {
      const std::size_t end = std::min(heading.find('\n'), heading.size());
      html += fmt::format("<th>{}<small>{}</small>", escaped(heading.substr(0, end)),
                          escaped(heading.substr(end)));
    }
    html += table.bars.empty() ? "</thead>" : R"(<th class="bar"></thead>)";
  }
  for (std::size_t row = 0; row < table.rows.size(); ++row) {
    html += "\n<tr>";
    for (const std::string& cell : table.rows[row]) html += "<td>" + escaped(cell);
    if (row >= table.bars.size() || !(table.bars[row] >= 0)) continue;
    html +=
        fmt::format(R"(<td class="bar"><i style="width:{:.0f}%"></i>)", 100 * std::min(table.bars[row], 1.0));
  }
  return html + "</table></div>\n";
}

std::string long_table_html(const Table& table) {
  constexpr std::size_t open_rows = 20;
  Table open{table.headings}, folded = open;
  for (std::size_t k = 0; k < std::min(table.rows.size(), max_table_rows); ++k) {
    Table& part = k < open_rows ? open : folded;
    part.rows.push_back(table.rows[k]);
    if (!table.bars.empty()) part.bars.push_back(table.bars[k]);
  }
  if (folded.rows.empty()) return table_html(open);
  return fmt::format("{}<details><summary>The next {}</summary>{}</details>\n", table_html(open),
                     count_text(folded.rows.size()), table_html(folded));
}

std::vector<std::size_t> ranking(const std::vector<double>& values) {
  std::vector<std::size_t> order(values.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t k) { return std::fmax(values[k], -1); });
  return order;
}

std::string heading_html(std::string_view text) { return fmt::format("<h3>{}</h3>\n", escaped(text)); }

std::string note_html(std::string_view text) {
  return fmt::format("<p class=\"note\">{}</p>\n", escaped(text));
}

std::string figure_html(std::string_view html, std::string_view caption) {
  if (caption.empty()) return fmt::format("<figure>{}</figure>\n", html);
  return fmt::format("<figure>{}<figcaption>{}</figcaption></figure>\n", html, escaped(caption));
}

std::string grid_html(std::string_view html, bool large) {
  return fmt::format("<div class=\"grid{}\">\n{}</div>\n", large ? " large" : "", html);
}

}  // namespace kaname::report
