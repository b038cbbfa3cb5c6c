#include "io/report/plot.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "io/report/markup.hpp"

namespace kaname::report {
namespace {

constexpr double frame_left = 58;
constexpr double frame_right = drawing_width - 20;
constexpr double frame_height = 170;
constexpr double legend_row = 17;

/// Okabe and Ito's colours, which stay apart for colour-blind readers.
constexpr std::array line_colours{"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"};

/// A line with its colour chosen, and only the points that the axes can show.
struct Drawable : Line {
  std::vector<std::size_t> gaps_before;  ///< How many points were left out before each.
};

Drawable drawable(const Plot& plot, int place) {
  Drawable line{plot.lines[place]};
  line.colour = line.colour.value_or(place);
  const auto shows = [](const Axis& axis, double v) {
    return std::abs(v) < 1e100 && (!axis.log || v > 1e-100);
  };
  std::size_t kept = 0;
  for (std::size_t k = 0; k < std::min(line.x.size(), line.y.size()); ++k) {
    if (!shows(plot.x, line.x[k]) || !shows(plot.y, line.y[k])) continue;
    line.gaps_before.push_back(k - kept);
    line.x[kept] = line.x[k];
    line.y[kept++] = line.y[k];
  }
  line.x.resize(kept);
  line.y.resize(kept);
  return line;
}

Scale fitted(const Axis& axis, const std::vector<Drawable>& lines, std::vector<double> Line::*values,
             double from, double to) {
  double least = std::numeric_limits<double>::infinity();
  double most = -least;
  for (const Line& line : lines) {
    for (const double value : line.*values) {
      least = std::min(least, value);
      most = std::max(most, value);
    }
  }
  return {axis, least, most, from, to};
}

const char* colour_of(const Line& line) { return line_colour(*line.colour); }

/// Steps are whole tenths of a pixel, which keeps the path's text short.
std::string line_svg(const Drawable& line, const Scale& x, const Scale& y, int max_points) {
  std::string path;
  std::string markers;
  std::array<long, 2> last{};
  std::size_t gaps = 0;
  for (const std::size_t k : thinned(line.y, max_points)) {
    const std::array at{std::lround(10 * x(line.x[k])), std::lround(10 * y(line.y[k]))};
    if (std::exchange(gaps, line.gaps_before[k]) != line.gaps_before[k] || path.empty()) path += 'm';
    path += fmt::format("{: }{: }", at[0] - last[0], at[1] - last[1]);
    if (line.markers) markers += fmt::format(R"(<circle cx="{}" cy="{}" r="28"/>)", at[0], at[1]);
    last = at;
  }
  if (path.empty()) return "";
  return fmt::format(R"(<g fill="{0}"><path d="{1}" fill="none" stroke="{0}"{2}/>{3}</g>)", colour_of(line),
                     path, line.dashed ? R"( stroke-dasharray="45 30")" : "", markers);
}

/// Fills rows below the title, and leaves `y` at the last of them.
std::string legend_svg(const std::vector<Drawable>& lines, double& y) {
  std::string svg;
  double x = drawing_width;
  for (const Line& line : lines) {
    if (line.name.empty()) continue;
    const double width = 34 + 6.8 * line.name.size();
    if (x + width > drawing_width) {
      x = frame_left;
      y += legend_row;
    }
    svg += fmt::format(
        R"(<path d="M{:.0f} {:.0f}h16" stroke="{}" stroke-width="2"{}/><text x="{:.0f}" y="{:.0f}">{}</text>)",
        x, y - 4, colour_of(line), line.dashed ? R"( stroke-dasharray="4 2")" : "", x + 21, y,
        escaped(line.name));
    x += width;
  }
  return svg;
}

}  // namespace

std::vector<std::size_t> thinned(std::span<const double> values, std::size_t limit) {
  std::vector<std::size_t> kept;
  if (values.size() <= limit) {
    kept.resize(values.size());
    std::iota(kept.begin(), kept.end(), 0);
    return kept;
  }
  const std::size_t stretches = std::max<std::size_t>(limit / 2, 2) - 1;
  const auto start = [&](std::size_t k) { return values.begin() + k * values.size() / stretches; };
  kept = {0, values.size() - 1};
  for (std::size_t k = 0; k < stretches; ++k) {
    const auto [least, most] = std::minmax_element(start(k), start(k + 1));
    kept.push_back(least - values.begin());
    kept.push_back(most - values.begin());
  }
  std::ranges::sort(kept);
  kept.erase(std::unique(kept.begin(), kept.end()), kept.end());
  return kept;
}

const char* line_colour(int place) {
  return place < 0 ? "#66727f" : line_colours[place % line_colours.size()];
}

std::string plot_svg(const Plot& plot) {
  std::vector<Drawable> lines(plot.lines.size());
  for (int k = 0; k < std::ssize(lines); ++k) lines[k] = drawable(plot, k);
  double top = 15;
  std::string svg = legend_svg(lines, top);
  top = std::max(top, 15 + legend_row) + 10;
  const Scale x = fitted(plot.x, lines, &Line::x, frame_left, frame_right);
  const Scale y = fitted(plot.y, lines, &Line::y, top + frame_height, top);
  if (plot.shaded_below && *plot.shaded_below > *x.axis().min) {
    svg += fmt::format(R"(<path d="M{} {}H{:.1f}V{}H{}" fill="#f0f2f5"/>)", x.from(), y.from(),
                       std::min(x(*plot.shaded_below), x.to()), y.to(), x.from());
  }
  svg +=
      axes_svg(x, y, true) + R"svg(<g transform="scale(.1)" stroke-width="13" stroke-linejoin="round">)svg";
  // The first line matters most, so it is drawn last.
  for (auto line = lines.rbegin(); line != lines.rend(); ++line)
    svg += line_svg(*line, x, y, plot.max_points);
  return drawing_svg(plot.title, top + frame_height + 40, svg + "</g>");
}

}  // namespace kaname::report
