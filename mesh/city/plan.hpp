#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "mesh/generator.hpp"
#include "mesh/structures.hpp"

namespace kaname::city {

using mesh::Point2;
using mesh::Polygon;
using mesh::Ring;

/// It ends at one of the three. With none, the boreholes give its thickness.
struct Layer {
  int material = 0;
  std::optional<double> thickness;
  std::optional<double> bottom;
  std::filesystem::path bottom_grid;
};

struct Borehole {
  Point2 at{};
  std::optional<double> top;        ///< z of the ground; all boreholes have it, or none.
  std::vector<double> thicknesses;  ///< Of the layers that leave it to the boreholes, top down.
};

/// What one building has in place of the map's values and the rule's.
struct BuildingOverride {
  std::string id;     ///< Or its name.
  std::string place;  ///< Where the case says this, for messages.
  bool skip = false;
  std::optional<double> height, period, density, damping, foundation_depth;
};

/// The map's attributes to use. Those left empty are looked for under their usual names.
struct MapFields {
  std::string id, height, storeys, period;
};

/// Files of footprints or city models, and the rule that makes buildings of them.
struct BuildingMap {
  /// For messages.
  std::string name() const {
    return files[0].string() + (files.size() > 1 ? " and " + std::to_string(files.size() - 1) + " more" : "");
  }

  std::vector<std::filesystem::path> files;
  std::string layer;
  std::optional<Point2> centre;
  std::optional<int> epsg;
  MapFields fields;
  std::optional<double> metres_per_height;  ///< For heights that state no unit.
  double default_height = 10;
  double storey_height = 3.2;
  double period_per_metre = 0.02;
  double density = 300;
  double damping = 0.03;
  double foundation_depth = 2;
  std::optional<int> foundation;  ///< A material in place of the built-in one.
  std::vector<BuildingOverride> overrides;
};

struct PlannedPile {
  mesh::Pile pile;
  /// Whether it is yet to be moved from z = 0 to the ground's surface or the underside of a foundation.
  bool hangs = false;
};

/// All that a case says of a model that the built-in mesher cannot make. Its files have not been read.
struct Plan {
  Point2 size{};
  std::filesystem::path terrain;
  std::optional<Point2> centre;  ///< In the grids' coordinates.
  std::vector<Layer> layers;     ///< Top down.
  std::vector<Borehole> boreholes;
  std::optional<BuildingMap> buildings;
  std::vector<PlannedPile> piles;
  std::vector<mesh::Tunnel> tunnels;
  std::vector<mesh::Station> stations;
  std::vector<mesh::Box> boxes;
  std::vector<std::string> material_names;
  std::vector<double> material_to_size;
  double fixed_size = 0;      ///< One of these two is zero.
  double size_per_speed = 0;  ///< Element size over shear-wave speed.

  double size_for(double vs) const { return fixed_size + size_per_speed * vs; }
};

}  // namespace kaname::city
