#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace kaname::report {

struct Axis {
  std::string label;
  bool log = false;
  std::vector<double> ticks;  ///< Round numbers if empty.
  std::optional<double> min;  ///< Each end is fitted to the data if absent.
  std::optional<double> max;
};

/// An axis laid between two coordinates of a drawing.
class Scale {
 public:
  /// `least` and `most` bound the data; with no data, `least` is the greater.
  Scale(const Axis& axis, double least, double most, double from, double to);

  double operator()(double value) const;
  const Axis& axis() const { return axis_; }  ///< With its ends and ticks filled in.
  double from() const { return from_; }
  double to() const { return to_; }

 private:
  Axis axis_;
  double from_;
  double to_;
};

/// Every drawing is this wide, and its text is sized to be read at that many pixels.
inline constexpr double drawing_width = 400;

/// A whole SVG drawing, with `title` at its top left.
std::string drawing_svg(std::string_view title, double height, std::string_view content,
                        double width = drawing_width);

/// The ticks and labels below and beside a frame, with lines across it if `grid`.
std::string axes_svg(const Scale& x, const Scale& y, bool grid);
/// Those of a horizontal axis alone, below the height `at`.
std::string horizontal_axis_svg(const Scale& x, double at);

}  // namespace kaname::report
