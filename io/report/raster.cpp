#include "io/report/raster.hpp"

#include <png.h>

#include <algorithm>
#include <cmath>

#include "core/error.hpp"

namespace kaname::report {
namespace {

std::string base64(std::string_view bytes) {
  constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (std::size_t first = 0; first < bytes.size(); first += 3) {
    const std::size_t count = std::min<std::size_t>(3, bytes.size() - first);
    std::uint32_t word = 0;
    for (std::size_t k = 0; k < count; ++k)
      word |= std::uint32_t{static_cast<std::uint8_t>(bytes[first + k])} << (16 - 8 * k);
    for (std::size_t k = 0; k < 4; ++k) text += k <= count ? digits[word >> (18 - 6 * k) & 63] : '=';
  }
  return text;
}

/// Twice the signed area of a triangle in the picture's plane.
double turn(const Point& a, const Point& b, const Point& c) {
  return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
}

/// The first and one past the last whole number that a triangle spans, within 0 and `size`.
std::array<int, 2> pixel_span(const std::array<Point, 3>& p, int axis, double size) {
  const auto [least, most] = std::minmax({p[0][axis], p[1][axis], p[2][axis]});
  return {static_cast<int>(std::clamp(std::ceil(least), 0.0, size)),
          static_cast<int>(std::clamp(std::floor(most) + 1, 0.0, size))};
}

}  // namespace

Colour mixed(const Colour& a, const Colour& b, double share) {
  Colour colour{};
  for (int k = 0; k < 3; ++k)
    colour[k] = static_cast<std::uint8_t>(std::lround(a[k] + share * (b[k] - a[k])));
  return colour;
}

std::string colour_text(const Colour& c) { return fmt::format("#{:02x}{:02x}{:02x}", c[0], c[1], c[2]); }

std::string png_bytes(const Image& image) {
  png_image png{.version = PNG_IMAGE_VERSION,
                .width = static_cast<png_uint_32>(image.width),
                .height = static_cast<png_uint_32>(image.height),
                .format = PNG_FORMAT_RGB_COLORMAP,
                .flags = PNG_IMAGE_FLAG_FAST,
                .colormap_entries = static_cast<png_uint_32>(image.palette.size())};
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
  std::string bytes(size, '\0');
  if (png_image_write_to_memory(&png, bytes.data(), &size, 0, image.pixels.data(), 0, image.palette.data()) ==
      0) {
    throw OutputError("a picture cannot be encoded: {}.", png.message);
  }
  bytes.resize(size);
  return bytes;
}

std::string png_address(const Image& image) { return "data:image/png;base64," + base64(png_bytes(image)); }

Point Facet::normal() const {
  const Point area = cross(corners[1] - corners[0], corners[2] - corners[0]);
  return 1 / norm(area) * area;
}

Point Sight::project(const Point& p) const {
  return {(dot(p, view_.right) - view_.min[0]) / (view_.max[0] - view_.min[0]) * view_.width - 0.5,
          (view_.max[1] - dot(p, view_.up)) / (view_.max[1] - view_.min[1]) * view_.height - 0.5,
          dot(p, cross(view_.right, view_.up))};
}

const Sight::Pixel& Sight::at(const Point& p) const {
  const Point place = project(p);
  const auto nearest = [](double v, int size) { return std::lround(std::fmin(std::fmax(v, 0), size - 1)); };
  return pixels_[nearest(place[1], view_.height) * view_.width + nearest(place[0], view_.width)];
}

void Sight::draw(std::span<const Facet> facets, const std::function<bool(const Point&)>& shows) {
  for (const Facet& facet : facets) {
    const auto& [a, b, c] = facet.corners;
    const std::array p{project(a), project(b), project(c)};
    const double area = turn(p[0], p[1], p[2]);
    if (!(area < -1e-9)) continue;  // Rows run downwards, so facing the viewer is turning clockwise.
    const auto columns = pixel_span(p, 0, view_.width);
    const auto rows = pixel_span(p, 1, view_.height);
    for (int row = rows[0]; row < rows[1]; ++row) {
      for (int column = columns[0]; column < columns[1]; ++column) {
        const Point at{1.0 * column, 1.0 * row, 0};
        const Point w = 1 / area * Point{turn(at, p[1], p[2]), turn(p[0], at, p[2]), turn(p[0], p[1], at)};
        if (std::min({w[0], w[1], w[2]}) < -1e-9) continue;
        const auto nearness = static_cast<float>(dot(w, {p[0][2], p[1][2], p[2][2]}));
        Pixel& pixel = pixels_[std::size_t{1} * row * view_.width + column];
        if (pixel.facet != nullptr && pixel.nearness >= nearness) continue;
        if (shows && !shows(w[0] * a + w[1] * b + w[2] * c)) continue;
        const auto& v = facet.values;
        pixel = {&facet, nearness, static_cast<float>(dot(w, {v[0], v[1], v[2]}))};
      }
    }
  }
}

bool Sight::at_outline(std::size_t pixel) const {
  return at_border(pixel, [&](const Pixel& a, const Pixel& b) {
    if (a.facet == b.facet) return false;
    if (a.facet == nullptr || b.facet == nullptr || a.facet->material != b.facet->material) return true;
    const double pixel_size = (view_.max[0] - view_.min[0]) / view_.width;
    return std::abs(a.nearness - b.nearness) > 5 * pixel_size ||
           dot(a.facet->normal(), b.facet->normal()) < 0.7;
  });
}

}  // namespace kaname::report
