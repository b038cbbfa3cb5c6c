#include "mesh/city/plane.hpp"
#include "mesh/city/refinement.hpp"
#include "mesh/geometry.hpp"

namespace kaname::city {
namespace {

/// A vertex that cannot move counts as on a horizon that passes within this share of an edge.
constexpr double snap_share = 0.04;

/// An edge that a horizon crosses.
struct Crossing {
  int near = 0;
  int far = 0;
  double share = 0;  ///< Of the way from `near` to `far`; at most a half.
  double length = 0;
};

class Cutter {
 public:
  Cutter(Editor& editor, int horizon) : editor_(editor), sheet_(horizon) {
    const Ground& ground = editor.ground();
    const double noise = 1e-9 * (std::abs(ground.base()) + std::abs(ground.horizons[0].highest));
    for (const Point& vertex : editor.mesh().vertices) {
      heights_.push_back(std::abs(height(vertex)) < noise ? 0 : height(vertex));
    }
    find_crossings();
  }

  /// Moving a vertex onto the horizon spares all the cuts around it.
  void draw_vertices_in() {
    std::ranges::stable_sort(crossings_, {}, &Crossing::share);
    for (const Crossing& crossing : crossings_) {
      if (!is_open(crossing) || editor_.is_kept({&crossing.near, 1})) continue;
      const Star star = editor_.star({crossing.near});
      const Apex apex{point_of(crossing)};
      const double least = std::min(crossing.share < 0.2 ? 0.1 : 0.2, 0.7 * star.worst);
      if (editor_.try_join(star, apex, least) > 0) {
        editor_.join(star, apex);
      } else if (crossing.share > snap_share ||
                 std::abs(heights_[crossing.near]) >
                     snap_share * editor_.ground().sizes[std::max(sheet_, 1)]) {
        continue;
      }
      heights_[crossing.near] = 0;
    }
  }

  /// Gives the new vertices.
  std::vector<int> split_edges() {
    std::ranges::stable_sort(crossings_, std::greater(), &Crossing::length);
    std::vector<int> added;
    for (const Crossing& crossing : crossings_) {
      if (!is_open(crossing)) continue;
      added.push_back(editor_.join(editor_.star({crossing.near, crossing.far}), {point_of(crossing)}));
      heights_.push_back(0);
    }
    return added;
  }

  void sort_elements() {
    for (int e = 0; e < editor_.element_count(); ++e) {
      if (!is_undecided(e)) continue;
      double sum = 0;
      for (const int vertex : editor_.mesh().elements[e]) sum += heights_[vertex];
      const bool is_above = (sum != 0 ? sum : height(mesh::centre(editor_.mesh().corners(e)))) > 0;
      editor_.relabel(e, is_above ? sheet_ : std::max(editor_.label(e), sheet_ + 1));
      if (is_above && sheet_ == 0) editor_.remove(e);
    }
  }

 private:
  double height(const Point& point) const {
    return point[2] - editor_.ground().level(sheet_, in_plan(point));
  }
  bool is_undecided(int e) const {
    return editor_.label(e) >= sheet_ && editor_.label(e) <= editor_.ground().layers();
  }
  bool is_open(const Crossing& crossing) const {
    return heights_[crossing.near] * heights_[crossing.far] < 0;
  }
  Point point_of(const Crossing& crossing) const {
    const Point& near = editor_.position(crossing.near);
    return near + crossing.share * (editor_.position(crossing.far) - near);
  }

  void find_crossings() {
    std::vector<std::pair<int, int>> edges;
    for (int e = 0; e < editor_.element_count(); ++e) {
      const mesh::Tetrahedron& t = editor_.mesh().elements[e];
      for (const auto& [i, j] : mesh::edge_to_corners) {
        if (is_undecided(e) && is_open({t[i], t[j]})) edges.emplace_back(std::minmax(t[i], t[j]));
      }
    }
    std::ranges::sort(edges);
    edges.erase(std::unique(edges.begin(), edges.end()), edges.end());
    for (const auto& [a, b] : edges) {
      Crossing crossing{a, b, 0.5, norm(editor_.position(a) - editor_.position(b))};
      for (int halving = 2; halving < 45; ++halving) {
        crossing.share += std::ldexp(height(point_of(crossing)) * heights_[a] > 0 ? 1 : -1, -halving);
      }
      if (crossing.share > 0.5) crossing = {b, a, 1 - crossing.share, crossing.length};
      crossings_.push_back(crossing);
    }
  }

  Editor& editor_;
  int sheet_;
  std::vector<double> heights_;  ///< Of the vertices above the horizon; zero for those on it.
  std::vector<Crossing> crossings_;
};

/// Collapses a vertex into a neighbour that is nearer than the size there calls for.
bool merge_away(Editor& editor, int vertex, const SizeField& size) {
  const Star star = editor.star({vertex});
  const double reach = size(editor.position(vertex));
  double best = std::min(0.9 * star.worst, 0.3);
  std::optional<Apex> chosen;
  for (const int other : star.rim) {
    if (norm(editor.position(other) - editor.position(vertex)) > 0.8 * reach) continue;
    if (const double shape = editor.try_join(star, editor.apex_at(other), best); shape > 0) {
      best = shape;
      chosen = editor.apex_at(other);
    }
  }
  if (chosen) editor.join(star, *chosen);
  return chosen.has_value();
}

}  // namespace

void cut_along(Editor& editor, int horizon, const SizeField& size) {
  Cutter cutter(editor, horizon);
  cutter.draw_vertices_in();
  std::vector<int> added = cutter.split_edges();
  cutter.sort_elements();
  editor.limit_size(horizon, editor.ground().sizes[horizon]);
  if (added.empty()) return;
  for (int round = 0; round < 3; ++round) {
    std::erase_if(added, [&](int vertex) { return merge_away(editor, vertex, size); });
    if (round == 1) remove_slivers(editor, 0.15);
  }
}

}  // namespace kaname::city
