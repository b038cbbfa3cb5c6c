#include "city/maps/dataset.hpp"

#include <cpl_http.h>
#include <cpl_string.h>
#include <cpl_vsi.h>
#include <ogr_srs_api.h>

#include <algorithm>
#include <array>
#include <mutex>

#include "core/error.hpp"

namespace kaname::maps {
namespace {

constexpr auto drivers =
    std::to_array<std::string_view>({"GeoJSON", "GPKG", "ESRI Shapefile", "GTiff", "AAIGrid", "XYZ"});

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

Dataset open_local(const std::filesystem::path& path, unsigned kind, std::string_view formats,
                   const char* const* options) {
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
  CPLErrorReset();
  Dataset dataset(GDALOpenEx(std::filesystem::absolute(path).c_str(), kind | GDAL_OF_READONLY, nullptr,
                             options, nullptr));
  if (!dataset) {
    const std::string reason = CPLGetLastErrorMsg();
    throw InputError("{}: cannot be read as {}{}. Unpack it, or export it in one of these formats.",
                     path.string(), formats, reason.empty() ? "" : " (" + reason + ")");
  }
  return dataset;
}

}  // namespace

Dataset open_features(const std::filesystem::path& path) {
  const std::array<const char*, 2> options{"FLATTEN_NESTED_ATTRIBUTES=YES", nullptr};
  return open_local(path, GDAL_OF_VECTOR, "GeoJSON, GeoPackage or Shapefile", options.data());
}

Dataset open_grid(const std::filesystem::path& path) {
  return open_local(path, GDAL_OF_RASTER, "GeoTIFF, ESRI ASCII or gridded XYZ (no byte-order mark)", nullptr);
}

void check_reading(const std::filesystem::path& path) {
  if (CPLGetLastErrorType() < CE_Failure) return;
  throw InputError("{}: is damaged or cut short ({}). Export it again.", path.string(), CPLGetLastErrorMsg());
}

}  // namespace kaname::maps
