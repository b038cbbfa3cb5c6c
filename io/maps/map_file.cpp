#include "io/maps/map_file.hpp"

#include "core/error.hpp"
#include "io/maps/city_model.hpp"
#include "io/maps/features.hpp"

namespace kaname::maps {
namespace {

class JoinedFiles : public MapFile {
 public:
  explicit JoinedFiles(const city::BuildingMap& map) : name_(map.name()) {
    for (const std::filesystem::path& path : map.files) {
      admit(path, map_formats);
      std::unique_ptr<MapFile> file = open_city_model(path, map, whole_buildings);
      add(path, file ? std::move(file) : std::make_unique<FeatureFile>(path, map));
    }
  }

  std::vector<Drawing> read(const std::optional<Extent>& window) const override {
    std::vector<Drawing> drawings;
    for (const auto& file : files_) {
      std::ranges::move(file->read(window), std::back_inserter(drawings));
      check_feature_count(drawings.size(), name_);
    }
    return drawings;
  }

 private:
  void add(const std::filesystem::path& path, std::unique_ptr<MapFile> file) {
    if (files_.empty()) crs = file->crs;
    if (file->crs != crs && (crs_name(crs).empty() || crs_name(file->crs) != crs_name(crs))) {
      throw InputError(
          "{}: has another coordinate system ({}) than the files before it ({}). Export all in one.",
          path.string(), crs_name(file->crs), crs_name(crs));
    }
    extent.include(file->extent.min);
    extent.include(file->extent.max);
    whole_buildings += file->whole_buildings;
    std::ranges::copy(file->warnings, std::back_inserter(warnings));
    files_.push_back(std::move(file));
  }

  std::string name_;
  std::vector<std::unique_ptr<MapFile>> files_;
};

}  // namespace

void check_feature_count(std::size_t count, const std::string& name) {
  if (count <= max_features) return;
  throw InputError("{}: has over {} features. Give buildings.centre, or export a smaller area.", name,
                   max_features);
}

std::unique_ptr<MapFile> open_map(const city::BuildingMap& map) { return std::make_unique<JoinedFiles>(map); }

}  // namespace kaname::maps
