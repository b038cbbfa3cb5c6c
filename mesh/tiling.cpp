#include "mesh/tiling.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/error.hpp"
#include "mesh/balance.hpp"
#include "mesh/geometry.hpp"
#include "mesh/ties.hpp"
#include "mesh/topology.hpp"
#include "parallel/group.hpp"
#include "parallel/numbering.hpp"

namespace kaname::mesh {
namespace {

/// For each vertex in the lower side along `axis`, its image in the upper side; -1 for other vertices.
std::vector<std::int32_t> match_sides(const Mesh& mesh, int axis) {
  Part part{
      .mesh = mesh, .bounds = bounds_of(mesh), .vertex_ids = std::vector<std::int64_t>(mesh.vertices.size())};
  std::iota(part.vertex_ids.begin(), part.vertex_ids.end(), 0);
  part.faces = find_surface(mesh, connect(mesh)).bounding;
  if (const auto unmatched = tie_sides(parallel::Communicator::self(), part, {axis == 0, axis == 1})) {
    throw InputError(
        "the mesh cannot be tiled in {0}: the side face at {1} has no match in the opposite side. Make the "
        "model and its mesh periodic in {0}, or leave out mesh.tile.",
        "xy"[axis], to_text(*unmatched));
  }
  std::vector<std::int32_t> lower_to_upper(mesh.vertices.size(), -1);
  for (std::int32_t upper = 0; upper < mesh.vertices.size(); ++upper) {
    if (const std::int64_t lower = part.vertex_images[upper][axis]; lower >= 0) lower_to_upper[lower] = upper;
  }
  return lower_to_upper;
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

Tiling::Tiling(Mesh seed, Counts counts) : seed_(std::move(seed)), counts_(counts) {
  const Bounds bounds = bounds_of(seed_);
  pitch_ = bounds.max - bounds.min;
  for (const int axis : {0, 1}) {
    lower_to_upper_[axis] =
        counts[axis] > 1 ? match_sides(seed_, axis) : std::vector<std::int32_t>(seed_.vertices.size(), -1);
  }
  for (int kind = 0; kind < 4; ++kind) {
    new_before_[kind] = {0};
    for (std::size_t v = 0; v < seed_.vertices.size(); ++v) {
      const bool is_old =
          (kind % 2 == 1 && lower_to_upper_[0][v] >= 0) || (kind / 2 == 1 && lower_to_upper_[1][v] >= 0);
      new_before_[kind].push_back(new_before_[kind].back() + (is_old ? 0 : 1));
    }
  }
}

// The position too is that in the first tile, so that all ranks have the same bits.
Lots::Vertex Tiling::vertex_of(Counts place, std::int32_t vertex) const {
  for (const int axis : {0, 1}) {
    const std::int32_t upper = lower_to_upper_[axis][vertex];
    if (place[axis] == 0 || upper < 0) continue;
    --place[axis];
    return vertex_of(place, upper);
  }
  const auto in_row = [&](int row, std::int64_t tiles) -> std::int64_t {
    const int kind = row > 0 ? 2 : 0;
    return tiles == 0 ? 0 : new_before_[kind].back() + (tiles - 1) * new_before_[kind + 1].back();
  };
  const auto [i, j] = place;
  const std::int64_t in_rows = j == 0 ? 0 : in_row(0, counts_[0]) + (j - 1) * in_row(1, counts_[0]);
  return {in_rows + in_row(j, i) + new_before_[(i > 0 ? 1 : 0) + (j > 0 ? 2 : 0)][vertex],
          seed_.vertices[vertex] + Point{i * pitch_[0], j * pitch_[1], 0}};
}

Piece Tiling::make(std::span<const int> tiles) const {
  Lots lots;
  for (const int tile : tiles) {
    std::vector<Lots::Vertex>& vertices = lots.vertices[tile];
    for (std::int32_t v = 0; v < seed_.vertices.size(); ++v)
      vertices.push_back(vertex_of({tile % counts_[0], tile / counts_[0]}, v));
    std::vector<Lots::Element>& elements = lots.elements[tile];
    const std::int64_t count = std::ssize(seed_.elements);
    for (std::int64_t e = 0; e < count; ++e)
      elements.push_back({tile * count + e, seed_.elements[e], seed_.element_to_material[e]});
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
