#pragma once

#include <string>
#include <vector>

#include "io/report/axes.hpp"
#include "io/report/raster.hpp"

namespace kaname::report {

/// Bands of colour between rising levels. A value beyond the ends takes the nearest band.
struct Shades {
  Axis axis;  ///< Of the colour bar, from the first level to the last.
  std::vector<double> levels;
  std::vector<Colour> colours;     ///< One fewer than the levels.
  std::vector<std::string> names;  ///< Of the bands, if they stand in place of the axis.

  int band(double value) const;
};

/// Light to dark, in even steps or even ratios, over the values from `least` to `most`.
Shades linear_shades(const std::string& label, double least, double most);
Shades log_shades(const std::string& label, double least, double most);

/// JMA instrumental intensity in steps of 0.05, between borders of its classes.
Shades intensity_shades(double least, double most);

/// The name of an instrumental intensity's class, such as "5 upper".
std::string intensity_class(double intensity);

/// A horizontal colour bar whose top is at `y`, and which with its labels is `colour_bar_height` high.
std::string colour_bar_svg(const Shades& shades, double left, double right, double y);
inline constexpr double colour_bar_height = 50;

}  // namespace kaname::report
