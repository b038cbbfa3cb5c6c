#include "mesh/city/sizing.hpp"

#include "core/error.hpp"
#include "mesh/city/box_tree.hpp"
#include "mesh/city/plane.hpp"

namespace kaname::city {
namespace {

/// How fast sizes grow with the distance from a finer layer or a structure.
constexpr double grading = 0.6;
/// Gmsh's target over the largest size allowed. Its elements scatter, and the largest are split afterwards.
constexpr double aim = 0.9;
/// Beyond this, meshing on one core takes hours and tens of gigabytes.
constexpr double max_city_elements = 3e7;

void check_size(const Site& site, const std::vector<double>& sizes) {
  double cubes = 0;
  for (int layer = 1; layer <= site.ground.layers(); ++layer) {
    cubes += site.ground.volumes[layer] / std::pow(sizes[layer], 3);
  }
  for (const mesh::Building& building : site.buildings) {
    cubes += area(building.footprint) * (building.roof - building.base) /
             std::pow(sizes[site.ground.label_of(building.material)], 3);
  }
  for (const SizeBox& zone : site.works.size_boxes) {
    const Point cells = 2 / zone.size * zone.reach;
    cubes += (cells[0] + 1) * (cells[1] + 1) * (cells[2] + 1);
  }
  if (8 * cubes <= max_city_elements) return;
  throw InputError(
      "the model would have about {:.2g} elements, but at most {:.0g} are meshed at once. Check the units, "
      "coarsen [mesh], or mesh it coarsely and set mesh.refine_to.",
      8 * cubes, max_city_elements);
}

class Sizes {
 public:
  explicit Sizes(const Site& site) : site_(site), buildings_(building_bounds(site.buildings)) {
    std::vector<mesh::Bounds> boxes;
    for (const SizeBox& zone : site.works.size_boxes) {
      boxes.push_back(zone.bounds());
      finest_zone_ = std::min(finest_zone_, zone.size);
    }
    zones_ = BoxTree(boxes);
  }

  double operator()(const Point& point) const {
    const Ground& ground = site_.ground;
    double top = ground.level(0, in_plan(point));
    double size =
        point[2] > top + 1e-6 ? above_ground(point) : norm(at_level(site_.plan.size, top - ground.base()));
    for (int layer = 1; layer <= ground.layers(); ++layer) {
      const double bottom = ground.level(layer, in_plan(point));
      if (bottom >= top) continue;
      size =
          std::min(size, ground.sizes[layer] + grading * std::max({point[2] - top, bottom - point[2], 0.0}));
      top = bottom;
    }
    size *= aim;
    double reach = (size - finest_zone_) / grading;
    zones_.visit_near({point, point}, reach, [&](int k) {
      const SizeBox& zone = site_.works.size_boxes[k];
      size = std::min(size, zone.size + grading * zone.distance(point));
      reach = (size - finest_zone_) / grading;
    });
    return size;
  }

 private:
  /// What bending adds to a tower's speed allows larger elements, but not beside the narrow faces of its
  /// outline.
  double in_building(const mesh::Building& building, const Point2& at) const {
    constexpr double slenderness = 6;
    double size = site_.plan.size_for(building.vs);
    for (const Ring& ring : building.footprint) {
      for (std::size_t i = 0; i < ring.size(); ++i) {
        const Point2 &from = ring[i], &to = ring[(i + 1) % ring.size()];
        if (const double beside = slenderness * distance(from, to); beside < size)
          size = std::min(size, beside + grading * distance_to_edge(from, to, at));
      }
    }
    return std::max(size, site_.plan.size_for(4 * (building.roof - building.base) / building.period));
  }

  double above_ground(const Point& point) const {
    constexpr double on_wall = 0.01;
    double size = HUGE_VAL;
    buildings_.visit_near({point, point}, on_wall, [&](int k) {
      const mesh::Building& building = site_.buildings[k];
      if (distance_to(building.footprint[0], in_plan(point)) < on_wall)
        size = std::min(size, in_building(building, in_plan(point)));
    });
    const bool is_beside_buildings = size == HUGE_VAL && !site_.buildings.empty();
    return is_beside_buildings ? site_.plan.size_for(4 / site_.plan.buildings->period_per_metre) : size;
  }

  const Site& site_;
  BoxTree buildings_;
  BoxTree zones_{{}};
  double finest_zone_ = HUGE_VAL;
};

}  // namespace

std::vector<double> label_sizes(const Site& site) {
  std::vector<double> sizes = site.ground.sizes;
  sizes.insert(sizes.end(), site.plan.material_to_size.begin(), site.plan.material_to_size.end());
  sizes.push_back(site.plan.size_for(foundation_vs));
  for (const mesh::Building& building : site.buildings) sizes.push_back(site.plan.size_for(building.vs));
  check_size(site, sizes);
  return sizes;
}

SizeField size_field(const Site& site) { return Sizes(site); }

}  // namespace kaname::city
