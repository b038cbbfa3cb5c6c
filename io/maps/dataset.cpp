#include "io/maps/dataset.hpp"

#include <cpl_conv.h>
#include <cpl_http.h>
#include <cpl_string.h>
#include <cpl_vsi.h>
#include <ogr_srs_api.h>

#include <algorithm>
#include <array>
#include <mutex>

#include "core/error.hpp"
#include "io/maps/geojson.hpp"

namespace kaname::maps {
namespace {

constexpr auto drivers = std::to_array<std::string_view>({"GeoJSON", "GPKG", "ESRI Shapefile", "GTiff"});

/// Virtual formats (VRT, WMS and the like) hold URLs and scripts, and a side file may be one of them.
void keep_plain_drivers() {
  CPLSetConfigOption("GDAL_DRIVER_PATH", "disable");
  CPLSetConfigOption("GDAL_PYTHON_DRIVER_PATH", "disable");
  GDALAllRegister();
  for (int i = GDALGetDriverCount() - 1; i >= 0; --i) {
    GDALDriverH driver = GDALGetDriver(i);
    if (std::ranges::count(drivers, GDALGetDriverShortName(driver)) > 0) continue;
    GDALDeregisterDriver(driver);
    GDALDestroyDriver(driver);
  }
}

/// Paths such as /vsicurl/ then lead nowhere.
void close_virtual_file_systems() {
  static const CPLStringList prefixes(VSIGetFileSystemsPrefixes());  // GDAL keeps pointers into it.
  const Owned<VSIFilesystemPluginCallbacksStruct*, VSIFreeFilesystemPluginCallbacksStruct> nothing(
      VSIAllocFilesystemPluginCallbacksStruct());
  nothing->open = [](void*, const char*, const char*) -> void* { return nullptr; };
  nothing->stat = [](void*, const char*, VSIStatBufL*, int) { return -1; };
  for (int i = 0; i < prefixes.size(); ++i) {
    if (std::string_view(prefixes[i]) != "/vsimem/") VSIInstallPluginHandler(prefixes[i], nothing.get());
  }
  VSIInstallPluginHandler("/vsicurl?", nothing.get());  // Not among the listed prefixes.
}

/// A GeoJSON file may give its coordinate system as a link, and a coordinate system may name a remote grid.
void refuse_requests() {
  OSRSetPROJEnableNetwork(0);
  CPLHTTPSetFetchCallback(
      [](const char*, CSLConstList, GDALProgressFunc, void*, CPLHTTPFetchWriteFunc, void*, void*) {
        auto* const result = static_cast<CPLHTTPResult*>(CPLCalloc(1, sizeof(CPLHTTPResult)));
        result->nStatus = 1;
        result->pszErrBuf = CPLStrdup("kaname opens no URL");
        return result;
      },
      nullptr);
}

/// `source` is the file at `path`, or stands for it.
Dataset open_source(const std::filesystem::path& path, const std::filesystem::path& source, unsigned kind,
                    std::string_view formats) {
  // The @ lets other formats than GeoJSON ignore an option.
  const std::array<const char*, 3> options{"@FLATTEN_NESTED_ATTRIBUTES=YES", "@NATIVE_DATA=YES", nullptr};
  CPLErrorReset();
  Dataset dataset(GDALOpenEx(std::filesystem::absolute(source).c_str(), kind | GDAL_OF_READONLY, nullptr,
                             options.data(), nullptr));
  if (!dataset) {
    const std::string reason = CPLGetLastErrorMsg();
    throw InputError("{}: cannot be read as {}{}. Unpack it, or export it in one of these formats.",
                     path.string(), formats, reason.empty() ? "" : " (" + reason + ")");
  }
  return dataset;
}

/// A file in GDAL's memory. A dataset that was opened from it may outlive it.
struct MemoryFile {
  static constexpr const char* name = "/vsimem/features.geojson";

  explicit MemoryFile(std::string_view content) {
    VSILFILE* const file = VSIFOpenL(name, "wb");
    VSIFWriteL(content.data(), 1, content.size(), file);
    VSIFCloseL(file);
  }
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;
  ~MemoryFile() { VSIUnlink(name); }
};

}  // namespace

void admit(const std::filesystem::path& path, std::string_view formats) {
  static std::once_flag once;
  std::call_once(once, [] {
    CPLSetErrorHandler(CPLQuietErrorHandler);
    keep_plain_drivers();
    close_virtual_file_systems();
    refuse_requests();
  });
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) {
    throw InputError("{}: is not a file. Give the path of a local {} file.", path.string(), formats);
  }
}

Dataset open_features(const std::filesystem::path& path) {
  const std::optional<std::string> collection = gather_features(path);
  if (!collection) return open_source(path, path, GDAL_OF_VECTOR, map_formats);
  const MemoryFile copy(*collection);
  return open_source(path, MemoryFile::name, GDAL_OF_VECTOR, map_formats);
}

Dataset open_grid(const std::filesystem::path& path) {
  admit(path, grid_formats);
  return open_source(path, path, GDAL_OF_RASTER, grid_formats);
}

void check_reading(const std::filesystem::path& path) {
  if (CPLGetLastErrorType() < CE_Failure) return;
  throw InputError("{}: is damaged or cut short ({}). Export it again.", path.string(), CPLGetLastErrorMsg());
}

}  // namespace kaname::maps
