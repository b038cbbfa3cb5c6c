#include "io/maps/features.hpp"

#include <cpl_json.h>
#include <fmt/format.h>
#include <ogr_api.h>

#include <algorithm>

#include "core/error.hpp"
#include "io/maps/outline.hpp"
#include "io/text/words.hpp"
#include "mesh/city/plane.hpp"

namespace kaname::maps {
namespace {

using OwnedFeature = Owned<OGRFeatureH, OGR_F_Destroy>;

Extent extent_of(OGRGeometryH geometry) {
  OGREnvelope box;
  OGR_G_GetEnvelope(geometry, &box);
  return {{box.MinX, box.MinY}, {box.MaxX, box.MaxY}};
}

OGRLayerH choose_layer(GDALDatasetH dataset, const std::filesystem::path& path,
                       const city::BuildingMap& map) {
  const int count = GDALDatasetGetLayerCount(dataset);
  std::vector<std::string> names;
  for (int i = 0; i < count; ++i) {
    OGRLayerH layer = GDALDatasetGetLayer(dataset, i);
    const std::string& name = names.emplace_back(OGR_L_GetName(layer));
    if (map.layer.empty()
            ? count == 1 || text::is_one_of(Tags::plain(name), {"building", "buildings", "multipolygons"})
            : Tags::plain(name) == Tags::plain(map.layer)) {
      return layer;
    }
  }
  throw InputError("{}: set buildings.layer to the layer of the footprints. The layers are: {}.",
                   path.string(), fmt::join(names, ", "));
}

std::vector<std::string> field_names(OGRLayerH layer) {
  OGRFeatureDefnH definition = OGR_L_GetLayerDefn(layer);
  std::vector<std::string> names(OGR_FD_GetFieldCount(definition));
  for (int i = 0; i < names.size(); ++i) names[i] = OGR_Fld_GetNameRef(OGR_FD_GetFieldDefn(definition, i));
  return names;
}

/// No building is a tenth of a degree across, and none is as small as a tenth of a metre.
bool has_shape_in_degrees(OGRLayerH layer) {
  OGR_L_ResetReading(layer);
  while (const OwnedFeature feature{OGR_L_GetNextFeature(layer)}) {
    OGRGeometryH geometry = OGR_F_GetGeometryRef(feature.get());
    if (geometry == nullptr) continue;
    const Extent box = extent_of(geometry);
    const bool spans_date_line = box.min[0] < -179.9 && box.max[0] > 179.9 && box.max[1] - box.min[1] < 0.1;
    if (spans_date_line || (box.min != box.max && city::distance(box.min, box.max) < 0.1)) return true;
  }
  return false;
}

Tags tags_of(OGRFeatureH feature) {
  Tags tags;
  for (int i = 0; i < OGR_F_GetFieldCount(feature); ++i) {
    if (OGR_F_IsFieldSetAndNotNull(feature, i) == 0) continue;
    tags.add(OGR_Fld_GetNameRef(OGR_F_GetFieldDefnRef(feature, i)), OGR_F_GetFieldAsString(feature, i));
  }
  return tags;
}

/// In GeoJSON, GDAL drops or rounds the attributes of a feature of another type, and takes a bare geometry or
/// a collection among the features for an empty one.
void check_feature_type(OGRFeatureH feature, const std::filesystem::path& file) {
  const char* const written = OGR_F_GetNativeData(feature);
  CPLJSONDocument json;
  if (written == nullptr || !json.LoadMemory(std::string(written))) return;
  const CPLJSONObject root = json.GetRoot();
  if (root.GetString("type") == "Feature") return;
  if (root.GetObj("geometry").IsValid() && root.GetObj("properties").GetChildren().empty()) return;
  throw InputError(
      R"({}: feature {} has the type "{}". Make each a "Feature", with its outline under "geometry".)",
      file.string(), OGR_F_GetFID(feature), text::excerpt(root.GetString("type")));
}

}  // namespace

FeatureFile::FeatureFile(std::filesystem::path path, const city::BuildingMap& map)
    : path_(std::move(path)),
      map_(map),
      dataset_(open_features(path_)),
      layer_(choose_layer(dataset_.get(), path_, map)) {
  const std::string name = path_.string();
  const std::vector<std::string> fields = field_names(layer_);
  const auto has = [&](std::string_view field) {
    return std::ranges::count(fields, Tags::plain(field), Tags::plain) > 0;
  };
  conventions_ = {.is_tagged = has("building"), .has_parts = has("has_parts")};
  for (const std::string& field : {map.fields.id, map.fields.height, map.fields.storeys, map.fields.period}) {
    if (field.empty() || has(field) || has("other_tags")) continue;
    throw InputError("{}: has no attribute \"{}\" for buildings.fields. Its attributes are: {}.", name, field,
                     fmt::join(fields, ", "));
  }
  OGREnvelope envelope;
  if (OGR_L_GetExtent(layer_, &envelope, 1) != OGRERR_NONE) {
    throw InputError("{}: has no shapes whose corners are numbers. Export the buildings with their outlines.",
                     name);
  }
  extent = {{envelope.MinX, envelope.MinY}, {envelope.MaxX, envelope.MaxY}};
  crs = map.epsg ? crs_of_code(*map.epsg) : crs_text(OGR_L_GetSpatialRef(layer_));
  if (crs.empty()) check_local_unit(OGR_L_GetSpatialRef(layer_), name);
  conventions_.metres_per_height = map.metres_per_height ? map.metres_per_height : vertical_unit(crs);
  settle_coordinates();
}

// GDAL takes any GeoJSON that does not say otherwise for longitude and latitude.
void FeatureFile::settle_coordinates() {
  const std::string name = path_.string();
  const Extent swapped = extent.swapped();
  const bool in_degrees = (crs.empty() || is_geographic(crs)) &&
                          (extent.could_be_degrees() || swapped.could_be_degrees()) &&
                          has_shape_in_degrees(layer_);
  if (in_degrees && !extent.could_be_degrees()) {
    warnings.push_back(
        fmt::format("{}: is read with latitude first, as its extent is {}.", name, extent.text()));
    has_latitude_first_ = true;
    extent = swapped;
  }
  if (crs.empty() || (is_geographic(crs) && !in_degrees)) {
    crs = in_degrees ? crs_of_code(4326) : "";
    warnings.push_back(fmt::format(
        "{}: names no coordinate system that fits its extent, {}, which is taken as {}. If that is "
        "wrong, set buildings.epsg.",
        name, extent.text(), in_degrees ? "longitude and latitude" : "metres"));
  }
  turn_ = full_turn(crs);
}

Point2 FeatureFile::placed(Point2 position, std::optional<double>& near) const {
  if (has_latitude_first_) std::swap(position[0], position[1]);
  if (!near && std::isfinite(position[0])) near = position[0];
  return {unwrapped(position[0], near.value_or(0), turn_), position[1]};
}

std::vector<Drawing> FeatureFile::read(const std::optional<Extent>& window) const {
  // GDAL's filter also drops the features with no place, so it serves only files too large to go through.
  if (window && !has_latitude_first_ && (turn_ == 0 || extent.max[0] - extent.min[0] < turn_ / 2) &&
      OGR_L_GetFeatureCount(layer_, 0) > static_cast<GIntBig>(max_features)) {
    const double shift = unwrapped(window->min[0], extent.middle()[0], turn_) - window->min[0];
    OGR_L_SetSpatialFilterRect(layer_, window->min[0] + shift, window->min[1], window->max[0] + shift,
                               window->max[1]);
  }
  OGR_L_ResetReading(layer_);
  CPLErrorReset();
  std::optional<double> near;
  if (window) near = window->middle()[0];
  std::vector<Drawing> drawings;
  while (const OwnedFeature feature{OGR_L_GetNextFeature(layer_)}) {
    OGRGeometryH geometry = OGR_F_GetGeometryRef(feature.get());
    std::optional<Extent> box;
    std::vector<city::Polygon> outline;
    bool is_finite = true;
    if (geometry != nullptr && OGR_G_IsEmpty(geometry) == 0) {
      outline = outline_of(geometry);
      box.emplace();
      for (city::Polygon& polygon : outline) {
        for (city::Ring& ring : polygon) {
          for (Point2& corner : ring) {
            box->include(corner = placed(corner, near));
            is_finite &= std::isfinite(corner[0] + corner[1]);
          }
        }
      }
      if (outline.empty()) box->include(placed(extent_of(geometry).middle(), near));
      if (!is_finite) box.reset();
      if (box && window && !box->meets(*window)) continue;
    }
    if (window) check_feature_type(feature.get(), path_);
    Drawing drawing = describe(tags_of(feature.get()), !box || !outline.empty(), conventions_, map_);
    if (!drawing.other.empty() && !(box && window)) continue;
    if (drawing.feature.id.empty()) drawing.feature.id = std::to_string(OGR_F_GetFID(feature.get()));
    drawing.extent = box;
    if (drawing.other.empty()) {
      drawing.is_broken = !box || (window && has_lost_corners(feature.get()));
      drawing.outline = std::move(outline);
      check_corners(drawing, path_.string());
    }
    drawings.push_back(std::move(drawing));
    check_feature_count(drawings.size(), path_.string());
  }
  // GeoJSON was parsed whole when it was opened, and its errors here are those of broken outlines.
  if (std::string_view(GDALGetDriverShortName(GDALGetDatasetDriver(dataset_.get()))) != "GeoJSON")
    check_reading(path_);
  return drawings;
}

}  // namespace kaname::maps
