#pragma once

#include <algorithm>
#include <array>
#include <numeric>
#include <vector>

#include "solver/materials/depth_rule.hpp"

namespace kaname::dynamics {

/// The stresses that an element of ground has before there are structures or voids, in Pa of compression.
struct Geostatic {
  using Corners = std::array<double, 4>;
  static constexpr Corners centre{0.25, 0.25, 0.25, 0.25};

  /// At barycentric coordinates.
  static double at(const Corners& place, const Corners& values) {
    return std::inner_product(place.begin(), place.end(), values.begin(), 0.0);
  }
  double horizontal(int corner) const { return k0 * (vertical[corner] - pore[corner]) + pore[corner]; }
  double mean_effective() const { return at(centre, vertical) - at(centre, pore); }
  /// By how much the horizontal stress rises if all effective stress is lost.
  double push_at(const Corners& place = centre) const {
    return (1 - k0) * (at(place, vertical) - at(place, pore));
  }
  /// What the true horizontal stress has beyond the linear one, where the water table runs through the
  /// element.
  double kink_at(const Corners& place) const {
    return (1 - k0) * (std::max(at(place, head), 0.0) - at(place, pore));
  }

  Corners vertical{};      ///< At the corners, like the next two.
  Corners head{};          ///< The water's pressure, and negative above the water table.
  Corners pore{};          ///< The linear field nearest to its positive part.
  double k0 = 0;           ///< 0 in a structure, which starts with no stress.
  double confinement = 0;  ///< The vertical effective stress by which its band was chosen.
};

/// The bands of a soil that follows confinement.
struct Ladder {
  materials::Material soil;
  materials::DepthRule rule;
  std::vector<int> materials;  ///< From the least confined.
  std::vector<double> cuts;    ///< The vertical effective stresses at which they begin, and the last ends.
};

/// What the stage of gravity found. All but the lists of elements is the same on every rank.
struct Settled {
  /// Places in their ladders, which go on past both ends; 0 for an element with none.
  std::vector<std::int32_t> element_to_rung;
  std::vector<float> stresses;  ///< Total: for each element and corner, in the order of `materials::Tensor`.

  double weight = 0;  ///< N, like `reaction`, that of the base.
  double reaction = 0;
  double settlement = 0;  ///< The greatest of any node, like `heave`.
  double heave = 0;
  double peak_strain = 0;
  double newton_iterations = 0;
  double outer_iterations = 0;
};

struct Gravity {
  double acceleration = 0;
  std::vector<Geostatic> elements;
  std::vector<bool> material_is_structure;
  std::vector<bool> material_drains;  ///< Whether its `vp` is that of water in its pores.
  std::vector<Ladder> ladders;
  Settled settled;  ///< A `Simulation` fills it in.
};

}  // namespace kaname::dynamics
