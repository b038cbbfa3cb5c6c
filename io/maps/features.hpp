#pragma once

#include "io/maps/map_file.hpp"

namespace kaname::maps {

/// A file of footprints that GDAL reads.
class FeatureFile : public MapFile {
 public:
  /// The file must have been admitted. Throws InputError.
  FeatureFile(std::filesystem::path path, const city::BuildingMap& map);

  std::vector<Drawing> read(const std::optional<Extent>& window) const override;

 private:
  void settle_coordinates();
  Point2 placed(Point2 position, std::optional<double>& near) const;

  std::filesystem::path path_;
  const city::BuildingMap& map_;
  Dataset dataset_;
  OGRLayerH layer_;
  Conventions conventions_;
  bool has_latitude_first_ = false;
  double turn_ = 0;  ///< See `full_turn`.
};

}  // namespace kaname::maps
