#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "mesh/mesh.hpp"

namespace kaname::mesh {

struct Layer {
  int material = 0;
  double thickness = 0;
};

/// Replaces what it overlaps, and may rise above the ground. A hollow one may also pass through the model's
/// sides, where it is cut off and left open, as a tunnel.
struct Box {
  std::string name;
  int material = 0;
  Point min{};
  Point max{};
  std::optional<double> wall;  ///< The thickness of walls and slabs around a void; solid if absent.
};

/// Flat layers from x = y = 0 with their surface at z = 0, and boxes in and on them. Lengths are in metres.
struct Layout {
  std::array<double, 2> size{};
  std::vector<Layer> layers;  ///< Top down.
  std::vector<Box> boxes;     ///< Later ones win.
  std::vector<std::string> material_names;
  std::vector<double> material_to_size;  ///< The longest side of a grid cell in each material.
};

/// A rectilinear grid through all interfaces, each cell cut in six tetrahedra as the mirror image of its
/// neighbours. Opposite sides match. Throws InputError for an impossible layout, for
/// interfaces so close that they would make slivers, and for more than `max_elements`.
Mesh generate(const Layout& layout);

}  // namespace kaname::mesh
