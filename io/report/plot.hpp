#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "io/report/axes.hpp"

namespace kaname::report {

/// Points that are not finite, or not positive on a logarithmic axis, are left out, as a gap.
struct Line {
  std::string name;  ///< In the legend, unless it is empty.
  std::vector<double> x;
  std::vector<double> y;
  bool markers = false;
  bool dashed = false;
  std::optional<int> colour;  ///< A place in the palette; by default the line's own place in the plot.
};

/// The palette's place for what others are compared with.
inline constexpr int grey = -1;

/// That of a place in the palette.
const char* line_colour(int place);

struct Plot {
  std::string title;
  Axis x;
  Axis y;
  std::vector<Line> lines;
  std::optional<double> shaded_below;  ///< Greys the plot to the left of this x.
  int max_points = 1600;               ///< Of a line; a longer one is thinned.
};

/// A whole SVG drawing, for a file or a page. All texts are plain.
std::string plot_svg(const Plot& plot);

/// At most `limit` rising indices of `values`: both ends, and the least and the greatest of each stretch.
std::vector<std::size_t> thinned(std::span<const double> values, std::size_t limit);

}  // namespace kaname::report
