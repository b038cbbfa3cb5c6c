#include "city/maps/features.hpp"

#include <fmt/format.h>
#include <ogr_api.h>

#include <algorithm>

#include "city/maps/tags.hpp"
#include "city/plane.hpp"
#include "core/error.hpp"

namespace kaname::maps {
namespace {

constexpr std::size_t max_features = 1'000'000;
constexpr int max_corners = 20'000;

using OwnedFeature = Owned<OGRFeatureH, OGR_F_Destroy>;
using Spellings = std::vector<std::string_view>;
// A Shapefile cuts names to ten characters.
const Spellings id_names{"id", "osm_id", "osm_way_id", "gml_id"};
const Spellings height_names{"height",   "building:height", "building_h",
                             "height_m", "measuredHeight",  "measuredHe"};
const Spellings storey_names{"building:levels", "building_l", "levels",     "storeys",
                             "stories",         "floors",     "num_floors", "storeysAboveGround",
                             "storeysAbo"};
const Spellings basement_names{"building:levels:underground", "storeysBelowGround", "storeysBel",
                               "num_floors_underground", "basements"};
const Spellings canopies{"roof", "canopy", "carport"};
const Spellings denials{"no", "false", "0", "none"};

bool is_among(const std::string& value, const Spellings& words) {
  return std::ranges::count(words, Tags::plain(value)) > 0;
}

Extent extent_of(OGRGeometryH geometry) {
  OGREnvelope box;
  OGR_G_GetEnvelope(geometry, &box);
  return {{box.MinX, box.MinY}, {box.MaxX, box.MaxY}};
}

OGRLayerH choose_layer(GDALDatasetH dataset, const city::BuildingMap& map) {
  const int count = GDALDatasetGetLayerCount(dataset);
  std::vector<std::string> names;
  for (int i = 0; i < count; ++i) {
    OGRLayerH layer = GDALDatasetGetLayer(dataset, i);
    const std::string& name = names.emplace_back(OGR_L_GetName(layer));
    if (map.layer.empty() ? count == 1 || is_among(name, {"building", "buildings", "multipolygons"})
                          : Tags::plain(name) == Tags::plain(map.layer)) {
      return layer;
    }
  }
  throw InputError("{}: set buildings.layer to the layer of the footprints. The layers are: {}.",
                   map.file.string(), fmt::join(names, ", "));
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
    if (box.min != box.max && city::distance(box.min, box.max) < 0.1) return true;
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

/// The first usable value under the given name or else the usual ones. Zero and less stand for unknown.
std::optional<double> measure(const Tags& tags, const std::string& given, const Spellings& usual,
                              double least, double most, std::string& unreadable) {
  for (const std::string_view name : given.empty() ? usual : Spellings{given}) {
    const std::string text = tags.text(name);
    const std::optional<double> value = parse_measure(text);
    if (value >= least && value <= most) return value;
    if (!text.empty() && !(value && *value <= 0)) unreadable = fmt::format("{} = \"{:.40}\"", name, text);
  }
  return std::nullopt;
}

Drawing describe(const Tags& tags, const city::BuildingMap& map) {
  Drawing drawing{.is_canopy = is_among(tags.text("building"), canopies),
                  .is_underground = is_among(tags.text("location"), {"underground"})};
  city::Feature& feature = drawing.feature;
  feature.id = map.fields.id.empty() ? tags.text(id_names) : tags.text(map.fields.id);
  feature.name = tags.text("name");
  feature.height = measure(tags, map.fields.height, height_names, 1.5, 1000, drawing.unreadable);
  feature.storeys = measure(tags, map.fields.storeys, storey_names, 0.5, 250, drawing.unreadable);
  feature.basements = measure(tags, "", basement_names, 0.5, 20, drawing.unreadable);
  feature.period = measure(tags, map.fields.period, {}, 0.01, 20, drawing.unreadable);
  if (!feature.height && feature.storeys) feature.height = *feature.storeys * map.storey_height;
  return drawing;
}

std::vector<city::Polygon> outline_of(OGRGeometryH geometry) {
  const Owned<OGRGeometryH, OGR_G_DestroyGeometry> parts(
      OGR_G_ForceTo(OGR_G_Clone(geometry), wkbMultiPolygon, nullptr));
  std::vector<city::Polygon> outline;
  if (wkbFlatten(OGR_G_GetGeometryType(parts.get())) != wkbMultiPolygon) return outline;
  for (int p = 0; p < OGR_G_GetGeometryCount(parts.get()); ++p) {
    OGRGeometryH part = OGR_G_GetGeometryRef(parts.get(), p);
    city::Polygon polygon;
    for (int r = 0; r < OGR_G_GetGeometryCount(part); ++r) {
      OGRGeometryH line = OGR_G_GetGeometryRef(part, r);
      city::Ring ring(OGR_G_GetPointCount(line));
      for (int i = 0; i < ring.size(); ++i) ring[i] = {OGR_G_GetX(line, i), OGR_G_GetY(line, i)};
      if (ring.size() > 1 && ring.front() == ring.back()) ring.pop_back();
      if (ring.size() >= 3 && (r == 0 || !polygon.empty())) polygon.push_back(std::move(ring));
    }
    if (!polygon.empty()) outline.push_back(std::move(polygon));
  }
  return outline;
}

void check_corners(const Drawing& drawing, const std::filesystem::path& file) {
  std::size_t corners = 0;
  for (const city::Polygon& polygon : drawing.outline) {
    for (const city::Ring& ring : polygon) corners += ring.size();
  }
  if (corners <= max_corners) return;
  throw InputError("{}: building {} has {} corners, but one may have {}. Simplify it.", file.string(),
                   drawing.feature.id, corners, max_corners);
}

}  // namespace

FeatureFile::FeatureFile(const city::BuildingMap& map)
    : map_(map), dataset_(open_features(map.file)), layer_(choose_layer(dataset_.get(), map)) {
  const std::string name = map.file.string();
  const std::vector<std::string> fields = field_names(layer_);
  const auto has = [&](std::string_view field) {
    return std::ranges::count(fields, Tags::plain(field), Tags::plain) > 0;
  };
  is_tagged_ = has("building");
  for (const std::string& field : {map.fields.id, map.fields.height, map.fields.storeys, map.fields.period}) {
    if (field.empty() || has(field) || has("other_tags")) continue;
    throw InputError("{}: has no attribute \"{}\" for buildings.fields. Its attributes are: {}.", name, field,
                     fmt::join(fields, ", "));
  }
  OGREnvelope envelope;
  if (OGR_L_GetExtent(layer_, &envelope, 1) != OGRERR_NONE) {
    throw InputError("{}: has no shapes. Export the buildings with their outlines.", name);
  }
  extent = {{envelope.MinX, envelope.MinY}, {envelope.MaxX, envelope.MaxY}};
  crs = map.epsg ? crs_of_code(*map.epsg) : crs_text(OGR_L_GetSpatialRef(layer_));
  // GDAL takes any GeoJSON that does not say otherwise for longitude and latitude.
  const bool in_degrees = extent.could_be_degrees() && has_shape_in_degrees(layer_);
  if (crs.empty() || (is_geographic(crs) && !in_degrees)) {
    crs = in_degrees ? crs_of_code(4326) : "";
    warnings.push_back(fmt::format(
        "{}: names no coordinate system that fits its extent, {}, which is taken as {}. If that is "
        "wrong, set buildings.epsg.",
        name, extent.text(), in_degrees ? "longitude and latitude" : "metres"));
  }
}

std::vector<Drawing> FeatureFile::read(const std::optional<Extent>& window) const {
  if (window)
    OGR_L_SetSpatialFilterRect(layer_, window->min[0], window->min[1], window->max[0], window->max[1]);
  OGR_L_ResetReading(layer_);
  CPLErrorReset();
  std::vector<Drawing> drawings;
  while (const OwnedFeature feature{OGR_L_GetNextFeature(layer_)}) {
    OGRGeometryH geometry = OGR_F_GetGeometryRef(feature.get());
    if (geometry == nullptr || OGR_G_IsEmpty(geometry) != 0) continue;
    const Tags tags = tags_of(feature.get());
    const std::string kind = tags.text("building"), part = tags.text("building:part");
    Drawing drawing = describe(tags, map_);
    drawing.outline = outline_of(geometry);
    const bool looks_built = !drawing.outline.empty() && (!is_tagged_ || drawing.feature.height);
    const bool is_part = !part.empty() && !is_among(part, denials);
    if (!is_part && (kind.empty() ? !looks_built : is_among(kind, denials))) continue;
    if (drawing.feature.id.empty()) drawing.feature.id = std::to_string(OGR_F_GetFID(feature.get()));
    check_corners(drawing, map_.file);
    drawing.position = extent_of(geometry).middle();
    drawings.push_back(std::move(drawing));
    if (drawings.size() > max_features) {
      throw InputError("{}: has over {} buildings. Give buildings.centre, or export a smaller area.",
                       map_.file.string(), max_features);
    }
  }
  check_reading(map_.file);
  return drawings;
}

}  // namespace kaname::maps
