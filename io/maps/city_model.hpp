#pragma once

#include "io/maps/map_file.hpp"

namespace kaname::maps {

/// The buildings of a CityGML or CityJSON file, numbered on from `earlier` others; null for a file that is
/// neither XML nor CityJSON. Throws InputError.
std::unique_ptr<MapFile> open_city_model(const std::filesystem::path& path, const city::BuildingMap& map,
                                         int earlier);

}  // namespace kaname::maps
