#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "mesh/part.hpp"
#include "parallel/sharing.hpp"
#include "solver/fem/time_rule.hpp"
#include "solver/materials/moduli.hpp"

namespace kaname::fem {

/// Bit c stands for axis c.
using Axes = std::uint8_t;
inline constexpr Axes all_axes = 7;

inline bool has_axis(Axes axes, int c) { return (axes >> c & 1) != 0; }

inline Point free_part(Axes held, const Point& p) {
  return {has_axis(held, 0) ? 0 : p[0], has_axis(held, 1) ? 0 : p[1], has_axis(held, 2) ? 0 : p[2]};
}

/// Viscous tractions on one face of an element, and the inertia of what the face carries.
struct Dashpot {
  /// What the two add to a step's operator.
  Point in_step(const TimeRule& rule) const {
    return rule.damping_weight() * viscosity + rule.mass_weight() * mass;
  }

  std::int32_t element = 0;
  std::array<std::int32_t, 3> corners{};  ///< Of that element.
  Point viscosity{};                      ///< Along each axis, times the face's area.
  Point mass{};                           ///< Along each axis, of the whole face.
};

/// One rank's share of all that defines a step's elastic operator.
struct Body {
  mesh::Mesh mesh;
  std::vector<std::int64_t> vertex_ids;
  std::vector<Axes> vertex_to_held;       ///< An edge node is held where both its ends are.
  std::vector<materials::Moduli> moduli;  ///< By material.
  std::vector<Dashpot> dashpots;
  TimeRule rule;
  std::vector<mesh::Images> vertex_images;  ///< Empty unless sides are tied.

  /// Names the node between two vertices, or at one, alike on all ranks. One in a tied upper side has the
  /// name of its image in the lower.
  parallel::Key node_key(int a, int b) const {
    for (int across = 2; across >= 0 && !vertex_images.empty(); --across) {
      const auto [low, high] = std::minmax(vertex_images[a][across], vertex_images[b][across]);
      if (low >= 0) return {low, high};
    }
    return {std::min(vertex_ids[a], vertex_ids[b]), std::max(vertex_ids[a], vertex_ids[b])};
  }
};

/// The gradients of a tetrahedron's four barycentric coordinates, and its volume.
struct Shape {
  explicit Shape(const std::array<Point, 4>& c) : volume(mesh::signed_volume(c)) {
    for (int k = 0; k < 3; ++k) {
      gradients[k + 1] = 1 / (6 * volume) * cross(c[(k + 1) % 3 + 1] - c[0], c[(k + 2) % 3 + 1] - c[0]);
    }
    gradients[0] = -1 * (gradients[1] + gradients[2] + gradients[3]);
  }

  double volume;
  std::array<Point, 4> gradients{};
};

}  // namespace kaname::fem
