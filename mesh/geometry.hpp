#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>

#include "mesh/mesh.hpp"

namespace kaname::mesh {

struct Part;

/// The most elements in a mesh that one rank holds whole, so that their faces and edges count in 32 bits.
inline constexpr std::int64_t max_elements = 100'000'000;

/// The most that a run or a study is planned for.
inline constexpr int max_ranks = 10'000'000;

/// Throws InputError if `count` is over `max_elements`. `cause` is the subject of the message.
void check_element_count(double count, std::string_view cause);

/// Throws InputError if `count` elements in all would give each of `ranks` over `max_elements`.
void check_share(double count, int ranks, std::string_view cause);

/// With no points, `min` is infinite and `max` is its negative.
Bounds bounds_of_points(std::span<const Point> points);
inline Bounds bounds_of(const Mesh& mesh) { return bounds_of_points(mesh.vertices); }

/// Those whose centres lie in a box, which is in the user's coordinates.
std::vector<int> elements_within(const Part& part, const Bounds& box);

/// How far from a bounding plane a vertex may lie and still be in it.
double plane_tolerance(const Bounds& bounds);

/// Makes coordinates that differ only by noise equal.
class Snapper {
 public:
  explicit Snapper(double tolerance) : tolerance_(tolerance) {}
  /// The result for the nearest earlier value within the tolerance, or else `value`.
  double operator()(double value);

 private:
  double tolerance_;
  std::map<double, double> value_to_result_;
};

template <std::size_t Count>
Point centre(const std::array<Point, Count>& points) {
  Point sum{};
  for (const Point& point : points) sum = sum + point;
  return (1.0 / Count) * sum;
}

double longest_edge(const std::array<Point, 4>& corners);

/// As "(x, y, z)", for messages.
std::string to_text(const Point& point);

}  // namespace kaname::mesh
