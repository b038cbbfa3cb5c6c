#pragma once

#include <filesystem>
#include <functional>

#include "core/point.hpp"
#include "io/maps/tags.hpp"

/// Buildings as CityGML and CityJSON have them, in the file's own order of axes.
namespace kaname::maps {

/// A plane polygon in space: its outline, and then its holes.
using Facet = std::vector<std::vector<Point>>;

/// A building or one of its parts.
struct CityObject {
  Tags tags;                  ///< The attributes, and the object's `id`.
  std::vector<Facet> ground;  ///< Its footprint or its ground surfaces, if it has them.
  std::map<int, std::vector<Facet>> detail_to_facets;  ///< By level of detail, in which 0 is flat.
  bool is_broken = false;                              ///< Whether a corner cannot be read.
};

/// Is given the file's name for its coordinate system, and a building followed by all its parts.
using TakeBuilding = std::function<void(const std::string& crs, const std::vector<CityObject>& objects)>;

/// These read nothing but the file. They throw InputError.
void read_city_gml(const std::filesystem::path& path, const TakeBuilding& take);
/// One CityJSON object, which may be followed by features, one a line.
void read_city_json(const std::string& text, const std::string& name, const TakeBuilding& take);

}  // namespace kaname::maps
