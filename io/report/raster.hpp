#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "core/point.hpp"

namespace kaname::report {

using Colour = std::array<std::uint8_t, 3>;

/// Goes from `a` to `b` as `share` goes from 0 to 1.
Colour mixed(const Colour& a, const Colour& b, double share);
std::string colour_text(const Colour& colour);

struct Image {
  int width = 0;
  int height = 0;
  std::vector<Colour> palette;       ///< At most 256.
  std::vector<std::uint8_t> pixels;  ///< Places in the palette, by rows from the top.
};

/// The image as a PNG file, and that inside a `data:` address.
std::string png_bytes(const Image& image);
std::string png_address(const Image& image);

/// A flat triangle of the model, with a value at each corner.
struct Facet {
  std::array<Point, 3> corners;
  std::array<float, 3> values{};
  std::int32_t material = 0;
  bool in_region = false;
  float pore_ratio = 0;  ///< Its element's peak.

  /// Of unit length, to the side from which the corners turn anticlockwise.
  Point normal() const;
};

/// A parallel projection. `right` and `up` are perpendicular, and of unit length.
struct View {
  Point right;
  Point up;
  std::array<double, 2> min;  ///< Of the window, along `right` and `up`.
  std::array<double, 2> max;
  int width = 0;  ///< In pixels.
  int height = 0;
};

/// What each pixel of a view sees.
class Sight {
 public:
  struct Pixel {
    const Facet* facet = nullptr;
    float nearness = 0;  ///< In metres towards the viewer, from the origin.
    float value = 0;
  };

  explicit Sight(const View& view) : view_(view), pixels_(std::size_t{1} * view.width * view.height) {}

  /// Adds the facets that face the viewer, which must outlive this; only their points that `shows` accepts.
  void draw(std::span<const Facet> facets, const std::function<bool(const Point&)>& shows = nullptr);

  const View& view() const { return view_; }
  std::size_t size() const { return pixels_.size(); }
  const Pixel& operator[](std::size_t pixel) const { return pixels_[pixel]; }
  /// The pixel that is nearest to where a point appears.
  const Pixel& at(const Point& p) const;

  /// Whether `differ` holds between this pixel and the one to its right or the one below.
  template <class Test>
  bool at_border(std::size_t pixel, const Test& differ) const {
    const std::size_t below = pixel + view_.width;
    return ((pixel + 1) % view_.width != 0 && differ(pixels_[pixel], pixels_[pixel + 1])) ||
           (below < size() && differ(pixels_[pixel], pixels_[below]));
  }

  /// Whether the pixel is on an outline: where the material changes, or the surface folds or jumps.
  bool at_outline(std::size_t pixel) const;

 private:
  /// The column, the row and the nearness. The middles of pixels are at whole numbers.
  Point project(const Point& p) const;

  View view_;
  std::vector<Pixel> pixels_;
};

}  // namespace kaname::report
