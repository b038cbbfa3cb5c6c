#include "mesh/city/solids.hpp"

#include <numbers>

#include "core/error.hpp"
#include "mesh/city/outline.hpp"
#include "mesh/city/plane.hpp"

namespace kaname::city {
namespace {

constexpr int pile_sides = 8;
/// The longest that an element in a wall may be, in thicknesses of that wall.
constexpr double wall_slenderness = 4;
/// Likewise at a round lining, in widths of its facets. Longer ones make saturated ground press too hard on
/// it.
constexpr double facet_slenderness = 4.5;

Point unit(const Point& vector) { return 1 / norm(vector) * vector; }

/// Along, to the left, and up.
std::array<Point, 3> axes_along(const Point& direction) {
  const Point along = unit(direction), left = unit(cross({0, 0, 1}, along));
  return {along, left, cross(along, left)};
}

/// A regular polygon with a circle's area, and its first corner on the second axis.
Ring round_section(double diameter, int sides) {
  const double angle = 2 * std::numbers::pi / sides,
               radius = diameter / 2 * std::sqrt(angle / std::sin(angle));
  Ring ring(sides);
  for (int i = 0; i < sides; ++i) ring[i] = {-radius * std::sin(i * angle), radius * std::cos(i * angle)};
  return ring;
}

/// Closes a run of outlines of the same shape.
void add_tube(Complex& complex, const std::vector<Complex::Face>& outlines, int label) {
  Complex::Cell cell{label, {add_face(complex, outlines.front()), add_face(complex, outlines.back())}};
  for (std::size_t i = 1; i < outlines.size(); ++i) {
    std::ranges::copy(add_walls(complex, outlines[i - 1], outlines[i]), std::back_inserter(cell.faces));
  }
  complex.cells.push_back(cell);
}

/// Each corner runs parallel to the axis, up to the plane that halves the next bend. So all faces are plane.
void add_bore(Complex& complex, const mesh::Tunnel& tunnel, const std::vector<Point>& axis, double diameter,
              int label) {
  const std::array<Point, 3> axes = axes_along(axis[1] - axis[0]);
  std::vector<Complex::Face> outlines(axis.size(), Complex::Face(1));
  for (const auto& [left, up] : round_section(diameter, tunnel.sides)) {
    Point corner = axis[0] + left * axes[1] + up * axes[2];
    for (std::size_t i = 0; i < axis.size(); ++i) {
      if (i > 0) {
        const Point along = unit(axis[i] - axis[i - 1]);
        const Point normal = i + 1 < axis.size() ? along + unit(axis[i + 1] - axis[i]) : along;
        const double length = dot(axis[i] - corner, normal) / dot(along, normal);
        if (!(length > 0.05 * diameter)) {
          throw InputError(
              "tunnel \"{}\" bends too sharply for its diameter between points {} and {} of its axis. Space "
              "them further apart.",
              tunnel.name, i, i + 1);
        }
        corner = corner + length * along;
      }
      outlines[i][0].push_back(static_cast<int>(complex.points.size()));
      complex.points.push_back(corner);
    }
  }
  add_tube(complex, outlines, label);
}

struct Shaper {
  const Plan& plan;
  int first_label;
  Works works;

  bool reaches_side(const Point2& at) const {
    return at[0] <= 0 || at[1] <= 0 || at[0] >= plan.size[0] || at[1] >= plan.size[1];
  }

  /// An end on or past a side is drawn further out, and so left open. Others move in by `inset`.
  std::vector<Point> axis_of(const mesh::Tunnel& tunnel, double inset) const {
    std::vector<Point> axis = tunnel.axis;
    for (int end = 0; end < 2; ++end) {
      const double shift = reaches_side(in_plan(axis[0])) ? 4 * tunnel.diameter - inset : -inset;
      axis[0] = axis[0] + shift * unit(axis[0] - axis[1]);
      std::ranges::reverse(axis);
    }
    return axis;
  }

  void add_zone(const Point& from, const Point& to, double width, double height, double size, int material) {
    works.size_boxes.push_back({0.5 * (from + to),
                                axes_along(to - from),
                                {norm(to - from) / 2, width / 2, height / 2},
                                std::min(size, plan.material_to_size[material])});
  }

  void add_zone(const mesh::Bounds& box, double size, int material) {
    const Point sides = box.max - box.min, middle = 0.5 * (box.min + box.max), half{sides[0] / 2, 0, 0};
    add_zone(middle - half, middle + half, sides[1], sides[2], size, material);
  }

  Post& add_post(const Ring& section, const Point2& at, double bottom, double top, int material) {
    return works.posts.emplace_back(
        Post{section, at, distance(section[0], at), bottom, top, first_label + material});
  }

  void add_pile(const mesh::Pile& pile) {
    Ring section = round_section(pile.diameter, pile_sides);
    for (Point2& corner : section) corner = {corner[0] + pile.head[0], corner[1] + pile.head[1]};
    add_post(section, in_plan(pile.head), pile.tip[2], pile.head[2], pile.material);
    const Point middle = 0.5 * (pile.head + pile.tip), half{pile.diameter / 2, 0, 0};
    add_zone(middle - half, middle + half, pile.diameter, pile.head[2] - pile.tip[2], 1.5 * pile.diameter,
             pile.material);
  }

  void add_lining(const mesh::Tunnel& tunnel) {
    add_bore(works.hollows, tunnel, axis_of(tunnel, 0), tunnel.diameter, first_label + tunnel.material);
    const double facet = std::numbers::pi * tunnel.diameter / tunnel.sides;
    const double size =
        std::min({tunnel.diameter / 2, 2 * wall_slenderness * tunnel.lining, facet_slenderness * facet});
    for (std::size_t i = 1; i < tunnel.axis.size(); ++i) {
      add_zone(tunnel.axis[i - 1], tunnel.axis[i], tunnel.diameter, tunnel.diameter, size, tunnel.material);
    }
  }

  /// A rectangle between two points of a station's plan, turned as the station is.
  static Polygon strip(const mesh::Station& station, const Point2& from, const Point2& to, double width,
                       double inset) {
    const std::array<Point, 3> axes = axes_along(at_level(station.to, 0) - at_level(station.from, 0));
    const Point start = at_level(from, 0) + inset * axes[0], end = at_level(to, 0) - inset * axes[0];
    const Point left = (width / 2 - inset) * axes[1];
    return {{in_plan(start - left), in_plan(end - left), in_plan(end + left), in_plan(start + left)}};
  }

  static Polygon inside_of(const mesh::Station& s) {
    return s.outline.empty() ? strip(s, s.from, s.to, s.width, s.wall)
                             : Polygon{inset(s.outline, s.wall).value_or(Ring())};
  }

  void add_shell(const mesh::Station& s) {
    const Polygon outside = s.outline.empty() ? strip(s, s.from, s.to, s.width, 0) : Polygon{s.outline};
    add_prism(works.hollows, outside, s.bottom, s.top, first_label + s.material);
    add_prism(works.hollows, inside_of(s), s.bottom + s.wall, s.top - s.wall, Complex::empty);
    const double middle = (s.bottom + s.top) / 2, size = wall_slenderness * s.wall;
    if (s.outline.empty())
      return add_zone(at_level(s.from, middle), at_level(s.to, middle), s.width, s.top - s.bottom, size,
                      s.material);
    add_zone(prism_bounds(s.outline, s.bottom, s.top), size, s.material);
    works.size_boxes.back().outline = s.outline;
  }

  void add_interior(const mesh::Station& s) {
    for (const double z : s.floors)
      add_prism(works.hollows, inside_of(s), z - s.slab / 2, z + s.slab / 2, first_label + s.material);
    for (const Point2& at : s.columns) {
      add_post(strip(s, at, at, 0, -s.column / 2)[0], at, s.bottom + s.wall, s.top - s.wall, s.material)
          .is_column = true;
      const Point middle = at_level(at, (s.bottom + s.top) / 2), half{s.column / 2, 0, 0};
      add_zone(middle - half, middle + half, s.column, s.top - s.bottom - 2 * s.wall, 2 * s.column,
               s.material);
    }
  }

  void add_box(const mesh::Box& box) {
    const auto add = [&](double inset, int label) {
      const Point shift{inset, inset, inset}, min = box.min + shift, max = box.max - shift;
      add_prism(works.boxes, {rectangle(in_plan(min), in_plan(max))}, min[2], max[2], label);
    };
    add(0, first_label + box.material);
    if (box.wall) add(*box.wall, Complex::empty);
    add_zone({box.min, box.max}, wall_slenderness * box.wall.value_or(std::ranges::min(box.max - box.min)),
             box.material);
  }
};

}  // namespace

Complex::Face add_outline(Complex& complex, const Polygon& polygon, double z) {
  Complex::Face loops;
  for (const Ring& ring : polygon) {
    Complex::Loop& loop = loops.emplace_back();
    for (const Point2& corner : ring) {
      loop.push_back(static_cast<int>(complex.points.size()));
      complex.points.push_back(at_level(corner, z));
    }
  }
  return loops;
}

int add_face(Complex& complex, Complex::Face face) {
  complex.faces.push_back(std::move(face));
  return static_cast<int>(complex.faces.size()) - 1;
}

std::vector<int> add_walls(Complex& complex, const Complex::Face& from, const Complex::Face& to) {
  std::vector<int> walls;
  for (std::size_t loop = 0; loop < from.size(); ++loop) {
    const Complex::Loop &a = from[loop], &b = to[loop];
    for (std::size_t i = 0; i < a.size(); ++i) {
      const std::size_t next = (i + 1) % a.size();
      walls.push_back(add_face(complex, {{a[i], a[next], b[next], b[i]}}));
    }
  }
  return walls;
}

void add_prism(Complex& complex, const Polygon& polygon, double bottom, double top, int label) {
  add_tube(complex, {add_outline(complex, polygon, bottom), add_outline(complex, polygon, top)}, label);
}

double SizeBox::distance(const Point& point) const {
  Point beyond{};
  for (int i = 0; i < 3; ++i) beyond[i] = std::max(std::abs(dot(point - centre, axes[i])) - reach[i], 0.0);
  return outline.empty() ? norm(beyond) : std::hypot(distance_to(outline, in_plan(point)), beyond[2]);
}

mesh::Bounds SizeBox::bounds() const {
  Point half{};
  for (int i = 0; i < 9; ++i) half[i / 3] += reach[i % 3] * std::abs(axes[i % 3][i / 3]);
  return {centre - half, centre + half};
}

// A station's void takes away the linings that enter it, and a tunnel's void opens the station's walls.
Works shape_works(const Plan& plan, const std::vector<mesh::Pile>& piles, int first_label) {
  Shaper shaper{plan, first_label};
  for (const mesh::Pile& pile : piles) shaper.add_pile(pile);
  for (const mesh::Tunnel& tunnel : plan.tunnels) shaper.add_lining(tunnel);
  for (const mesh::Station& station : plan.stations) shaper.add_shell(station);
  for (const mesh::Tunnel& tunnel : plan.tunnels) {
    add_bore(shaper.works.hollows, tunnel, shaper.axis_of(tunnel, tunnel.lining),
             tunnel.diameter - 2 * tunnel.lining, Complex::empty);
  }
  for (const mesh::Station& station : plan.stations) shaper.add_interior(station);
  for (const mesh::Box& box : plan.boxes) shaper.add_box(box);
  return std::move(shaper.works);
}

}  // namespace kaname::city
