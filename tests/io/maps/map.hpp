#pragma once

#include "core/file.hpp"
#include "tests/mesh/city/site.hpp"
#include "tests/support/cases.hpp"

namespace kaname::city {

using testing::ElementsAre;
using testing::HasSubstr;

class Map : public City {
 protected:
  /// In a model of 100 by 100 m whose coordinates are the file's.
  Footprints read(const std::vector<std::string>& features, BuildingMap map = {}) const {
    map.files = {write_map(features)};
    map.centre = {50, 50};
    return maps().read_footprints(map, {100, 100});
  }

  std::vector<double> sample(const std::string& name, const Point2& size, const std::vector<Point2>& points,
                             std::optional<Anchor> anchor = std::nullopt) {
    return maps().sample_grid(scratch.path() / name, {.size = size}, anchor, points, grid_warnings);
  }

  std::vector<std::string> grid_warnings;
};

inline double area_of(const Feature& feature) {
  double sum = 0;
  for (const Piece& piece : feature.pieces) sum += area(piece.footprint);
  return sum;
}

inline std::vector<std::string> reasons(const std::vector<mesh::OmittedBuilding>& omitted) {
  std::vector<std::string> list(omitted.size());
  std::ranges::transform(omitted, list.begin(), [](const auto& one) { return one.id + " " + one.reason; });
  return list;
}

inline std::vector<std::string> heights(const Footprints& found) {
  std::vector<std::string> list(found.features.size());
  std::ranges::transform(found.features, list.begin(), [](const Feature& one) {
    return fmt::format("{} {:.3g}", one.id, one.height.value_or(0));
  });
  return list;
}

}  // namespace kaname::city
