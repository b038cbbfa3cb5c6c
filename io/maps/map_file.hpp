#pragma once

#include <memory>

#include "io/maps/drawing.hpp"

namespace kaname::maps {

/// Throws InputError if there are more features than are read for one model.
void check_feature_count(std::size_t count, const std::string& name);
inline constexpr std::size_t max_features = 1'000'000;

/// The features of a map. Coordinates are given with east or longitude first.
class MapFile {
 public:
  virtual ~MapFile() = default;

  /// All that may reach into the window, on its side of the date line, and those that have no place. With no
  /// window, all the buildings. Throws InputError.
  virtual std::vector<Drawing> read(const std::optional<Extent>& window) const = 0;

  std::string crs;
  Extent extent;
  int whole_buildings = 0;  ///< Those that have a `Drawing::whole`.
  std::vector<std::string> warnings;
};

/// All the map's files as one, whatever their formats. The map must outlive it. Throws InputError.
std::unique_ptr<MapFile> open_map(const city::BuildingMap& map);

}  // namespace kaname::maps
