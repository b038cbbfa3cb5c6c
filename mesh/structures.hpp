#pragma once

#include <array>
#include <string>
#include <vector>

#include "core/point.hpp"

namespace kaname::mesh {

/// A position in plan.
using Point2 = std::array<double, 2>;
/// A closed line whose first point is not repeated.
using Ring = std::vector<Point2>;
/// An anticlockwise outline, and then its clockwise holes.
using Polygon = std::vector<Ring>;

/// An upright prism of an equivalent solid. A map's feature in several pieces gives one for each.
struct Building {
  std::string id;    ///< Unique: the map's own, else the feature's number; "#2" marks a second piece.
  std::string name;  ///< May be empty.
  Polygon footprint;
  Polygon map_footprint;  ///< The same corners in `Structures::crs`: east or longitude first.
  Point2 inside{};        ///< Well within the footprint, and near its centroid if that is.
  double base = 0;        ///< z of the foundation's top, from which drift counts.
  double roof = 0;
  int storeys = 1;
  bool height_is_guessed = false;
  double period = 0;  ///< The first on a fixed base, as intended.
  int material = 0;   ///< Its own, from `base` to `roof`. These follow all the case's materials.
  double vs = 0;      ///< At the frequency 1 / period.
  double density = 0;
  double damping = 0;
  int basements = 0;
  int year = 0;           ///< Of its construction; 0 if unknown.
  std::string structure;  ///< What it is built of, in the map's words; empty if unknown.
  std::string code;       ///< Likewise, the seismic code level that it was built to.
  /// Whether the map or an override gives these for this building, and not a rule.
  bool period_is_stated = false, density_is_stated = false, damping_is_stated = false;
};

/// A feature inside the model that became no building.
struct OmittedBuilding {
  std::string id;
  std::string name;
  std::string reason;
  bool ignored = false;  ///< A canopy, a duplicate or a tiny footprint; otherwise it was skipped.
};

/// Upright, and in section a regular polygon with the area of a circle of `diameter`.
struct Pile {
  std::string name;
  Point head{};
  Point tip{};
  double diameter = 0;
  int material = 0;
};

/// A round lining around a void. In section it lies between two regular polygons of `sides` corners, with
/// the areas of circles of `diameter` and of `diameter - 2 lining`, and one corner at the crown.
struct Tunnel {
  std::string name;
  std::vector<Point> axis;  ///< Its ends may lie outside the model.
  double diameter = 0;
  double lining = 0;
  int sides = 0;
  int material = 0;
};

/// A hollow box, with or without floors and columns. Its lengths are those of the outside.
struct Station {
  std::string name;
  Point2 from{};  ///< The middles of its two end walls' outer faces.
  Point2 to{};
  double width = 0;
  double bottom = 0;
  double top = 0;
  double wall = 0;             ///< The thickness of walls, roof and base slab.
  std::vector<double> floors;  ///< z of the middle of each slab between roof and base, top down.
  double slab = 0;             ///< The thickness of those.
  std::vector<Point2> columns;
  double column = 0;  ///< The side of their square section.
  int material = 0;
  /// Anticlockwise, and empty for a rectangle. With one, `width` is 0, and `from` and `to` are a short line
  /// in its widest part, along its longest side.
  Ring outline;
};

/// What stands in and on a mesh, in the user's coordinates and with the mesh's material numbers.
struct Structures {
  std::vector<Building> buildings;
  std::vector<OmittedBuilding> omitted;
  /// Features of the map that are no buildings, such as woods and roads.
  std::vector<OmittedBuilding> others;
  int kept = 0;             ///< The features that `buildings` come from.
  int guessed_heights = 0;  ///< Among those.
  int outside = 0;          ///< The buildings of city models that lie beyond the model's sides.
  double map_area = 0;      ///< Of their footprints inside the model as the map has them, overlaps once.
  std::string crs;  ///< For GeoJSON's "crs", as "urn:ogc:def:crs:EPSG::6677"; empty if it has no code.
  std::vector<Pile> piles;
  std::vector<Tunnel> tunnels;
  std::vector<Station> stations;
  Point2 tile_size{};  ///< Of the first tile, in which all these lie; zero if the model is not tiled.
  std::array<bool, 2> is_mirrored{};  ///< Whether every other tile along x, or along y, is a mirror image.
  std::vector<Building> boxes;        ///< Of a saved mesh, those that rise from its ground.
};

}  // namespace kaname::mesh
