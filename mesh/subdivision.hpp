#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <utility>

#include "mesh/mesh.hpp"

namespace kaname::mesh {

/// A set of an element's edges: bit k stands for `edge_to_corners[k]`.
using EdgeSet = unsigned;
inline constexpr EdgeSet all_edges = 0b111111;

/// The parts of an element, all of positive volume. Their corners are its ten nodes, or its centre.
struct Children {
  static constexpr int centre = 10;

  std::span<const Tetrahedron> all() const { return {list.data(), count}; }
  void add(const Tetrahedron& child) { list[count++] = child; }

  std::array<Tetrahedron, 16> list;
  std::size_t count = 0;
  bool has_centre = false;
};

/// Which of its three inner diagonals an element is cut along, when it is split in eight.
enum class Diagonal { best_shaped, shortest };

/// The ways to split one element at the middles of some of its edges. How a face is cut depends only on that
/// face, and not on where it lies, so neighbours and tied sides conform if they agree on the edges.
class Subdivision {
 public:
  explicit Subdivision(const std::array<Point, 4>& corners);

  const Point& node(int k) const { return nodes_[k]; }
  EdgeSet longest_edge() const { return 1U << longest_of(all_edges); }
  Children split(EdgeSet edges, Diagonal diagonal = Diagonal::best_shaped) const;
  /// The least shape that splitting in eight adds, however often that is done.
  double worst_eighth() const { return best_diagonal().second; }
  /// These edges and the fewest others with which the children keep their shape: none is under `floor`,
  /// nor would its own eighths be. All six, if nothing less will do.
  EdgeSet completed(EdgeSet edges, double floor) const;

 private:
  int longest_of(EdgeSet edges) const;
  bool goes_first(int edge, EdgeSet edges) const;
  bool cut(const Tetrahedron& part, EdgeSet edges, Children& children) const;
  Children around_centre(EdgeSet edges) const;
  std::array<Point, 4> corners_of(const Tetrahedron& child) const;
  /// The diagonal whose worst child is best, and that child's shape.
  std::pair<int, double> best_diagonal() const;
  int shortest_diagonal() const;
  double worst_child(EdgeSet edges, double floor) const;

  std::array<Point, 11> nodes_;
  std::array<std::pair<float, double>, 6> edge_to_order_;
};

}  // namespace kaname::mesh
