#pragma once

#include <functional>

#include "mesh/city/plan.hpp"

/// What GDAL and Gmsh do for a city. They bring some 200 shared libraries with them, so each is behind a
/// module that only the rank that needs it loads.
namespace kaname::city {

/// Ties the middle of the model to a map.
struct Anchor {
  std::string crs;  ///< As WKT; empty for unknown coordinates in metres.
  Point2 centre{};
};

/// One connected part of a footprint, fit to mesh.
struct Piece {
  Polygon footprint;
  Polygon map_footprint;
  Point2 inside{};
};

/// A building as the map has it.
struct Feature {
  std::string id;
  std::string name;
  std::optional<double> height;  ///< Stated, or from `storeys`.
  std::optional<double> storeys, basements, period;
  int year = 0;  ///< This, `structure` and `code` are as in `mesh::Building`.
  std::string structure, code;
  std::vector<Piece> pieces;

  bool is_called(const std::string& text) const { return text == id || text == name; }
};

/// The reason of a building that an override leaves out.
inline constexpr std::string_view skipped_by_case = "is skipped by the case";

struct Footprints {
  std::vector<Feature> features;  ///< In the file's order. No two pieces touch each other or a side.
  std::vector<mesh::OmittedBuilding> omitted, others;  ///< As in `mesh::Structures`.
  int kept = 0, outside = 0;                           ///< Likewise.
  double map_area = 0;
  Anchor anchor;
  std::string crs_name;
  std::vector<std::string> warnings;
};

/// Both functions throw InputError.
class Maps {
 public:
  virtual ~Maps() = default;
  virtual Footprints read_footprints(const BuildingMap& map, const Point2& size) const = 0;
  /// A grid's heights at points of the model. Without an anchor, one is made from the grid and `plan.centre`.
  virtual std::vector<double> sample_grid(const std::filesystem::path& file, const Plan& plan,
                                          std::optional<Anchor>& anchor, std::vector<Point2> points,
                                          std::vector<std::string>& warnings) const = 0;
};

/// Solids with plane faces.
struct Complex {
  static constexpr int empty = -1;  ///< The label of a void.

  using Loop = std::vector<int>;
  using Face = std::vector<Loop>;  ///< The outline, and then any holes.
  struct Cell {
    int label = 0;
    std::vector<int> faces;
  };

  /// Two faces that are to be meshed alike.
  struct Twins {
    int first = 0;
    int second = 0;
    Point shift{};  ///< From the first to the second.
  };

  std::vector<Point> points;
  std::vector<Face> faces;
  std::vector<Cell> cells;
  std::vector<Twins> twins;
};

/// Tetrahedra that have no materials yet.
struct Filling {
  /// Its vertices, and the face of the complex that it lies in.
  using Triangle = std::pair<std::array<int, 3>, int>;

  mesh::Mesh mesh;
  std::vector<Triangle> triangles;
};

/// With a volume for each cell, Gmsh's time grows with cells times faces. With one volume that has the faces
/// embedded in it, each element is half as dear again.
enum class Volumes { one_a_cell, one };

/// Both functions throw InputError.
class Mesher {
 public:
  virtual ~Mesher() = default;
  /// Cuts cells that overlap into ones that share their faces. Later cells win. What is empty is dropped, as
  /// is all outside of the first `domain_cells`.
  virtual Complex fragment(const Complex& solids, int domain_cells) const = 0;
  /// Tetrahedra of about the given size, none of which crosses a face.
  virtual Filling fill(const Complex& complex, const std::function<double(const Point&)>& size,
                       Volumes volumes) const = 0;
};

/// These two throw InputError, saying what to install, if the program was built without the library.
const Maps& maps();
const Mesher& mesher();

}  // namespace kaname::city
