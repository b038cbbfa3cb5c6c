#pragma once

#include "io/maps/frame.hpp"

namespace kaname::maps {

/// What the three coordinates of a city model mean.
struct CityAxes {
  /// From the file's name for its coordinate system, or from `epsg`, and any of its points. GML follows the
  /// system's own order of axes, and JSON has east first, unless the point would then lie outside the area
  /// that the system is for. Throws InputError, starting with `name`.
  CityAxes(const std::string& written, std::optional<int> epsg, const Point& sample, bool is_gml,
           const std::string& name);

  /// East or longitude first.
  Point2 on_map(const Point& point) const {
    return is_swapped ? Point2{point[1], point[0]} : Point2{point[0], point[1]};
  }
  /// The metres in a unit along each of those axes, about a place on the map.
  Point2 scale_at(const Point2& place) const;

  std::string crs;  ///< Its horizontal part, as WKT; empty if it is unknown.
  bool is_swapped = false;
  double metres_per_unit = 1;  ///< 0 for degrees.
  double metres_per_height = 1;
};

}  // namespace kaname::maps
