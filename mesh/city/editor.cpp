#include "mesh/city/editor.hpp"

#include <utility>

#include "mesh/city/plane.hpp"
#include "mesh/quality.hpp"
#include "mesh/subdivision.hpp"
#include "mesh/topology.hpp"

namespace kaname::city {
namespace {

/// How far a curved horizon's face may move, in element sizes, and the cosine of how far it may turn.
constexpr double max_shift = 0.08, max_turn = 0.9;
constexpr double sliver = 0.05;

bool holds(const auto& vertices, int vertex) { return std::ranges::find(vertices, vertex) != vertices.end(); }

/// An element's shape, or less if it is poor and would turn much poorer if it were refined.
double worth_of(const std::array<Point, 4>& corners) {
  constexpr double poor = 0.08, tolerated_loss = 1.3;
  const double shape = mesh::shape(corners);
  return shape < poor ? std::min(shape, tolerated_loss * mesh::Subdivision(corners).worst_eighth()) : shape;
}

bool is_level(const Star::Wall& wall) { return std::abs(wall.normal[2]) > 1 - 1e-14; }

Point normal_of(const Point& a, const Point& b, const Point& c) {
  const Point normal = cross(b - a, c - a);
  return 1 / norm(normal) * normal;
}

}  // namespace

Editor::Editor(mesh::Mesh mesh, const Ground& ground, int labels)
    : mesh_{std::move(mesh.vertices)},
      ground_(ground),
      label_to_volume_(labels, HUGE_VAL),
      vertex_to_elements_(mesh_.vertices.size()),
      vertex_to_time_(mesh_.vertices.size()) {
  for (std::size_t e = 0; e < mesh.elements.size(); ++e) add(mesh.elements[e], mesh.element_to_material[e]);
}

bool Editor::is_too_large(int element) const {
  return label(element) != removed &&
         mesh::signed_volume(mesh_.corners(element)) > label_to_volume_[label(element)];
}

bool Editor::is_kept(std::span<const int> vertices) const {
  for (int side = 0; side < 4; ++side) {
    const double length = kept_lengths_[side / 2];
    const auto is_in_side = [&](int v) {
      return std::abs(position(v)[side / 2] - side % 2 * length) < 1e-9 * length;
    };
    if (std::ranges::all_of(vertices, is_in_side)) return true;
  }
  return false;
}

std::vector<int> Editor::likes_of(int vertex) {
  const auto place_of = [&](int v) {
    constexpr double grain = 1.37e-6;  // No round number, so that planned corners are not at its edges.
    std::array<long long, 3> place{};
    for (int c = 0; c < 3; ++c) {
      const bool is_far = c < 2 && std::abs(position(v)[c] - kept_lengths_[c]) < grain;
      place[c] = is_far ? 0 : std::llround(position(v)[c] / grain);
    }
    return place;
  };
  for (int& v = listed_vertices_; v < mesh_.vertices.size(); ++v) {
    if (is_kept({&v, 1})) place_to_likes_[place_of(v)].push_back(v);
  }
  return place_to_likes_.at(place_of(vertex));
}

void Editor::split_in_sides(int from, int to) {
  const Point span = position(to) - position(from);
  const std::vector<int> ends = likes_of(to);
  for (const int a : likes_of(from)) {
    for (const int b : ends) {
      const bool is_like =
          is_kept(std::array{a, b}) && norm(position(b) - position(a) - span) < 1e-6 * norm(span);
      if (const Star edge = star({a, b}); is_like && !edge.elements.empty())
        join(edge, {0.5 * (position(a) + position(b))});
    }
  }
}

int Editor::last_change(int element) const {
  int last = 0;
  for (const int vertex : mesh_.elements[element]) last = std::max(last, vertex_to_time_[vertex]);
  return last;
}

Star Editor::star(std::vector<int> hub) const {
  Star star{.hub = std::move(hub)};
  star.elements.reserve(32);
  for (const int e : vertex_to_elements_[star.hub[0]]) {
    if (!std::ranges::all_of(star.hub, [&](int vertex) { return holds(mesh_.elements[e], vertex); }))
      continue;
    star.elements.push_back(e);
    star.largest = std::max(star.largest, mesh::signed_volume(mesh_.corners(e)));
  }
  if (star.elements.empty()) return star;
  std::ranges::sort(star.elements, {}, [&](int e) { return std::pair(shapes_[e], e); });
  star.worst = shapes_[star.elements[0]];
  find_rim(star);
  if (!is_enclosed(star)) find_walls(star);
  return star;
}

void Editor::find_walls(Star& star) const {
  struct Side {
    std::uint64_t key;  ///< Its two vertices beside the hub's first.
    std::array<int, 3> vertices;
    int label;
  };
  std::vector<Side> sides;
  sides.reserve(3 * star.elements.size());
  for (const int e : star.elements) {
    const mesh::Tetrahedron& t = mesh_.elements[e];
    for (int face = 0; face < 4; ++face) {
      if (holds(star.hub, t[face])) continue;
      const auto [a, b, c] = mesh::face_to_corners[face];
      const std::uint64_t one = t[a] == star.hub[0] ? t[c] : t[a], other = t[b] == star.hub[0] ? t[c] : t[b];
      sides.push_back({std::min(one, other) << 32 | std::max(one, other), {t[a], t[b], t[c]}, label(e)});
    }
  }
  std::ranges::sort(sides, {}, &Side::key);
  for (std::size_t i = 0; i < sides.size(); ++i) {
    const Side& side = sides[i];
    const bool is_inner = i + 1 < sides.size() && sides[i + 1].key == side.key;
    const int other = is_inner ? sides[++i].label : 0;
    if (is_inner && other == side.label) continue;
    const auto [a, b, c] = side.vertices;
    const Point normal = normal_of(position(a), position(b), position(c));
    const int upper = std::min(side.label, other), lower = std::max(side.label, other);
    const bool in_sheet = upper < lower && lower <= ground_.layers() && (is_inner || normal[2] > 1e-6);
    star.walls.push_back({side.vertices, {upper, lower}, normal, in_sheet ? upper : -1});
  }
}

void Editor::find_rim(Star& star) const {
  is_listed_.resize(mesh_.vertices.size());
  star.rim.reserve(star.elements.size() + 3);
  for (const int vertex : star.hub) is_listed_[vertex] = 1;
  for (const int e : star.elements) {
    for (const int vertex : mesh_.elements[e]) {
      if (std::exchange(is_listed_[vertex], 1) == 0) star.rim.push_back(vertex);
    }
  }
  for (const std::vector<int>* vertices : {&star.hub, &star.rim}) {
    for (const int vertex : *vertices) is_listed_[vertex] = 0;
  }
}

// By Euler's formula, a rim that closes around a vertex, an edge or a face has so many elements.
bool Editor::is_enclosed(const Star& star) const {
  const std::size_t closed = star.hub.size() == 1   ? 2 * star.rim.size() - 4
                             : star.hub.size() == 2 ? star.rim.size()
                                                    : 2;
  return star.elements.size() == closed &&
         std::ranges::all_of(star.elements, [&](int e) { return label(e) == label(star.elements[0]); });
}

Apex Editor::apex_near(const Star& star, Point point) const {
  int horizon = -1;
  bool are_level = true;
  for (const Star::Wall& wall : star.walls) {
    if (wall.horizon < 0) continue;
    if (horizon >= 0 && wall.horizon != horizon) return {point};
    horizon = wall.horizon;
    are_level = are_level && is_level(wall);
  }
  if (are_level) return {point};
  point[2] = ground_.level(horizon, in_plan(point));
  return {.at = point, .on_sheet = true};
}

bool Editor::keeps(const Star& star, const Star::Wall& wall, const Apex& apex) const {
  const Point offset = apex.at - position(wall.vertices[0]);
  const double shift = std::abs(dot(offset, wall.normal));
  if (shift <= 1e-9 * norm(offset) || holds(wall.vertices, apex.vertex)) return true;
  const auto joins_apex = [&](const Star::Wall& other) {
    return other.labels == wall.labels && other.horizon == wall.horizon && holds(other.vertices, apex.vertex);
  };
  if (wall.horizon < 0) return false;
  // Where an uneven surface just misses a structure's vertex, it may be drawn to that to be rid of a sliver.
  const bool is_drawn = star.worst < sliver && apex.vertex >= 0 && !is_level(wall) &&
                        shift < max_shift / 4 * ground_.sizes[wall.labels[1]];
  if (shift > max_shift * ground_.sizes[wall.labels[1]] ||
      !(apex.on_sheet || is_drawn || std::ranges::any_of(star.walls, joins_apex))) {
    return false;
  }
  return std::ranges::all_of(star.hub, [&](int gone) {
    const auto corner = [&](int i) {
      return wall.vertices[i] == gone ? apex.at : position(wall.vertices[i]);
    };
    return dot(normal_of(corner(0), corner(1), corner(2)), wall.normal) > max_turn;
  });
}

double Editor::try_join(const Star& star, const Apex& apex, double floor) const {
  if (is_kept(star.hub)) return 0;
  if (!std::ranges::all_of(star.walls, [&](const Star::Wall& wall) { return keeps(star, wall, apex); }))
    return 0;
  double worst = HUGE_VAL;
  for (const int e : star.elements) {
    if (holds(mesh_.elements[e], apex.vertex)) continue;
    for (int corner = 0; corner < 4; ++corner) {
      if (!holds(star.hub, mesh_.elements[e][corner])) continue;
      std::array<Point, 4> corners = mesh_.corners(e);
      corners[corner] = apex.at;
      const double volume = mesh::signed_volume(corners);
      if (volume <= 0) return 0;
      if (volume > label_to_volume_[label(e)] && (volume > star.largest || !is_too_large(e))) return 0;
      worst = std::min(worst, worth_of(corners));
      if (worst <= floor) return 0;
    }
  }
  return worst == HUGE_VAL ? 0 : worst;
}

int Editor::join(const Star& star, const Apex& apex) {
  ++time_;
  int vertex = apex.vertex;
  if (vertex < 0 && star.hub.size() == 1) {
    mesh_.vertices[vertex = star.hub[0]] = apex.at;
  } else if (vertex < 0) {
    vertex = static_cast<int>(mesh_.vertices.size());
    mesh_.vertices.push_back(apex.at);
    vertex_to_elements_.emplace_back();
    vertex_to_time_.push_back(0);
  }
  for (const int e : star.elements) {
    const mesh::Tetrahedron old = mesh_.elements[e];
    const int own = label(e);
    remove(e);
    for (int corner = 0; corner < 4 && !holds(old, apex.vertex); ++corner) {
      if (!holds(star.hub, old[corner])) continue;
      mesh::Tetrahedron joined = old;
      joined[corner] = vertex;
      add(joined, own);
    }
  }
  return vertex;
}

void Editor::add(const mesh::Tetrahedron& element, int label) {
  if (unused_.empty()) {
    unused_.push_back(element_count());
    mesh_.elements.emplace_back();
    mesh_.element_to_material.emplace_back();
    shapes_.emplace_back();
  }
  const int e = unused_.back();
  unused_.pop_back();
  mesh_.elements[e] = element;
  relabel(e, label);
  shapes_[e] = worth_of(mesh_.corners(e));
  for (const int vertex : element) {
    vertex_to_elements_[vertex].push_back(e);
    vertex_to_time_[vertex] = time_;
  }
}

void Editor::remove(int element) {
  for (const int vertex : mesh_.elements[element]) std::erase(vertex_to_elements_[vertex], element);
  relabel(element, removed);
  shapes_[element] = 1;
  unused_.push_back(element);
}

mesh::Mesh Editor::finish() && {
  mesh::Mesh done{std::move(mesh_.vertices)};
  for (int e = 0; e < element_count(); ++e) {
    if (label(e) == removed) continue;
    done.elements.push_back(mesh_.elements[e]);
    done.element_to_material.push_back(label(e));
  }
  return done;
}

}  // namespace kaname::city
