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
/// Vertices and elements are numbered tile by tile; a vertex of several tiles counts in the first.
class Tiling {
 public:
  /// Throws InputError if the faces of opposite sides that would be joined do not match.
  Tiling(Mesh seed, Counts counts);

  /// The tiles with these numbers.
  Piece make(std::span<const int> tiles) const;

 private:
  Lots::Vertex vertex_of(Counts place, std::int32_t vertex) const;

  Mesh seed_;
  Counts counts_;
  Point pitch_;
  std::array<std::vector<std::int32_t>, 2> lower_to_upper_;  ///< By axis; -1 off the lower side.
  /// A tile's kind is 1 if another lies before it in x, plus 2 if in y. For each kind and vertex, and for
  /// their end, how many earlier vertices are in no earlier tile.
  std::array<std::vector<std::int32_t>, 4> new_before_;
};

/// The grid of ranks that gives each a rectangle of whole tiles with the least border, if there is one.
std::optional<Counts> rank_grid(Counts tiles, int ranks);

/// Has the ranks make the tiles of the root's mesh in place, and balances them unless `rank_grid` deals
/// them. A rank that makes no tile never sees the seed. Throws InputError. Collective.
Piece tile(const parallel::Communicator& comm, Mesh seed, Counts counts,
           std::span<const int> material_weights);

}  // namespace kaname::mesh
