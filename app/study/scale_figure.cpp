#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "app/study/scale_quantities.hpp"
#include "io/report/markup.hpp"
#include "io/report/plot.hpp"

namespace kaname::study {
namespace {

constexpr int columns = 3, top = 24, panel_height = 260, bar_pitch = 18, group_gap = 10;
constexpr double panel_width = report::drawing_width;

report::Plot plot_of(const ScaleResults& results, const Shown& quantity) {
  report::Plot plot{.title = quantity.heading, .x = {.label = "ranks", .log = true}, .y = {.min = 0.0}};
  if (quantity.is_timing && any_oversubscribed(results)) plot.title += " (without oversubscribed runs)";
  for (const ScaleRow& row : results.rows) {
    if (plot.lines.empty() || plot.lines.back().name != row.run.preset)
      plot.lines.push_back({.name = row.run.preset, .markers = true});
    if (plot.lines.size() == 1) plot.x.ticks.push_back(row.run.ranks);
    if (quantity.is_timing && row.record.oversubscribed()) continue;
    plot.lines.back().x.push_back(row.run.ranks);
    plot.lines.back().y.push_back(quantity.value(row));
  }
  return plot;
}

/// A bar for each run's time, in groups of one number of ranks. Gives its height too.
std::pair<std::string, double> bars_of(const ScaleResults& results) {
  std::vector<std::pair<const ScaleRow*, int>> bars;  // With the preset's number.
  int preset = 0;
  double longest = 0;
  for (const ScaleRow& row : results.rows) {
    preset += &row != results.rows.data() && (&row - 1)->run.preset != row.run.preset ? 1 : 0;
    if (row.record.oversubscribed()) continue;
    bars.emplace_back(&row, preset);
    longest = std::max(longest, row.record.seconds);
  }
  if (bars.empty()) return {};
  std::ranges::stable_sort(bars, {}, [](const auto& bar) { return bar.first->run.ranks; });
  const report::Scale x({.label = "seconds a step", .min = 0.0}, 0, longest, 160,
                        columns * panel_width - 200);
  std::string svg;
  double y = top;
  for (int ranks = 0; const auto& [row, colour] : bars) {
    if (std::exchange(ranks, row->run.ranks) != row->run.ranks) {
      y += group_gap;
      svg += fmt::format(R"(<text x="8" y="{}">{} rank{}</text>)", y + 12, report::count_text(ranks),
                         ranks > 1 ? "s" : "");
    }
    const double end = x(row->record.seconds);
    svg += fmt::format(
        R"(<text x="{0}" y="{1}" text-anchor="end">{2}</text><rect x="{3}" y="{4}" width="{5:.1f}" height="14" fill="{6}"/>)"
        R"(<text x="{7:.1f}" y="{1}">{8:.3g} s, efficiency {9:.1f} %</text>)",
        x.from() - 6, y + 12, row->run.preset, x.from(), y, end - x.from(), report::line_colour(colour),
        end + 6, row->record.seconds, 100 * row->efficiency.value_or(NAN));
    y += bar_pitch;
  }
  return {svg + report::horizontal_axis_svg(x, y + 4), y + 30};
}

}  // namespace

std::string scale_svg(const ScaleResults& results) {
  auto [content, height] = bars_of(results);
  for (int k = 0; k < shown_quantities.size(); ++k) {
    const int row = k / columns;
    content += fmt::format(R"(<svg x="{}" y="{}" width="{}" height="{}">{}</svg>)", k % columns * panel_width,
                           height + top + row * panel_height, panel_width, panel_height,
                           report::plot_svg(plot_of(results, shown_quantities[k])));
  }
  return report::drawing_svg(study_title(results), height + top + 2 * panel_height, content,
                             columns * panel_width) +
         '\n';
}

}  // namespace kaname::study
