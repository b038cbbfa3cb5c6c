#pragma once

#include <gdal.h>

#include <filesystem>
#include <memory>
#include <string>

namespace kaname::maps {

/// Owns a handle of a C library.
template <auto Destroy>
struct Destroyer {
  void operator()(auto* handle) const { Destroy(handle); }
};
template <class Handle, auto Destroy>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Destroyer<Destroy>>;

using Dataset = Owned<GDALDatasetH, GDALClose>;

inline constexpr std::string_view map_formats = "CityGML, CityJSON, GeoJSON, GeoPackage or Shapefile";
inline constexpr std::string_view grid_formats = "GeoTIFF, ESRI ASCII or gridded XYZ";

/// Shuts GDAL off from the network and from every format that can name other sources of data, and so comes
/// before any other use of it. Throws InputError unless `path` is a regular local file.
void admit(const std::filesystem::path& path, std::string_view formats);

/// These open a file, and the second admits it too. Grids of text are not for GDAL. They throw InputError.
Dataset open_features(const std::filesystem::path& path);
Dataset open_grid(const std::filesystem::path& path);

/// Throws InputError if GDAL has met an error since the last `CPLErrorReset`.
void check_reading(const std::filesystem::path& path);

}  // namespace kaname::maps
