#include "mesh/city/assembly.hpp"

#include <numeric>

#include "core/error.hpp"
#include "mesh/city/box_tree.hpp"
#include "mesh/city/plane.hpp"
#include "mesh/city/posts.hpp"
#include "mesh/geometry.hpp"

namespace kaname::city {
namespace {

mesh::Bounds bounds_around(std::span<const Point> points, double margin) {
  const mesh::Bounds tight = mesh::bounds_of_points(points);
  const Point room{margin, margin, margin};
  return {tight.min - room, tight.max + room};
}

std::vector<mesh::Bounds> cell_bounds(const Complex& complex) {
  std::vector<mesh::Bounds> all;
  for (const Complex::Cell& cell : complex.cells) {
    std::vector<Point> points;
    for (const int face : cell.faces) {
      for (const int point : complex.faces[face][0]) points.push_back(complex.points[point]);
    }
    all.push_back(mesh::bounds_of_points(points));
  }
  return all;
}

/// Whether a horizon can be a plane of the geometry: one that makes no thin slices and meets no building.
bool is_plain(const Site& site, int horizon) {
  const double z = site.ground.horizons[horizon].lowest;
  const double margin = 0.04 * std::min(site.ground.sizes[horizon], site.ground.sizes[horizon + 1]);
  const Horizon& terrain = site.ground.horizons[0];
  const auto grazes = [&](const Point& point) {
    return std::abs(point[2] - z) > same_level && std::abs(point[2] - z) < margin / 2;
  };
  const auto meets = [&](const mesh::Tunnel& tunnel) {
    const mesh::Bounds bounds = bounds_around(tunnel.axis, 0.55 * tunnel.diameter + margin);
    return bounds.min[2] < z && z < bounds.max[2];
  };
  return site.ground.horizons[horizon].is_flat() && z > site.ground.base() &&
         z < terrain.lowest - (terrain.is_flat() ? 0 : margin) &&
         std::ranges::all_of(site.foundations,
                             [&](const Foundation& one) { return z < one.bottom - margin; }) &&
         std::ranges::none_of(site.works.posts,
                              [&](const Post& one) {
                                return grazes({0, 0, one.bottom}) || grazes({0, 0, one.top});
                              }) &&
         std::ranges::none_of(site.works.hollows.points, grazes) &&
         std::ranges::none_of(site.works.boxes.points, grazes) &&
         std::ranges::none_of(site.plan.tunnels, meets);
}

/// Above the terrain and all structures.
double sky_level(const Site& site) {
  double top = site.ground.horizons[0].highest;
  for (const mesh::Building& building : site.buildings) top = std::max(top, building.roof);
  for (const Post& post : site.works.posts) top = std::max(top, post.top);
  for (const Complex* complex : {&site.works.hollows, &site.works.boxes}) {
    top = std::max(top, mesh::bounds_of_points(complex->points).max[2]);
  }
  return top + std::min(site.ground.sizes[1], top - site.ground.base());
}

Complex stack_slabs(const Site& site, double sky) {
  const Ground& ground = site.ground;
  const Polygon window{rectangle({}, site.plan.size)};
  Complex slabs;
  double top = sky;
  int label = ground.horizons[0].is_flat() ? Complex::empty : 0;
  for (int horizon = 0; horizon <= ground.layers(); ++horizon) {
    const double z = ground.horizons[horizon].lowest;
    const bool divides = horizon == 0 ? ground.horizons[0].is_flat()
                                      : horizon == ground.layers() || (z < top && is_plain(site, horizon));
    if (!divides) continue;
    add_prism(slabs, window, z, top, label);
    top = z;
    label = horizon + 1;
  }
  return slabs;
}

void append(Complex& whole, const Complex& part) {
  for (Complex::Cell cell : part.cells) {
    for (int& face : cell.faces) face += static_cast<int>(whole.faces.size());
    whole.cells.push_back(cell);
  }
  for (Complex::Face face : part.faces) {
    for (Complex::Loop& loop : face) {
      for (int& point : loop) point += static_cast<int>(whole.points.size());
    }
    whole.faces.push_back(face);
  }
  whole.points.insert(whole.points.end(), part.points.begin(), part.points.end());
}

void add_building(Complex& complex, const Site& site, int k) {
  const mesh::Building& building = site.buildings[k];
  add_prism(complex, building.footprint, site.foundations[k].bottom, building.base,
            site.ground.label_of(site.foundations[k].material));
  add_prism(complex, building.footprint, building.base, building.roof,
            site.ground.label_of(building.material));
}

/// The posts, by how they come into the complex.
struct SortedPosts {
  std::vector<Post> lone;
  Complex piles, columns;  ///< Those that meet a wall or each other.
};

SortedPosts sort_posts(const Site& site, Complex obstacles) {
  constexpr std::size_t max_fragmented =
      2000;  // The time of Boolean operations grows faster than their solids.
  const std::vector<Post>& posts = site.works.posts;
  if (posts.empty()) return {};
  append(obstacles, site.works.hollows);
  append(obstacles, site.works.boxes);
  for (int k = 0; k < site.buildings.size(); ++k) add_building(obstacles, site, k);
  const std::vector<bool> is_lone = find_lone(posts, obstacles);
  const BoxTree boxes(cell_bounds(site.works.boxes));
  const Horizon& terrain = site.ground.horizons[0];
  SortedPosts sorted;
  for (std::size_t k = 0; k < posts.size(); ++k) {
    const Post& post = posts[k];
    // The air over flat ground and the inside of a box are voids like a station's.
    const bool meets_other_void = post.is_column
                                      ? !boxes.near(prism_bounds(post.section, post.bottom, post.top)).empty()
                                      : terrain.is_flat() && post.top > terrain.lowest + same_level;
    if (!is_lone[k] || meets_other_void) {
      add_prism(post.is_column ? sorted.columns : sorted.piles, {post.section}, post.bottom, post.top,
                post.label);
    } else if (encloses(rectangle({}, site.plan.size), post.at)) {
      sorted.lone.push_back(post);
    }
  }
  if (const std::size_t count = sorted.piles.cells.size() + sorted.columns.cells.size();
      count > max_fragmented) {
    throw InputError(
        "{} piles and columns touch a wall, a tunnel, the edge of a foundation or each other, or stand in "
        "the air, but at most {} may. Move them clear.",
        count, max_fragmented);
  }
  return sorted;
}

/// Sets buildings that touch nothing into a complex. Boolean operations would take minutes for a district.
class Setter {
 public:
  /// `top` is the level of the complex's lid: flat ground, or else the sky.
  Setter(Complex& complex, const Ground& ground, double top) : complex_(complex), ground_(ground) {
    const auto is_on_top = [&](int point) { return std::abs(complex.points[point][2] - top) < same_level; };
    for (int cell = 0; cell < complex.cells.size(); ++cell) {
      for (const int face : complex.cells[cell].faces) {
        const bool is_ground = complex.cells[cell].label <= ground.layers();
        if (is_ground && std::ranges::all_of(complex.faces[face][0], is_on_top)) add_lid(face, cell);
      }
    }
  }

  /// One that stands in another's courtyard must come after it.
  void set(const mesh::Building& building, const Foundation& foundation) {
    const auto [face, cell] = host_at(building.inside);
    const Complex::Face bottom = add_outline(complex_, building.footprint, foundation.bottom),
                        base = add_outline(complex_, building.footprint, building.base),
                        roof = add_outline(complex_, building.footprint, building.roof);
    std::vector<int> below = add_walls(complex_, bottom, base), above = add_walls(complex_, base, roof);
    below.push_back(add_face(complex_, bottom));
    above.push_back(add_face(complex_, roof));
    std::vector<int>& around = complex_.cells[cell].faces;
    around.insert(around.end(), below.begin(), below.end());
    if (ground_.horizons[0].is_flat()) {
      complex_.faces[face].push_back(base[0]);
      for (std::size_t hole = 1; hole < base.size(); ++hole) {
        around.push_back(add_face(complex_, {base[hole]}));
        add_lid(around.back(), cell);
      }
    } else {
      around.insert(around.end(), above.begin(), above.end());
    }
    below.push_back(add_face(complex_, base));
    above.push_back(below.back());
    complex_.cells.push_back({ground_.label_of(foundation.material), below});
    complex_.cells.push_back({ground_.label_of(building.material), above});
  }

 private:
  struct Lid {
    Polygon polygon;  ///< Without the holes of buildings.
    int face, cell;
  };

  void add_lid(int face, int cell) {
    Lid& lid = lids_.emplace_back(Lid{{}, face, cell});
    for (const Complex::Loop& loop : complex_.faces[face]) {
      Ring& ring = lid.polygon.emplace_back();
      for (const int point : loop) ring.push_back(in_plan(complex_.points[point]));
    }
  }

  std::pair<int, int> host_at(const Point2& at) const {
    const auto lid = std::find_if(lids_.rbegin(), lids_.rend() - 1,
                                  [&](const Lid& one) { return encloses(one.polygon, at); });
    return {lid->face, lid->cell};
  }

  Complex& complex_;
  const Ground& ground_;
  std::vector<Lid> lids_;
};

}  // namespace

Complex assemble(const Site& site) {
  const Ground& ground = site.ground;
  const double sky = sky_level(site);
  Complex solids = stack_slabs(site, sky);
  const auto slabs = static_cast<int>(solids.cells.size());
  const SortedPosts posts = sort_posts(site, solids);
  std::vector<mesh::Bounds> cells;
  for (const Complex* part : {&posts.piles, &site.works.hollows, &posts.columns, &site.works.boxes})
    std::ranges::copy(cell_bounds(*part), std::back_inserter(cells));
  const BoxTree works(cells);
  append(solids, posts.piles);
  std::vector<int> order(site.buildings.size()), lone;
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](int i) { return -signed_area(site.buildings[i].footprint[0]); });
  for (const int i : order) {
    const mesh::Building& building = site.buildings[i];
    // A courtyard may hold something that is cut out of the ground's surface, and must then be cut with it.
    const double bottom = building.footprint.size() > 1 ? ground.base() : site.foundations[i].bottom;
    if (works.near(prism_bounds(building.footprint[0], bottom, building.roof), 0.01).empty()) {
      lone.push_back(i);
    } else {
      add_building(solids, site, i);
    }
  }
  for (const Complex* part : {&site.works.hollows, &posts.columns, &site.works.boxes}) append(solids, *part);
  Complex complex = mesher().fragment(solids, slabs);
  Setter setter(complex, ground, ground.horizons[0].is_flat() ? ground.horizons[0].lowest : sky);
  for (const int i : lone) setter.set(site.buildings[i], site.foundations[i]);
  set_posts(complex, posts.lone, ground.layers());
  return complex;
}

}  // namespace kaname::city
