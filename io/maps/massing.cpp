#include "io/maps/massing.hpp"

#include "mesh/city/plane.hpp"

namespace kaname::maps {
namespace {

/// Smaller parts are dormers, chimneys and porches, and parts whose heights are nearer than this are one.
constexpr double least_wing = 30, like_height = 0.25;
/// A small part that is over twice as tall as its neighbour is a tower, unless it is smaller than this.
constexpr double least_tower = 10;
/// A part that starts higher above the foot of one beneath it stands on that.
constexpr double raised = 5;

/// The lowest and the highest point of the coarsest solid.
std::optional<std::pair<double, double>> levels_of(const CityObject& object) {
  const auto solid = object.detail_to_facets.upper_bound(0);
  if (solid == object.detail_to_facets.end()) return std::nullopt;
  std::pair levels{HUGE_VAL, -HUGE_VAL};
  for (const Facet& facet : solid->second) {
    for (const std::vector<Point>& ring : facet) {
      for (const Point& corner : ring)
        levels = {std::min(levels.first, corner[2]), std::max(levels.second, corner[2])};
    }
  }
  return levels.first < levels.second ? std::optional(levels) : std::nullopt;
}

Shape shadow_of(const std::vector<Facet>& facets) {
  constexpr double of_a_wall = 0.01, seam = 0.02;  // Widths in plan, in metres.
  std::vector<Polygon> polygons;
  for (const Facet& facet : facets) {
    Polygon polygon;
    for (const std::vector<Point>& ring : facet) {
      city::Ring flat(ring.size());
      std::ranges::transform(ring, flat.begin(), city::in_plan);
      if (flat.size() > 1 && flat.front() == flat.back()) flat.pop_back();
      double perimeter = 0;
      for (std::size_t i = 0; i < flat.size(); ++i)
        perimeter += city::distance(flat[i], flat[(i + 1) % flat.size()]);
      if (2 * std::abs(city::signed_area(flat)) > of_a_wall * perimeter) polygon.push_back(std::move(flat));
      if (polygon.empty()) break;
    }
    if (!polygon.empty()) polygons.push_back(std::move(polygon));
  }
  return Shape(polygons).repaired().grown(seam).grown(-seam);
}

Shape plan_of(const CityObject& object) {
  Shape plan = shadow_of(object.ground);
  if (plan.area() > 0 || object.detail_to_facets.empty()) return plan;
  const auto solid = object.detail_to_facets.upper_bound(0);
  return shadow_of(
      (solid != object.detail_to_facets.end() ? solid : object.detail_to_facets.begin())->second);
}

/// The level from which the part is carried by those others that state a height, as basements do not.
double foot_of(const Mass& part, const std::vector<CityObject>& objects,
               const std::vector<std::optional<double>>& heights) {
  const double own = levels_of(objects[part.object]).value().first;
  double foot = own;
  for (std::size_t k = 0; k < objects.size(); ++k) {
    const auto levels = heights[k] ? levels_of(objects[k]) : std::nullopt;
    if (levels && levels->first < std::min(foot, own - raised) &&
        (part.plan - plan_of(objects[k])).area() < part.plan.area() / 2)
      foot = levels->first;
  }
  return foot;
}

std::vector<Mass> parts_of(const std::vector<CityObject>& objects,
                           const std::vector<std::optional<double>>& heights) {
  double base = HUGE_VAL;
  for (const CityObject& object : objects)
    base = std::min(base, levels_of(object).value_or(std::pair{base, base}).first);
  std::vector<Mass> parts;
  for (int k = static_cast<int>(objects.size()) - 1; k >= 0; --k) {
    const auto levels = levels_of(objects[k]);
    if (k == 0 && !levels && !parts.empty()) continue;  // It is only the outline of its parts.
    Mass part{k, plan_of(objects[k]), heights[k]};
    if (levels && !part.height) {
      part.height = levels->second - base;
    } else if (levels && levels->first > base + raised) {
      *part.height += levels->first - foot_of(part, objects, heights);
    }
    if (!part.height) part.height = heights[0];
    if (part.plan.area() > 0) parts.push_back(part);
  }
  std::ranges::stable_sort(parts, std::greater(), [](const Mass& part) { return part.plan.area(); });
  return parts;
}

}  // namespace

std::vector<Mass> masses_of(const std::vector<CityObject>& objects,
                            const std::vector<std::optional<double>>& heights) {
  constexpr double touching = 0.5;
  std::vector<Mass> masses;
  for (const Mass& part : parts_of(objects, heights)) {
    const auto takes_it_in = [&](const Mass& mass) {
      const double own = mass.height.value_or(0), other = part.height.value_or(own);
      return (part.plan.area() < (other > 2 * own ? least_tower : least_wing) ||
              std::abs(other - own) <= like_height * own) &&
             mass.plan.distance(part.plan) < touching;
    };
    if (const auto host = std::ranges::find_if(masses, takes_it_in); host != masses.end()) {
      host->plan = Shape::united({host->plan, part.plan});
    } else {
      masses.push_back(part);
    }
  }
  for (Mass& mass : masses) {
    for (const Mass& other : masses) {
      if (other.height > mass.height) mass.plan = mass.plan - other.plan;
    }
  }
  std::erase_if(masses, [](const Mass& mass) { return mass.plan.area() == 0; });
  return masses;
}

}  // namespace kaname::maps
