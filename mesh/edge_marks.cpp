#include "mesh/edge_marks.hpp"

#include <cmath>
#include <map>
#include <optional>

#include "core/random.hpp"
#include "mesh/geometry.hpp"
#include "mesh/topology.hpp"

namespace kaname::mesh {
namespace {

/// Names a point of the sides by its place, which opposite sides have in common.
std::optional<parallel::Key> key_in_sides(Point at, const Bounds& bounds) {
  const double tolerance = plane_tolerance(bounds);
  at = at - bounds.min;
  bool is_in_side = false;
  for (const int axis : {0, 1}) {
    if (at[axis] > tolerance && at[axis] < bounds.max[axis] - bounds.min[axis] - tolerance) continue;
    is_in_side = true;
    at[axis] = 0;
  }
  if (!is_in_side) return std::nullopt;
  const double grain = 1.37 * tolerance;  // No round number, so that planned points are not at its edges.
  const auto cell = [&](int axis) { return std::llround(at[axis] / grain); };
  return parallel::Key{static_cast<std::int64_t>(Random(cell(0) << 24 | cell(1), cell(2)).bits() >> 1), -1};
}

}  // namespace

EdgeMarks::EdgeMarks(const parallel::Communicator& comm, const Piece& piece, const Bounds& bounds)
    : comm_(comm), element_to_marks_(piece.mesh.elements.size()) {
  const Mesh& mesh = piece.mesh;
  const Edges edges(mesh);
  std::vector<std::int32_t> edge_to_mark(edges.size(), -1);
  std::vector<parallel::Key> keys;
  std::map<parallel::Key, std::int32_t> side_key_to_mark;
  const auto new_mark = [&](std::int32_t a, std::int32_t b) {
    const auto next = static_cast<std::int32_t>(keys.size());
    const std::optional<parallel::Key> place =
        key_in_sides(0.5 * (mesh.vertices[a] + mesh.vertices[b]), bounds);
    const std::int32_t mark = place ? side_key_to_mark.try_emplace(*place, next).first->second : next;
    if (mark == next)
      keys.push_back(
          place.value_or(parallel::Key{piece.vertex_ids[std::min(a, b)], piece.vertex_ids[std::max(a, b)]}));
    return mark;
  };
  for (std::size_t e = 0; e < mesh.elements.size(); ++e) {
    for (int k = 0; k < 6; ++k) {
      const std::int32_t a = mesh.elements[e][edge_to_corners[k][0]],
                         b = mesh.elements[e][edge_to_corners[k][1]];
      std::int32_t& mark = edge_to_mark[edges.between(a, b)];
      if (mark < 0) mark = new_mark(a, b);
      element_to_marks_[e][k] = mark;
    }
  }
  is_set_.resize(keys.size());
  if (comm.size() > 1) shared_ = parallel::find_shared(comm, keys);
}

EdgeSet EdgeMarks::of(std::size_t element) const {
  EdgeSet edges = 0;
  for (int k = 0; k < 6; ++k) edges |= is_set_[element_to_marks_[element][k]] ? 1U << k : 0;
  return edges;
}

void EdgeMarks::request(std::size_t element, EdgeSet edges) {
  for (int k = 0; k < 6; ++k) {
    const std::int32_t mark = element_to_marks_[element][k];
    if ((edges >> k & 1) != 0 && !is_set_[mark]) requested_.push_back(mark);
  }
}

bool EdgeMarks::agree() {
  if (comm_.sum(std::int64_t{std::ssize(requested_)}) == 0) return false;
  for (const std::int32_t mark : std::exchange(requested_, {})) is_set_[mark] = true;
  parallel::PerRank<std::int32_t> mail;
  for (const auto& [rank, marks] : shared_) {
    for (std::int32_t place = 0; place < marks.size(); ++place) {
      if (is_set_[marks[place]]) mail[rank].push_back(place);
    }
  }
  for (const auto& [rank, places] : comm_.exchange(mail)) {
    for (const std::int32_t place : places) is_set_[shared_.at(rank)[place]] = true;
  }
  return true;
}

}  // namespace kaname::mesh
