#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "mesh/mesh.hpp"
#include "mesh/structures.hpp"
#include "parallel/communicator.hpp"

namespace kaname::mesh {

/// A stretch of one material on a vertical line, reaching up from the one below it or from the base.
struct Stratum {
  std::int32_t material = 0;
  double top = 0;           ///< z, in the part's coordinates.
  double element_size = 0;  ///< The least height of the side faces that the stretch crosses.
};

/// The ground on a vertical line in one of the model's sides, from the base up.
using SideProfile = std::vector<Stratum>;

/// An outer face in the base or in one of the four vertical bounding planes.
struct BoundaryFace {
  std::int32_t element = 0;
  std::array<std::int32_t, 3> corners{};  ///< Of that element: 0 to 3.
  std::int32_t axis = 2;                  ///< Of the normal; 2 is the base.
  std::int32_t sign = -1;                 ///< Of the outward normal along `axis`.
  std::int32_t profile = -1;              ///< Index into `Part::profiles`; -1 in the base.
};

/// The ids of what a vertex in tied upper sides is one with: across x, across y, and across both; or -1.
using Images = std::array<std::int64_t, 3>;
inline constexpr Images no_images{-1, -1, -1};

/// The top of a building's foundation, and any stick that stands on it in place of elements.
struct Footing {
  /// Whether its stick reaches through that z.
  bool holds_level(double z) const { return roof > base && z > base && z <= roof + 1e-6; }

  std::int64_t id = 0;  ///< That of its building in the first tile, and on through the others.
  std::int32_t building = 0;
  Polygon footprint;  ///< In the user's coordinates, like `base` and `roof`.
  double base = 0;
  double roof = 0;                         ///< The same as `base` where there is no stick.
  double angle = 0;                        ///< Of its walls from x and y, anticlockwise.
  std::vector<BoundaryFace> faces;         ///< This rank's.
  bool is_own = false;                     ///< Whether no lower rank has any.
  double area = 0;                         ///< Of all ranks' faces, like what follows.
  Point2 centre{};                         ///< In the part's coordinates.
  std::array<double, 3> second_moments{};  ///< Of xx, yy and xy about that.
};

/// All that one rank knows of the mesh. It may have no elements.
struct Part {
  Mesh mesh;       ///< With positions relative to `origin`, and all the model's material names.
  Point origin{};  ///< The middle of the whole model's bounds, in the user's coordinates.
  Bounds bounds;   ///< Of the whole model, relative to `origin`.
  std::vector<std::int64_t> vertex_ids;   ///< Global, and the same on any number of ranks.
  std::vector<std::int64_t> element_ids;  ///< Likewise.
  std::vector<BoundaryFace> faces;
  std::vector<SideProfile> profiles;  ///< Only those that `faces` name; flat layers give one.
  std::vector<Images> vertex_images;  ///< Empty unless sides are tied.
  std::vector<Footing> footings;      ///< Those that it has faces of.
};

/// Cuts the root's mesh with METIS, balancing elements weighted by their material's entry of
/// `material_weights` (all 1 if empty), and hands each rank its part. The mesh, which must have passed
/// `prepare`, is ignored on other ranks. Collective.
Part distribute(const parallel::Communicator& comm, Mesh whole, std::span<const int> material_weights = {});

}  // namespace kaname::mesh
