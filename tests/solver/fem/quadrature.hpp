#pragma once

#include <vector>

#include "mesh/mesh.hpp"

/// Textbook shape functions and Gauss quadrature, which share nothing with the solver's closed forms.
namespace kaname::test {

using Corners = std::array<Point, 4>;

/// An element's shape functions at one point of a rule.
struct ShapeSample {
  Point position{};
  double weight = 0;
  std::vector<double> values;
  std::vector<Point> gradients;
};

inline ShapeSample sample_shapes(const Corners& c, int nodes, const std::array<double, 4>& l, double weight) {
  ShapeSample sample{.weight = weight};
  Corners g{};
  for (int i = 0; i < 4; ++i) {
    const Point& on_face = c[(i + 1) % 4];
    const Point normal = cross(c[(i + 2) % 4] - on_face, c[(i + 3) % 4] - on_face);
    g[i] = 1 / dot(normal, c[i] - on_face) * normal;
    sample.position = sample.position + l[i] * c[i];
    sample.values.push_back(nodes == 4 ? l[i] : l[i] * (2 * l[i] - 1));
    sample.gradients.push_back((nodes == 4 ? 1 : 4 * l[i] - 1) * g[i]);
  }
  for (int n = 4; n < nodes; ++n) {
    const auto [i, j] = mesh::edge_to_corners[n - 4];
    sample.values.push_back(4 * l[i] * l[j]);
    sample.gradients.push_back(4 * l[i] * g[j] + 4 * l[j] * g[i]);
  }
  return sample;
}

/// Places and weights of the four-point Gauss rule on (0, 1).
inline std::vector<std::pair<double, double>> line_rule() {
  std::vector<std::pair<double, double>> rule;
  for (const int outer : {-1, 1}) {
    const double x = std::sqrt(3.0 / 7 + outer * 2.0 / 7 * std::sqrt(1.2));
    for (const int side : {-1, 1}) rule.emplace_back((1 + side * x) / 2, (18 - outer * std::sqrt(30.0)) / 72);
  }
  return rule;
}

/// A cube's rule collapsed onto the tetrahedron; exact to degree 5.
inline std::vector<ShapeSample> volume_rule(const Corners& c, int nodes) {
  std::vector<ShapeSample> samples;
  for (const auto& [r, wr] : line_rule()) {
    for (const auto& [s, ws] : line_rule()) {
      for (const auto& [t, wt] : line_rule()) {
        const double weight = 6 * mesh::signed_volume(c) * wr * ws * wt * r * r * s;
        samples.push_back(sample_shapes(c, nodes, {1 - r, r * (1 - s), r * s * (1 - t), r * s * t}, weight));
      }
    }
  }
  return samples;
}

/// Over the face between three corners, with weights that add up to 1.
inline std::vector<ShapeSample> face_rule(const Corners& c, int nodes, const std::array<int, 3>& face) {
  std::vector<ShapeSample> samples;
  for (const auto& [r, wr] : line_rule()) {
    for (const auto& [s, ws] : line_rule()) {
      std::array<double, 4> l{};
      l[face[0]] = 1 - r;
      l[face[1]] = r * (1 - s);
      l[face[2]] = r * s;
      samples.push_back(sample_shapes(c, nodes, l, 2 * wr * ws * r));
    }
  }
  return samples;
}

}  // namespace kaname::test
