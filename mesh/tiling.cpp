#include "mesh/tiling.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "mesh/balance.hpp"
#include "mesh/geometry.hpp"
#include "mesh/ties.hpp"
#include "mesh/topology.hpp"
#include "parallel/group.hpp"
#include "parallel/numbering.hpp"

namespace kaname::mesh {
namespace {

/// For each vertex in the lower side along `axis`, its image in the upper side; -1 for other vertices.
/// Nothing if the sides differ.
std::optional<std::vector<std::int32_t>> match_sides(const Mesh& mesh, int axis) {
  Part part{
      .mesh = mesh, .bounds = bounds_of(mesh), .vertex_ids = std::vector<std::int64_t>(mesh.vertices.size())};
  std::iota(part.vertex_ids.begin(), part.vertex_ids.end(), 0);
  part.faces = find_surface(mesh, connect(mesh)).bounding;
  if (tie_sides(parallel::Communicator::self(), part, {axis == 0, axis == 1})) return std::nullopt;
  std::vector<std::int32_t> lower_to_upper(mesh.vertices.size(), -1);
  for (std::int32_t upper = 0; upper < mesh.vertices.size(); ++upper) {
    if (const std::int64_t lower = part.vertex_images[upper][axis]; lower >= 0) lower_to_upper[lower] = upper;
  }
  return lower_to_upper;
}

int kind_of(int tile) { return tile == 0 ? 0 : 2 - tile % 2; }

/// The sum over the first tiles along an axis of what their kinds have.
template <class OfKind>
std::int64_t sum_over(std::int64_t tiles, const OfKind& of_kind) {
  return tiles == 0 ? 0 : of_kind(0) + tiles / 2 * of_kind(1) + (tiles - 1) / 2 * of_kind(2);
}

std::vector<int> rectangle_of(Counts tiles, Counts grid, int rank) {
  const int width = tiles[0] / grid[0], height = tiles[1] / grid[1];
  std::vector<int> mine;
  for (int j = 0; j < height; ++j) {
    for (int i = 0; i < width; ++i)
      mine.push_back((rank / grid[0] * height + j) * tiles[0] + rank % grid[0] * width + i);
  }
  return mine;
}

/// With fewer tiles than ranks, those that get one are spread evenly, and so over the nodes' memory.
std::vector<int> run_of(Counts tiles, int ranks, int rank) {
  const int count = tiles[0] * tiles[1];
  const parallel::Blocks teams{ranks, std::min(ranks, count)};
  const int team = teams.owner_of(rank);
  if (teams.first(team) != rank) return {};
  const parallel::Blocks runs{count, teams.owners};
  std::vector<int> mine(runs.size(team));
  std::iota(mine.begin(), mine.end(), runs.first(team));
  return mine;
}

}  // namespace

bool sides_differ(const Mesh& seed, int axis) { return !match_sides(seed, axis); }

Tiling::Tiling(Mesh seed, Counts counts)
    : seed_(std::move(seed)), counts_(counts), bounds_(bounds_of(seed_)) {
  const auto vertices = static_cast<std::int32_t>(seed_.vertices.size());
  for (const int axis : {0, 1}) {
    auto& [of_first, of_odd, of_even] = in_tile_before_[axis];
    of_first = of_odd = of_even = std::vector<std::int32_t>(vertices, -1);
    if (counts[axis] == 1) continue;
    const auto lower_to_upper = match_sides(seed_, axis);
    is_mirrored_[axis] = !lower_to_upper;
    if (lower_to_upper) of_odd = of_even = *lower_to_upper;
    for (std::int32_t v = 0; is_mirrored_[axis] && v < vertices; ++v) {
      if (bounds_.max[axis] - seed_.vertices[v][axis] <= plane_tolerance(bounds_)) of_odd[v] = v;
      if (seed_.vertices[v][axis] - bounds_.min[axis] <= plane_tolerance(bounds_)) of_even[v] = v;
    }
  }
  for (int kind = 0; kind < kinds * kinds; ++kind) {
    std::vector<std::int32_t>& sums = new_before_[kind / kinds][kind % kinds] = {0};
    for (std::int32_t v = 0; v < vertices; ++v)
      sums.push_back(
          sums.back() +
          (in_tile_before_[0][kind % kinds][v] < 0 && in_tile_before_[1][kind / kinds][v] < 0 ? 1 : 0));
  }
}

// The position too is that in the first tile, so that all ranks have the same bits.
Lots::Vertex Tiling::vertex_of(Counts place, std::int32_t vertex) const {
  Point at = seed_.vertices[vertex];
  for (const int axis : {0, 1}) {
    if (const std::int32_t earlier = in_tile_before_[axis][kind_of(place[axis])][vertex]; earlier >= 0) {
      --place[axis];
      return vertex_of(place, earlier);
    }
    if (is_flipped(place, axis)) at[axis] = bounds_.min[axis] + (bounds_.max[axis] - at[axis]);
    at[axis] += place[axis] * (bounds_.max[axis] - bounds_.min[axis]);
  }
  const auto in_row = [&](int row_kind, int tiles) {
    return sum_over(tiles, [&](int kind) -> std::int64_t { return new_before_[row_kind][kind].back(); });
  };
  const std::int64_t in_rows = sum_over(place[1], [&](int kind) { return in_row(kind, counts_[0]); });
  return {in_rows + in_row(kind_of(place[1]), place[0]) +
              new_before_[kind_of(place[1])][kind_of(place[0])][vertex],
          at};
}

Piece Tiling::make(std::span<const int> tiles) const {
  Lots lots;
  for (const int tile : tiles) {
    const Counts place{tile % counts_[0], tile / counts_[0]};
    std::vector<Lots::Vertex>& vertices = lots.vertices[tile];
    for (std::int32_t v = 0; v < seed_.vertices.size(); ++v) vertices.push_back(vertex_of(place, v));
    std::vector<Lots::Element>& elements = lots.elements[tile];
    const std::int64_t count = std::ssize(seed_.elements);
    for (std::int64_t e = 0; e < count; ++e) {
      Tetrahedron corners = seed_.elements[e];
      if (is_flipped(place, 0) != is_flipped(place, 1)) std::swap(corners[0], corners[1]);
      elements.push_back({tile * count + e, corners, seed_.element_to_material[e]});
    }
  }
  return join(std::move(lots), seed_.material_names);
}

std::optional<Counts> rank_grid(Counts tiles, int ranks) {
  const auto border = [&](Counts grid) { return (grid[0] - 1) * tiles[1] + (grid[1] - 1) * tiles[0]; };
  std::optional<Counts> best;
  for (int columns = 1; columns <= tiles[0]; ++columns) {
    if (tiles[0] % columns != 0 || ranks % columns != 0 || tiles[1] % (ranks / columns) != 0) continue;
    const Counts grid{columns, ranks / columns};
    if (!best || border(grid) < border(*best)) best = grid;
  }
  return best;
}

Piece tile(const parallel::Communicator& comm, Mesh seed, Counts counts,
           std::span<const int> material_weights) {
  const std::optional<Counts> grid = rank_grid(counts, comm.size());
  const std::vector<int> mine =
      grid ? rectangle_of(counts, *grid, comm.rank()) : run_of(counts, comm.size(), comm.rank());
  comm.broadcast(seed.material_names);
  if (const parallel::Group makers(comm, mine.empty() ? 1 : 0); !mine.empty()) {
    makers.comm().broadcast(seed.vertices);
    makers.comm().broadcast(seed.elements);
    makers.comm().broadcast(seed.element_to_material);
  }
  Piece piece{.mesh = {.material_names = seed.material_names}};
  comm.agree([&] {
    if (!mine.empty()) piece = Tiling(std::move(seed), counts).make(mine);
  });
  if (grid) return piece;
  return balance(comm, std::move(piece), material_weights);
}

}  // namespace kaname::mesh
