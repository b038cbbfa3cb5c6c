#include "city/maps/dataset.hpp"

#include <cpl_conv.h>
#include <cpl_http.h>
#include <cpl_string.h>
#include <cpl_vsi.h>
#include <ogr_srs_api.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdint>
#include <cstring>
#include <fstream>
#include <mutex>
#include <vector>

#include "city/maps/tags.hpp"
#include "core/error.hpp"
#include "core/text.hpp"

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

/// Comes before any other use of GDAL on a file.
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

/// `source` is the file at `path`, or a copy of it.
Dataset open_source(const std::filesystem::path& path, const std::filesystem::path& source, unsigned kind,
                    std::string_view formats, const char* option) {
  const std::array<const char*, 2> options{option, nullptr};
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

std::string first_bytes(const std::filesystem::path& path) {
  std::string bytes(32, '\0');
  std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes));
  return bytes;
}

/// A text grid and its side files in GDAL's memory, without the byte-order marks that its readers refuse.
/// A dataset that was opened from it may outlive it.
class UnmarkedCopy {
 public:
  explicit UnmarkedCopy(const std::filesystem::path& grid) {
    add(grid);
    add(grid.string() + ".aux.xml");
    for (const char* const ending : {".prj", ".PRJ"})
      add(std::filesystem::path(grid).replace_extension(ending));
  }
  UnmarkedCopy(const UnmarkedCopy&) = delete;
  UnmarkedCopy& operator=(const UnmarkedCopy&) = delete;
  ~UnmarkedCopy() {
    for (const std::string& name : names_) VSIUnlink(name.c_str());
  }

  const std::string& name() const { return names_.front(); }

 private:
  void add(const std::filesystem::path& file) {
    const std::string& copy = names_.emplace_back("/vsimem/" + file.filename().string());
    std::error_code ignored;
    GByte* bytes = nullptr;
    vsi_l_offset size = 0;
    if (!std::filesystem::is_regular_file(file, ignored) ||
        VSIIngestFile(nullptr, std::filesystem::absolute(file).c_str(), &bytes, &size, -1) == 0) {
      return;
    }
    const std::string_view text = without_byte_order_mark({reinterpret_cast<const char*>(bytes), size});
    std::memmove(bytes, text.data(), text.size());
    VSIFCloseL(VSIFileFromMemBuffer(copy.c_str(), bytes, text.size(), /*bTakeOwnership=*/1));
  }

  std::vector<std::string> names_;
};

/// Unless GDAL knows all three names in an XYZ header, it warns and takes the first column for x.
void check_column_order(const std::filesystem::path& path, const std::string& header) {
  const std::string names = Tags::plain(header);
  if (CPLGetLastErrorType() == CE_Warning &&
      (names.starts_with('y') || names.starts_with("lat") || names.starts_with("north"))) {
    throw InputError(
        "{}: has north in its first column, under a header that is not understood. Name the columns y, x and "
        "z.",
        path.string());
  }
}

/// The words of an ESRI ASCII grid after its header, which for GDAL ends at the first line that starts with
/// no letter, or with "null".
std::int64_t count_values(const std::filesystem::path& path) {
  VSILFILE* const file = VSIFOpenL(std::filesystem::absolute(path).c_str(), "rb");
  if (file == nullptr) return 0;
  std::int64_t count = 0;
  while (const char* const text = CPLReadLineL(file)) {
    const std::string_view line = text;
    const bool has_key =
        without_byte_order_mark(line) != line || std::isalpha(static_cast<unsigned char>(*text)) != 0;
    if (count == 0 && has_key && !line.starts_with("null")) continue;
    bool in_word = false;
    for (const unsigned char c : line) {
      if (c > ' ' && !in_word) ++count;
      in_word = c > ' ';
    }
  }
  VSIFCloseL(file);
  return count;
}

/// GDAL shifts all cells after a lost or extra value, and its time to seek doubles with each missing row.
void check_value_count(const std::filesystem::path& path, GDALDatasetH grid) {
  const int columns = GDALGetRasterXSize(grid), rows = GDALGetRasterYSize(grid);
  const std::int64_t count = count_values(path);
  if (count == std::int64_t{columns} * rows) return;
  throw InputError(
      "{}: has {} values after its header, for {} by {} cells. It is damaged or cut short, or its first "
      "value is no number. Export it again, with -9999 for gaps.",
      path.string(), count, columns, rows);
}

}  // namespace

Dataset open_features(const std::filesystem::path& path) {
  constexpr std::string_view formats = "GeoJSON, GeoPackage or Shapefile";
  admit(path, formats);
  return open_source(path, path, GDAL_OF_VECTOR, formats, "FLATTEN_NESTED_ATTRIBUTES=YES");
}

Dataset open_grid(const std::filesystem::path& path) {
  constexpr std::string_view formats = "GeoTIFF, ESRI ASCII or gridded XYZ";
  admit(path, formats);
  const auto open_from = [&](const std::filesystem::path& source) {
    // Among whole numbers, ESRI ASCII's "nan" would be read as 0. The @ lets other formats ignore the option.
    return open_source(path, source, GDAL_OF_RASTER, formats, "@DATATYPE=Float64");
  };
  const std::string start = first_bytes(path);
  const std::string header(without_byte_order_mark(start));
  Dataset grid = header != start ? open_from(UnmarkedCopy(path).name()) : open_from(path);
  const std::string_view driver = GDALGetDriverShortName(GDALGetDatasetDriver(grid.get()));
  if (driver == "XYZ") check_column_order(path, header);
  if (driver == "AAIGrid") check_value_count(path, grid.get());
  return grid;
}

void check_reading(const std::filesystem::path& path) {
  if (CPLGetLastErrorType() < CE_Failure) return;
  throw InputError("{}: is damaged or cut short ({}). Export it again.", path.string(), CPLGetLastErrorMsg());
}

}  // namespace kaname::maps
