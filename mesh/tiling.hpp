#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "mesh/piece.hpp"

namespace kaname::mesh {

/// How many there are along x and along y. They are numbered along x first.
using Counts = std::array<int, 2>;

/// A prepared mesh repeated towards +x and +y as one connected body, of which any tile can be made alone.
/// Along an axis whose two sides differ, each tile is the mirror image of the one before. Vertices and
/// elements are numbered tile by tile; a vertex of several tiles counts in the first.
class Tiling {
 public:
  Tiling(Mesh seed, Counts counts);

  /// The tiles with these numbers.
  Piece make(std::span<const int> tiles) const;

 private:
  /// Along an axis a tile is the first, or has an odd or an even number.
  static constexpr int kinds = 3;

  Lots::Vertex vertex_of(Counts place, std::int32_t vertex) const;
  bool is_flipped(Counts place, int axis) const { return is_mirrored_[axis] && place[axis] % 2 == 1; }

  Mesh seed_;
  Counts counts_;
  Bounds bounds_;
  std::array<bool, 2> is_mirrored_{};
  /// By axis and kind, what each vertex is in the tile before; -1 if it is not in that.
  std::array<std::array<std::vector<std::int32_t>, kinds>, 2> in_tile_before_;
  /// By the kinds along y and x. For each vertex, and for their end, how many before it are in no earlier
  /// tile.
  std::array<std::array<std::vector<std::int32_t>, kinds>, kinds> new_before_;
};

/// Whether its two sides across an axis differ, so that its tiles would be mirrored.
bool sides_differ(const Mesh& seed, int axis);

inline Bounds tiled_bounds(Bounds one, Counts tiles) {
  for (const int axis : {0, 1}) one.max[axis] += (tiles[axis] - 1) * (one.max[axis] - one.min[axis]);
  return one;
}

/// The grid of ranks that gives each a rectangle of whole tiles with the least border, if there is one.
std::optional<Counts> rank_grid(Counts tiles, int ranks);

/// Has the ranks make the tiles of the root's mesh in place, and balances them unless `rank_grid` deals
/// them. A rank that makes no tile never sees the seed. Collective.
Piece tile(const parallel::Communicator& comm, Mesh seed, Counts counts,
           std::span<const int> material_weights);

}  // namespace kaname::mesh
