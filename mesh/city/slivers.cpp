#include <algorithm>

#include "mesh/city/refinement.hpp"
#include "mesh/topology.hpp"

namespace kaname::city {
namespace {

/// An operation must raise the least shape of its star by this factor.
constexpr double least_gain = 1.03;
/// Below this shape, an element is worth a new vertex.
constexpr double desperate = 0.08;

/// The best apex that has been tried for a star.
class Search {
 public:
  Search(Editor& editor, std::vector<int> hub)
      : editor_(editor), star_(editor.star(std::move(hub))), best_(least_gain * star_.worst) {}

  bool join_to_rim() {
    for (const int vertex : star_.rim) consider(editor_.apex_at(vertex));
    return apply();
  }

  /// A pattern search from the hub's middle, in steps towards the rim. Those keep to ridges and planes.
  bool join_to_new_point() {
    Point from{};
    for (const int vertex : star_.hub) from = from + 1.0 / star_.hub.size() * editor_.position(vertex);
    best_ = editor_.try_join(star_, {from}, 0);
    if (best_ > 0) apex_ = {from};
    for (const double step : {0.3, 0.15, 0.15, 0.05}) {
      for (const int vertex : star_.rim) consider_step(from, vertex, step);
      for (const int vertex : star_.hub) consider_step(from, vertex, step);
      if (apex_) from = apex_->at;
    }
    return best_ > least_gain * star_.worst && apply();
  }

 private:
  void consider(const Apex& apex) {
    if (const double shape = editor_.try_join(star_, apex, best_); shape > 0) {
      best_ = shape;
      apex_ = apex;
    }
  }
  void consider_step(const Point& from, int towards, double step) {
    consider(editor_.apex_near(star_, from + step * (editor_.position(towards) - from)));
  }
  bool apply() {
    if (apex_) editor_.join(star_, *apex_);
    return apex_.has_value();
  }

  Editor& editor_;
  Star star_;
  double best_;
  std::optional<Apex> apex_;
};

/// Tries the cheap operations first, and stops at the first that helps.
void mend(Editor& editor, int element) {
  const mesh::Tetrahedron t = editor.mesh().elements[element];
  for (const auto& [i, j] : mesh::edge_to_corners) {
    if (Search(editor, {t[i], t[j]}).join_to_rim()) return;
  }
  for (const auto& [i, j, k] : mesh::face_to_corners) {
    if (Search(editor, {t[i], t[j], t[k]}).join_to_rim()) return;
  }
  for (const int vertex : t) {
    Search search(editor, {vertex});
    if (search.join_to_rim() || search.join_to_new_point()) return;
  }
  if (editor.shape(element) > desperate) return;
  for (const auto& [i, j] : mesh::edge_to_corners) {
    if (Search(editor, {t[i], t[j]}).join_to_new_point()) return;
  }
}

void split_longest_edge(Editor& editor, int element) {
  const mesh::Tetrahedron t = editor.mesh().elements[element];
  const auto [i, j] = std::ranges::max(mesh::edge_to_corners, {}, [&](const auto& edge) {
    return norm(editor.position(t[edge[0]]) - editor.position(t[edge[1]]));
  });
  if (editor.is_kept(std::array{t[i], t[j]})) return editor.split_in_sides(t[i], t[j]);
  const Star star = editor.star({t[i], t[j]});
  const Apex middle{0.5 * (editor.position(t[i]) + editor.position(t[j]))};
  const Apex dropped = editor.apex_near(star, middle.at);
  editor.join(star, editor.try_join(star, dropped, star.worst / 3) > 0 ? dropped : middle);
}

}  // namespace

void split_large_elements(Editor& editor) {
  for (int start = -1; start < editor.time();) {
    start = editor.time();
    const int count = editor.element_count();
    for (int e = 0; e < count; ++e) {
      if (editor.is_too_large(e)) split_longest_edge(editor, e);
    }
  }
}

void remove_slivers(Editor& editor, double target) {
  constexpr int passes = 12;
  int seen = -1;  // What has not changed since then has been tried in vain.
  for (int pass = 0; pass < passes && seen < editor.time(); ++pass) {
    std::vector<std::pair<double, int>> poor;
    for (int e = 0; e < editor.element_count(); ++e) {
      if (editor.shape(e) < target && editor.last_change(e) > seen) poor.emplace_back(editor.shape(e), e);
    }
    seen = editor.time();
    std::ranges::sort(poor);
    for (const auto& [shape, element] : poor) {
      if (editor.shape(element) == shape) mend(editor, element);
    }
    if (pass >= 2) target = std::max(0.7 * target, desperate);
  }
}

}  // namespace kaname::city
