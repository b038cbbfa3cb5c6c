#pragma once

#include <map>
#include <span>

#include "mesh/city/ground.hpp"

namespace kaname::city {

/// A vertex, an edge or a face, and the elements that share it.
struct Star {
  /// A face of the boundary, or one between two labels.
  struct Wall {
    std::array<int, 3> vertices;
    std::array<int, 2> labels;
    Point normal;  ///< Of unit length, for `vertices` in their order.
    int horizon;   ///< The ground's horizon that it lies in, or -1 if it must stay in its plane.
  };

  std::vector<int> hub;
  std::vector<int> elements;  ///< The worst first.
  std::vector<int> rim;       ///< Their other vertices.
  std::vector<Wall> walls;    ///< Those that hold the hub.
  double worst = 0;           ///< The least shape.
  double largest = 0;         ///< The greatest volume.
};

/// Where a star is to be joined instead: at a vertex of its rim, or at a new one.
struct Apex {
  Point at{};
  int vertex = -1;
  bool on_sheet = false;  ///< For a new one.
};

/// Changes a labelled mesh by one operation: a star is taken out, and its rim is joined to an apex. Around a
/// vertex that moves or collapses it, around an edge it splits or swaps it, and around a face it flips it.
class Editor {
 public:
  static constexpr int removed = -1;  ///< The label of an unused element.

  /// The elements must have positive volume.
  Editor(mesh::Mesh mesh, const Ground& ground, int labels);

  /// From now on, no operation makes an element of this label that is larger, unless it replaces one.
  void limit_size(int label, double size) { label_to_volume_[label] = size * size * size / 6; }

  /// From now on the faces in the two sides across an axis, which are alike, change only by `split_in_sides`.
  void keep_sides(int axis, double length) { kept_lengths_[axis] = length; }
  /// Whether the vertices all lie in one such side.
  bool is_kept(std::span<const int> vertices) const;
  /// Halves such an edge, and its like in the other sides.
  void split_in_sides(int from, int to);

  const Ground& ground() const { return ground_; }
  const mesh::Mesh& mesh() const { return mesh_; }
  const Point& position(int vertex) const { return mesh_.vertices[vertex]; }
  int element_count() const { return static_cast<int>(mesh_.elements.size()); }
  int label(int element) const { return mesh_.element_to_material[element]; }
  double shape(int element) const { return shapes_[element]; }
  bool is_too_large(int element) const;
  /// The number of operations so far, and that of the last one to touch an element's corners.
  int time() const { return time_; }
  int last_change(int element) const;

  /// Has no elements if the vertices are not joined.
  Star star(std::vector<int> hub) const;

  Apex apex_at(int vertex) const { return {position(vertex), vertex}; }
  /// Drops the point onto the curved horizon that the star's hub lies in, if there is just one.
  Apex apex_near(const Star& star, Point point) const;

  /// The least shape after the operation. Zero if that would be at most `floor`, or if the operation would
  /// make an element too large or change the geometry by more than resampling a horizon does.
  double try_join(const Star& star, const Apex& apex, double floor) const;
  /// Gives the apex's vertex.
  int join(const Star& star, const Apex& apex);

  void relabel(int element, int label) { mesh_.element_to_material[element] = label; }
  void remove(int element);
  /// Without the unused elements.
  mesh::Mesh finish() &&;

 private:
  void add(const mesh::Tetrahedron& element, int label);
  /// Those at the same place in any kept side, and the vertex itself.
  std::vector<int> likes_of(int vertex);
  void find_rim(Star& star) const;
  /// Whether it lies within one label.
  bool is_enclosed(const Star& star) const;
  void find_walls(Star& star) const;
  bool keeps(const Star& star, const Star::Wall& wall, const Apex& apex) const;

  mesh::Mesh mesh_;
  const Ground& ground_;
  std::vector<double> label_to_volume_;
  std::array<double, 2> kept_lengths_{};
  std::vector<double> shapes_;
  std::vector<std::vector<int>> vertex_to_elements_;
  std::vector<int> vertex_to_time_;
  std::vector<int> unused_;
  mutable std::vector<char> is_listed_;  ///< By vertex; all 0 between calls.
  int time_ = 0;
  std::map<std::array<long long, 3>, std::vector<int>> place_to_likes_;
  int listed_vertices_ = 0;  ///< How many `likes_of` has seen.
};

}  // namespace kaname::city
