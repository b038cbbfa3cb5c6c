#include "mesh/city/posts.hpp"

#include "mesh/city/box_tree.hpp"
#include "mesh/city/plane.hpp"
#include "mesh/geometry.hpp"

namespace kaname::city {
namespace {

constexpr double clearance = 0.01;
constexpr int no_cell = -1;

/// The loops of some faces, to be found by their place.
struct Loops {
  struct Entry {
    int face = 0;
    Ring in_plan;
    Point corner{};
    Point normal{};
  };

  /// `is_wanted` is given the face's normal, of unit length.
  Loops(const Complex& complex, bool (*is_wanted)(const Point&)) {
    std::vector<mesh::Bounds> boxes;
    for (int face = 0; face < complex.faces.size(); ++face) {
      for (const Complex::Loop& loop : complex.faces[face]) {
        std::vector<Point> points(loop.size());
        std::ranges::transform(loop, points.begin(), [&](int point) { return complex.points[point]; });
        Point normal{};
        for (std::size_t i = 2; i < points.size(); ++i)
          normal = normal + cross(points[i - 1] - points[0], points[i] - points[0]);
        if (!is_wanted(1 / norm(normal) * normal)) break;
        entries.push_back({face, Ring(points.size()), points[0], normal});
        std::ranges::transform(points, entries.back().in_plan.begin(), city::in_plan);
        boxes.push_back(mesh::bounds_of_points(points));
      }
    }
    tree = BoxTree(boxes);
  }

  std::vector<Entry> entries;
  BoxTree tree{{}};
};

mesh::Bounds bounds_of(const Post& post) { return prism_bounds(post.section, post.bottom, post.top); }

/// A height on a post at which it ends or meets a face.
struct Level {
  double z = 0;
  int face = -1;
  int cell_above = no_cell;
};

class PostSetter {
 public:
  PostSetter(Complex& complex, int last_ground)
      : complex_(complex),
        last_ground_(last_ground),
        loops_(complex, [](const Point& normal) { return std::abs(normal[2]) > 1e-9; }),
        face_to_cells_(complex.faces.size()) {
    for (int cell = 0; cell < complex.cells.size(); ++cell) {
      for (const int face : complex.cells[cell].faces) face_to_cells_[face].push_back(cell);
    }
  }

  void set(const Post& post) {
    const std::vector<Level> levels = levels_of(post);
    const auto is_filled = [&](std::size_t k) {
      if (k >= levels.size() - 1) return false;
      const int host = levels[k].cell_above;
      return post.is_column ? host == no_cell : host != no_cell && complex_.cells[host].label <= last_ground_;
    };
    Complex::Face outline_below;
    int cap_below = 0;
    for (std::size_t k = 0; k < levels.size(); ++k) {
      const bool fills_below = k > 0 && is_filled(k - 1);
      if (!fills_below && !is_filled(k)) continue;
      const int below = k > 0 ? levels[k - 1].cell_above : no_cell;
      const Complex::Face outline = add_outline(complex_, {post.section}, levels[k].z);
      const int cap = add_face(complex_, outline);
      if (levels[k].face < 0) {
        add_to(fills_below ? below : levels[k].cell_above, cap);
      } else {
        complex_.faces[levels[k].face].push_back(outline[0]);
        for (const int cell : face_to_cells_[levels[k].face]) {
          if (!(cell == levels[k].cell_above ? is_filled(k) : fills_below)) add_to(cell, cap);
        }
      }
      if (fills_below) {
        std::vector<int> faces = add_walls(complex_, outline_below, outline);
        for (const int wall : faces) add_to(below, wall);
        faces.insert(faces.end(), {cap_below, cap});
        complex_.cells.push_back({post.label, faces});
      }
      std::tie(outline_below, cap_below) = std::pair(outline, cap);
    }
  }

 private:
  void add_to(int cell, int face) {
    if (cell != no_cell) complex_.cells[cell].faces.push_back(face);
  }

  /// All the faces on a vertical line, from below.
  std::vector<Level> crossings(const Point2& at) const {
    std::vector<Level> found;
    for (const int k : loops_.tree.near({at_level(at, -HUGE_VAL), at_level(at, HUGE_VAL)})) {
      const auto& [face, ring, corner, normal] = loops_.entries[k];
      if (!encloses(ring, at)) continue;
      if (!found.empty() && found.back().face == face) {
        found.pop_back();  // The line runs through a hole.
      } else {
        found.push_back({corner[2] - dot(at_level(at, corner[2]) - corner, normal) / normal[2], face});
      }
    }
    std::ranges::sort(found, {}, &Level::z);
    int cell = no_cell;
    for (Level& level : found) {
      const std::vector<int>& cells = face_to_cells_[level.face];
      level.cell_above = cell = cells[0] != cell ? cells[0] : cells.size() > 1 ? cells[1] : no_cell;
    }
    return found;
  }

  std::vector<Level> levels_of(const Post& post) const {
    std::vector<Level> levels{{post.bottom}};
    // Off the axis, which may well lie over the edge of a tunnel's facet.
    for (const Level& level :
         crossings({post.at[0] + 0.0123 * post.radius, post.at[1] + 0.0371 * post.radius})) {
      if (level.z < post.bottom - same_level) {
        levels[0].cell_above = level.cell_above;
      } else if (level.z <= post.bottom + same_level) {
        levels[0] = level;
      } else if (level.z <= post.top + same_level) {
        levels.push_back(level);
      }
    }
    if (levels.back().z < post.top - same_level) levels.push_back({post.top});
    return levels;
  }

  Complex& complex_;
  int last_ground_;
  Loops loops_;
  std::vector<std::vector<int>> face_to_cells_;
};

}  // namespace

std::vector<bool> find_lone(const std::vector<Post>& posts, const Complex& obstacles) {
  const Loops walls(obstacles, [](const Point& normal) { return std::hypot(normal[0], normal[1]) > 1e-9; });
  std::vector<mesh::Bounds> boxes(posts.size());
  std::ranges::transform(posts, boxes.begin(), bounds_of);
  const BoxTree others(boxes);
  std::vector<bool> is_lone(posts.size());
  for (int k = 0; k < posts.size(); ++k) {
    const Post& post = posts[k];
    const auto meets_wall = [&](int wall) {
      return distance_to(walls.entries[wall].in_plan, post.at) < post.radius + clearance;
    };
    const auto meets_post = [&](int other) {
      return other != k && distance(posts[other].at, post.at) < posts[other].radius + post.radius + clearance;
    };
    is_lone[k] = std::ranges::none_of(walls.tree.near(boxes[k], clearance), meets_wall) &&
                 std::ranges::none_of(others.near(boxes[k], clearance), meets_post);
  }
  return is_lone;
}

// Posts that stand over one another cross different faces, so each finds its own as they were.
void set_posts(Complex& complex, const std::vector<Post>& posts, int last_ground) {
  if (posts.empty()) return;
  PostSetter setter(complex, last_ground);
  for (const Post& post : posts) setter.set(post);
}

}  // namespace kaname::city
