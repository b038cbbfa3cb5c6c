#include "mesh/city/buildings.hpp"

#include <complex>
#include <map>

#include "core/error.hpp"
#include "mesh/city/plane.hpp"

namespace kaname::city {
namespace {

/// The lowest and the highest ground along a footprint's outline.
std::pair<double, double> ground_around(const Ground& ground, const Polygon& footprint) {
  std::vector<double> levels;
  for (const Ring& ring : footprint) {
    for (std::size_t i = 0; i < ring.size(); ++i) {
      for (const double share : {0.0, 0.25, 0.5, 0.75}) {
        levels.push_back(ground.level(0, between(ring[i], ring[(i + 1) % ring.size()], share)));
      }
    }
  }
  return {std::ranges::min(levels), std::ranges::max(levels)};
}

/// From the periods of a cantilever in shear and in bending, by Dunkerley's rule less its greatest error.
double least_vs(const Polygon& footprint, double height, double period) {
  constexpr double bar_over_shear_speed = 1.55;
  const double shear = 4 * height,
               bending = 1.79 * height * height / (bar_over_shear_speed * least_gyration(footprint));
  return std::max(shear, 0.9 * std::hypot(shear, bending)) / period;
}

/// All the overrides of one feature, the later winning.
BuildingOverride override_of(const BuildingMap& map, const Feature& feature) {
  BuildingOverride all;
  for (const BuildingOverride& one : map.overrides) {
    if (!feature.is_called(one.id)) continue;
    for (const auto value : {&BuildingOverride::height, &BuildingOverride::period, &BuildingOverride::density,
                             &BuildingOverride::damping, &BuildingOverride::foundation_depth}) {
      if (one.*value) all.*value = one.*value;
    }
  }
  return all;
}

void check_overrides(const BuildingMap& map, const Footprints& footprints,
                     std::vector<std::string>& warnings) {
  for (const BuildingOverride& one : map.overrides) {
    const auto is_meant = [&](const auto& building) {
      return building.id == one.id || building.name == one.id;
    };
    if (std::ranges::any_of(footprints.features, is_meant)) continue;
    const auto left_out = std::ranges::find_if(footprints.omitted, is_meant);
    if (left_out != footprints.omitted.end()) {
      if (left_out->reason != skipped_by_case)
        warnings.push_back(
            fmt::format("{} has no effect, as that building {}.", one.place, left_out->reason));
      continue;
    }
    if (one.skip && std::ranges::any_of(footprints.others, is_meant)) continue;
    throw InputError("{} is the id or name of no building in the model. `kaname check --json` lists them.",
                     one.place);
  }
}

void note_guesses(const BuildingMap& map, const mesh::Structures& structures,
                  std::vector<std::string>& warnings) {
  if (structures.guessed_heights > 0) {
    warnings.push_back(
        fmt::format("{}: {} of {} buildings have neither height nor storeys, and are taken as {:g} m high.",
                    map.name(), structures.guessed_heights, structures.kept, map.default_height));
  }
  const auto is_lost = [](const mesh::OmittedBuilding& one) {
    return !one.ignored && one.reason != skipped_by_case;
  };
  if (const auto first = std::ranges::find_if(structures.omitted, is_lost);
      first != structures.omitted.end()) {
    warnings.push_back(fmt::format(
        "{}: {} of its buildings in the model were skipped. The first, {}, {}. `kaname check` lists them "
        "all.",
        map.name(), std::ranges::count_if(structures.omitted, is_lost), first->id, first->reason));
  }
}

}  // namespace

double least_gyration(const Polygon& footprint) {
  Point first{}, second{};  // The moments of x and y, and of xx, yy and xy.
  const Point origin = at_level(footprint[0][0], 0);
  for (const Ring& ring : footprint) {
    for (std::size_t i = 0; i < ring.size(); ++i) {
      const Point a = at_level(ring[i], 0) - origin, b = at_level(ring[(i + 1) % ring.size()], 0) - origin;
      const double share = cross(a, b)[2] / 2 / area(footprint);
      const auto product = [&](int j, int k) {
        return (a[j] * a[k] + b[j] * b[k] + (a[j] + b[j]) * (a[k] + b[k])) / 12;
      };
      first = first + share / 3 * (a + b);
      second = second + share * Point{product(0, 0), product(1, 1), product(0, 1)};
    }
  }
  const Point central = second - Point{first[0] * first[0], first[1] * first[1], first[0] * first[1]};
  return std::sqrt((central[0] + central[1]) / 2 - std::hypot((central[0] - central[1]) / 2, central[2]));
}

double wall_angle(const Polygon& footprint) {
  std::complex<double> sum;
  double perimeter = 0;
  const Ring& ring = footprint[0];
  for (std::size_t i = 0; i < ring.size(); ++i) {
    const Point wall = at_level(ring[(i + 1) % ring.size()], 0) - at_level(ring[i], 0);
    sum += std::polar(norm(wall), 4 * std::atan2(wall[1], wall[0]));
    perimeter += norm(wall);
  }
  return std::abs(sum) > 0.05 * perimeter ? std::round(1e9 * std::arg(sum) / 4) / 1e9 : 0;
}

std::vector<Foundation> raise_buildings(const Plan& plan, const Ground& ground, Footprints footprints,
                                        mesh::Structures& structures, std::vector<std::string>& warnings) {
  const BuildingMap& map = *plan.buildings;
  check_overrides(map, footprints, warnings);
  const auto built_in = static_cast<int>(plan.material_names.size());
  std::vector<Foundation> foundations;
  std::map<std::string, int> id_to_uses;
  int shortened = 0;
  for (Feature& feature : footprints.features) {
    const BuildingOverride given = override_of(map, feature);
    const bool guessed = !given.height && !feature.height;
    const double height = given.height.value_or(feature.height.value_or(map.default_height));
    const double period = given.period.value_or(feature.period.value_or(map.period_per_metre * height));
    const double storeys = feature.storeys && !given.height ? *feature.storeys : height / map.storey_height;
    const double depth = given.foundation_depth.value_or(map.foundation_depth +
                                                         feature.basements.value_or(0) * map.storey_height);
    structures.guessed_heights += guessed ? 1 : 0;
    for (Piece& piece : feature.pieces) {
      const auto [low, high] = ground_around(ground, piece.footprint);
      const double room = 0.8 * (low - ground.base());
      shortened += depth > room ? 1 : 0;
      foundations.push_back({low - std::min(depth, room), map.foundation.value_or(built_in)});
      const double vs = least_vs(piece.footprint, height, period);
      std::string id = feature.id;
      while (++id_to_uses[id] > 1) id = fmt::format("{}#{}", id, id_to_uses[id]);
      structures.buildings.push_back(
          {.id = id,
           .name = feature.name,
           .footprint = std::move(piece.footprint),
           .map_footprint = std::move(piece.map_footprint),
           .inside = piece.inside,
           .base = high,
           .roof = high + height,
           .storeys = std::max(1, static_cast<int>(std::lround(storeys))),
           .height_is_guessed = guessed,
           .period = period,
           .material = built_in + static_cast<int>(foundations.size()),
           .vs = vs,
           .density = given.density.value_or(map.density),
           .damping = given.damping.value_or(map.damping),
           .basements = static_cast<int>(std::lround(feature.basements.value_or(0))),
           .year = feature.year,
           .structure = feature.structure,
           .code = feature.code,
           .period_is_stated = given.period || feature.period,
           .density_is_stated = given.density.has_value(),
           .damping_is_stated = given.damping.has_value()});
    }
  }
  if (shortened > 0) {
    warnings.push_back(fmt::format(
        "{} foundations would reach the model's base or nearly, and were shortened. Deepen the ground.",
        shortened));
  }
  structures.kept = footprints.kept;
  structures.outside = footprints.outside;
  structures.omitted = std::move(footprints.omitted);
  structures.others = std::move(footprints.others);
  structures.map_area = footprints.map_area;
  structures.crs = footprints.crs_name;
  note_guesses(map, structures, warnings);
  return foundations;
}

std::vector<mesh::Bounds> building_bounds(const std::vector<mesh::Building>& buildings) {
  std::vector<mesh::Bounds> boxes(buildings.size());
  std::ranges::transform(buildings, boxes.begin(), [](const mesh::Building& one) {
    return prism_bounds(one.footprint[0], one.base, one.roof);
  });
  return boxes;
}

}  // namespace kaname::city
