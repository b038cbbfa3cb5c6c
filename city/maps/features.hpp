#pragma once

#include "city/libraries.hpp"
#include "city/maps/frame.hpp"

namespace kaname::maps {

/// A feature that is a building, as it is drawn.
struct Drawing {
  city::Feature feature;               ///< With no pieces yet.
  std::vector<city::Polygon> outline;  ///< In the file's coordinates; empty for a point or an open line.
  Point2 position{};                   ///< Of its middle, likewise.
  bool is_canopy = false;
  bool is_underground = false;
  std::string unreadable;  ///< An attribute of which no sense could be made, with its value.
};

/// The buildings in a file. Throws InputError.
class FeatureFile {
 public:
  explicit FeatureFile(const city::BuildingMap& map);

  /// All that may reach into the window.
  std::vector<Drawing> read(const std::optional<Extent>& window) const;

  std::string crs;
  Extent extent;
  std::vector<std::string> warnings;

 private:
  const city::BuildingMap& map_;
  Dataset dataset_;
  OGRLayerH layer_;
  bool is_tagged_ = false;  ///< Whether it tells buildings from other features.
};

}  // namespace kaname::maps
