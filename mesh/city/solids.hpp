#pragma once

#include "mesh/city/libraries.hpp"

namespace kaname::city {

/// Heights that differ by less, in metres, are one.
inline constexpr double same_level = 1e-7;

/// Adds a copy of a polygon at a level, and gives its loops.
Complex::Face add_outline(Complex& complex, const Polygon& polygon, double z);
/// Gives the new face's number.
int add_face(Complex& complex, Complex::Face face);
/// Joins two outlines of the same shape with four-sided faces, and gives their numbers.
std::vector<int> add_walls(Complex& complex, const Complex::Face& from, const Complex::Face& to);
void add_prism(Complex& complex, const Polygon& polygon, double bottom, double top, int label);

/// A box that may be turned, in which elements have at most `size`.
struct SizeBox {
  Point centre{};
  std::array<Point, 3> axes{};
  Point reach{};  ///< Half of its length along each axis.
  double size = 0;
  Ring outline;  ///< If there is one, only what lies within it in plan counts.

  double distance(const Point& point) const;
  mesh::Bounds bounds() const;
};

/// A pile, or a column of a station.
struct Post {
  Ring section;
  Point2 at{};
  double radius = 0;  ///< Of the circle around its section.
  double bottom = 0;
  double top = 0;
  int label = 0;
  bool is_column = false;
};

/// Where they overlap, piles give way to all else, and boxes win. So does the later of two cells.
struct Works {
  std::vector<Post> posts;
  Complex hollows;  ///< Tunnels and stations.
  Complex boxes;
  std::vector<SizeBox> size_boxes;
};

/// A material's label is its number plus `first_label`.
Works shape_works(const Plan& plan, const std::vector<mesh::Pile>& piles, int first_label);

}  // namespace kaname::city
