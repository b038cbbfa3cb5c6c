#include "io/cases/footings.hpp"

#include <map>
#include <numeric>
#include <set>

#include "core/error.hpp"
#include "io/cases/problem.hpp"
#include "io/cases/stick_design.hpp"
#include "mesh/balance.hpp"
#include "mesh/city/buildings.hpp"
#include "mesh/city/plane.hpp"
#include "mesh/geometry.hpp"
#include "mesh/topology.hpp"
#include "parallel/sharing.hpp"
#include "solver/fem/verticals.hpp"

namespace kaname::cases {
namespace {

constexpr double footing_level_tolerance = 1e-5;

/// Throws for what would be left in the air, or with no stick in its place.
void check_removal(const Case& input, const mesh::Structures& structures, const mesh::Mesh& mesh,
                   const std::vector<const mesh::Building*>& material_to_building) {
  constexpr double ground_above_base = 1;  // Terrain may bulge between the points at which the base was set.
  std::vector<bool> is_kept(mesh.vertices.size());
  for (std::size_t e = 0; e < mesh.elements.size(); ++e) {
    if (material_to_building[mesh.element_to_material[e]] != nullptr) continue;
    for (const int vertex : mesh.elements[e]) is_kept[vertex] = true;
  }
  for (std::size_t e = 0; e < mesh.elements.size(); ++e) {
    const mesh::Building* building = material_to_building[mesh.element_to_material[e]];
    if (building == nullptr) continue;
    if (structures.tile_size == mesh::Point2{} &&
        city::distance_to(building->footprint[0], city::in_plan(mesh::centre(mesh.corners(e)))) > 1) {
      throw InputError(
          "{}: does not tell where its tiles are, which sticks need. Make it again with kaname mesh.",
          input.mesh.file.string());
    }
    for (const int vertex : mesh.elements[e]) {
      if (!is_kept[vertex] || mesh.vertices[vertex][2] <= building->base + ground_above_base) continue;
      throw InputError(
          "{}: building {} touches another structure at {}, which a stick cannot. Move that, or skip the "
          "building.",
          input.sticks->place, building->id, mesh::to_text(mesh.vertices[vertex]));
    }
  }
}

/// The tiles of a model along one axis.
struct TileRow {
  TileRow(const mesh::Part& part, const mesh::Structures& structures, int axis)
      : start(part.origin[axis] + part.bounds.min[axis]),
        pitch(structures.tile_size[axis] > 0 ? structures.tile_size[axis]
                                             : part.bounds.max[axis] - part.bounds.min[axis]),
        count(static_cast<int>(std::lround((part.bounds.max[axis] - part.bounds.min[axis]) / pitch))),
        is_mirrored(structures.is_mirrored[axis]) {}

  int tile_at(double x) const { return std::clamp(static_cast<int>((x - start) / pitch), 0, count - 1); }
  /// From the first tile.
  double moved(double x, int tile) const {
    return is_mirrored && tile % 2 == 1 ? 2 * start + (tile + 1) * pitch - x : x + tile * pitch;
  }

  double start, pitch;
  int count;
  bool is_mirrored;
};

/// Those of the listed buildings in the tiles that this rank reaches into, with no faces yet.
std::vector<mesh::Footing> nearby_footings(const mesh::Part& part, const mesh::Structures& structures,
                                           const std::array<TileRow, 2>& rows,
                                           const std::vector<int>& listed) {
  std::set<std::array<int, 2>> tiles;
  for (std::size_t e = 0; e < part.mesh.elements.size(); ++e) {
    const Point at = part.origin + mesh::centre(part.mesh.corners(e));
    tiles.insert({rows[0].tile_at(at[0]), rows[1].tile_at(at[1])});
  }
  std::vector<mesh::Footing> footings;
  for (const auto& [i, j] : tiles) {
    for (const int k : listed) {
      const mesh::Building& building = structures.buildings[k];
      mesh::Footing& footing = footings.emplace_back(
          mesh::Footing{(std::int64_t{j} * rows[0].count + i) * std::ssize(structures.buildings) + k, k,
                        building.footprint, building.base});
      for (mesh::Ring& ring : footing.footprint) {
        for (mesh::Point2& corner : ring) corner = {rows[0].moved(corner[0], i), rows[1].moved(corner[1], j)};
      }
    }
  }
  return footings;
}

/// Keeps the footings that this rank has faces of.
void find_faces(const mesh::Part& part, std::vector<mesh::Footing>& footings) {
  std::vector<mesh::BoundaryFace> tops;
  std::vector<Point> centres;
  for (int e = 0; e < part.mesh.elements.size(); ++e) {
    for (const auto& corners : mesh::face_to_corners) {
      const std::array<Point, 3> p = mesh::points_of(part.mesh, {e, corners});
      const bool is_level =
          std::max(std::abs(p[1][2] - p[0][2]), std::abs(p[2][2] - p[0][2])) < footing_level_tolerance;
      if (!is_level || cross(p[1] - p[0], p[2] - p[0])[2] <= 0) continue;
      tops.push_back({e, corners, 2, 1});
      centres.push_back(part.origin + mesh::centre(p));
    }
  }
  fem::for_each_over(footings, centres, [&](int f, int top) {
    if (std::abs(centres[top][2] - footings[f].base) < footing_level_tolerance)
      footings[f].faces.push_back(tops[top]);
  });
  std::erase_if(footings, [](const mesh::Footing& one) { return one.faces.empty(); });
}

/// The integrals of 1, x, y, xx, yy and xy.
using AreaMoments = std::array<double, 6>;

/// About the footprint's first corner.
AreaMoments moments_of(const mesh::Part& part, const mesh::Footing& footing) {
  AreaMoments sums{};
  const Point shift = part.origin - city::at_level(footing.footprint[0][0], 0);
  for (const mesh::BoundaryFace& face : footing.faces) {
    const std::array<Point, 3> p = mesh::points_of(part.mesh, face);
    const double third = cross(p[1] - p[0], p[2] - p[0])[2] / 6;
    for (int k = 0; k < 3; ++k) {
      const Point middle = shift + 0.5 * (p[k] + p[(k + 1) % 3]);
      const double x = middle[0], y = middle[1];
      const AreaMoments values{1, x, y, x * x, y * y, x * y};
      for (int i = 0; i < sums.size(); ++i) sums[i] += third * values[i];
    }
  }
  return sums;
}

/// The ranks that share a footing add its parts in one order.
void measure_footings(const parallel::Communicator& comm, mesh::Part& part) {
  std::vector<parallel::Key> keys;
  std::vector<std::map<int, AreaMoments>> parts;
  for (const mesh::Footing& footing : part.footings) {
    keys.push_back({footing.id, 0});
    parts.push_back({{comm.rank(), moments_of(part, footing)}});
  }
  const parallel::PerRank<int> shared = parallel::find_shared(comm, keys);
  parallel::PerRank<AreaMoments> mail;
  for (const auto& [rank, places] : shared) {
    for (const int f : places) mail[rank].push_back(parts[f].at(comm.rank()));
  }
  for (const auto& [rank, theirs] : comm.exchange(mail)) {
    for (std::size_t k = 0; k < theirs.size(); ++k) parts[shared.at(rank)[k]][rank] = theirs[k];
  }
  for (std::size_t f = 0; f < parts.size(); ++f) {
    AreaMoments m{};
    for (const auto& [rank, one] : parts[f]) std::ranges::transform(m, one, m.begin(), std::plus());
    mesh::Footing& footing = part.footings[f];
    const double x = m[1] / m[0], y = m[2] / m[0];
    footing.is_own = parts[f].begin()->first == comm.rank();
    footing.area = m[0];
    footing.centre = {footing.footprint[0][0][0] - part.origin[0] + x,
                      footing.footprint[0][0][1] - part.origin[1] + y};
    footing.second_moments = {m[3] - m[0] * x * x, m[4] - m[0] * y * y, m[5] - m[0] * x * y};
  }
}

void check_footings(const parallel::Communicator& comm, const mesh::Part& part,
                    const mesh::Structures& structures, const std::vector<int>& listed, std::int64_t tiles) {
  constexpr double least_share = 0.2;
  std::vector<std::int64_t> counts(structures.buildings.size());
  for (const mesh::Footing& one : part.footings) {
    if (one.is_own && one.area > least_share * std::abs(city::area(one.footprint))) ++counts[one.building];
  }
  comm.sum(std::span(counts));
  for (const int k : listed) {
    if (counts[k] == tiles) continue;
    throw InputError(
        "building {} has lost its footing to another structure. Move that, or skip the building.",
        structures.buildings[k].id);
  }
}

}  // namespace

mesh::Piece without_buildings(const parallel::Communicator& comm, const Case& input,
                              const mesh::Structures& structures, mesh::Piece piece) {
  std::vector<const mesh::Building*> material_to_building(piece.mesh.material_names.size());
  for (const mesh::Building& building : structures.buildings)
    material_to_building.at(building.material) = &building;
  std::vector<bool> is_kept;
  for (const int material : piece.mesh.element_to_material)
    is_kept.push_back(material_to_building[material] == nullptr);
  if (comm.sum(std::int64_t{std::count(is_kept.begin(), is_kept.end(), false)}) == 0) return piece;
  comm.agree([&] { check_removal(input, structures, piece.mesh, material_to_building); });
  piece = mesh::marked_part(piece, is_kept);
  return evened_out(comm, input, std::move(piece));
}

std::vector<int> watched_buildings(const Case& input, const mesh::Structures& structures) {
  std::set<int> watched;
  for (const std::string& word : input.foundations) {
    bool is_found = false;
    for (int k = 0; k < structures.buildings.size(); ++k) {
      if (!is_called(structures.buildings[k], word)) continue;
      watched.insert(k);
      is_found = true;
    }
    if (is_found) continue;
    throw InputError(
        "{}: output.foundations has '{}', the id or name of no building in the model. `kaname check --json` "
        "lists them.",
        input.name, word);
  }
  return {watched.begin(), watched.end()};
}

void add_footings(const parallel::Communicator& comm, const Case& input, const mesh::Structures& structures,
                  dynamics::Problem& problem, std::vector<std::string>& warnings) {
  std::vector<int> listed = watched_buildings(input, structures);
  problem.sticks.resize(structures.buildings.size());
  if (input.sticks) {
    problem.sticks = design_sticks(*input.sticks, structures, warnings);
    listed.resize(structures.buildings.size());
    std::iota(listed.begin(), listed.end(), 0);
  }
  mesh::Part& part = problem.part;
  const std::array rows{TileRow(part, structures, 0), TileRow(part, structures, 1)};
  part.footings = nearby_footings(part, structures, rows, listed);
  find_faces(part, part.footings);
  for (mesh::Footing& footing : part.footings) {
    footing.roof = footing.base + problem.sticks[footing.building].height();
    footing.angle = city::wall_angle(footing.footprint);
  }
  measure_footings(comm, part);
  check_footings(comm, part, structures, listed, std::int64_t{rows[0].count} * rows[1].count);
}

}  // namespace kaname::cases
