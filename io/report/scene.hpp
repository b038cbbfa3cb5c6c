#pragma once

#include <algorithm>
#include <array>
#include <map>
#include <string>
#include <vector>

#include "io/report/raster.hpp"
#include "mesh/mesh.hpp"
#include "parallel/store/file.hpp"

namespace kaname::report {

using Triangle = std::array<std::int64_t, 3>;

/// The drift ratio of each building that has a material of its own, by that material.
using Drifts = std::map<int, double>;

/// An upright plane through the model, seen from the south or from the east.
struct Cut {
  int across = 0;  ///< The axis that is constant on it.
  double at = 0;
  std::vector<Facet> facets;  ///< Their values are their elements' peak strains.
};

/// A stretch of one material, or of one band of a soil, in a column of the ground.
struct Stratum {
  std::string name;
  double top = 0;
  double bottom = 0;
};

/// All that pictures show of a mesh. It grows with the mesh's surface, and not with its volume.
struct Scene {
  mesh::Bounds bounds;
  std::vector<std::string> material_names;
  std::vector<bool> material_is_used;
  /// The height of the top of each layer: of each material that is in an upright edge of the model.
  std::map<int, double> layer_tops;
  std::vector<Facet>
      skin;  ///< The faces of one element only, those of cavities too, and then any sticks as prisms.
  std::vector<Triangle> skin_nodes;
  std::array<Cut, 2> cuts;  ///< By `across`; each where it meets the most of the structures.
  bool has_strain = false;

  /// Whether a point is in one of the two bounding planes across an axis.
  bool is_at_end(const Point& p, int axis) const {
    return std::min(p[axis] - bounds.min[axis], bounds.max[axis] - p[axis]) <=
           1e-6 * norm(bounds.max - bounds.min);
  }
};

/// How a file names its mesh.
struct MeshTables {
  const char* coordinates;
  const char* materials;
  int nodes_each;
};
inline constexpr MeshTables fields_tables{"coordinates", "material", 10},
    saved_mesh_tables{"vertices", "materials", 4};

/// Goes twice through the file's elements. Throws InputError.
Scene read_scene(const store::File& fields, const MeshTables& tables = fields_tables);

/// The model's south-west edge, top down; empty if it has none.
std::vector<Stratum> corner_column(const Scene& scene);

/// Makes one material of all that `rename` gives the same name, such as the bands of a soil.
void merge_materials(Scene& scene, const std::function<std::string(const std::string&)>& rename);

/// Triangles of the nodes whose coordinates are in `dataset`. Throws InputError.
std::vector<Facet> read_facets(const store::File& file, const std::string& dataset,
                               const std::vector<Triangle>& triangles);

/// Gives the corners of those facets the values of a nodal dataset. Throws InputError.
void read_values(const store::File& file, const std::string& dataset, const std::vector<Triangle>& triangles,
                 std::vector<Facet>& facets);

}  // namespace kaname::report
