#include "io/maps/outline.hpp"

#include <cpl_json.h>

#include "io/maps/dataset.hpp"

namespace kaname::maps {
namespace {

void add_polygons(OGRGeometryH geometry, int dimension, std::vector<city::Polygon>& outline) {
  if (wkbFlatten(OGR_G_GetGeometryType(geometry)) == wkbGeometryCollection) {
    for (int i = 0; i < OGR_G_GetGeometryCount(geometry); ++i)
      add_polygons(OGR_G_GetGeometryRef(geometry, i), dimension, outline);
    return;
  }
  if (OGR_G_GetDimension(geometry) != dimension) return;
  const Owned<OGRGeometryH, OGR_G_DestroyGeometry> parts(
      OGR_G_ForceTo(OGR_G_Clone(geometry), wkbMultiPolygon, nullptr));
  if (wkbFlatten(OGR_G_GetGeometryType(parts.get())) != wkbMultiPolygon) return;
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
}

int corners_read(OGRGeometryH geometry) {
  const int parts = OGR_G_GetGeometryCount(geometry);
  if (parts == 0) return OGR_G_IsEmpty(geometry) != 0 ? 0 : OGR_G_GetPointCount(geometry);
  int count = 0;
  for (int i = 0; i < parts; ++i) count += corners_read(OGR_G_GetGeometryRef(geometry, i));
  return count;
}

/// The innermost lists of a GeoJSON geometry, or of a list in it.
int corners_written(const CPLJSONObject& value) {
  if (value.GetType() == CPLJSONObject::Type::Object)
    return corners_written(value.GetObj("coordinates")) + corners_written(value.GetObj("geometries"));
  if (value.GetType() != CPLJSONObject::Type::Array) return 0;
  const CPLJSONArray items = value.ToArray();
  int count = 0;
  bool has_number = false;
  for (int i = 0; i < items.Size(); ++i) {
    const CPLJSONObject item = items[i];
    count += corners_written(item);
    has_number |=
        item.GetType() != CPLJSONObject::Type::Array && item.GetType() != CPLJSONObject::Type::Object;
  }
  return count + (has_number ? 1 : 0);
}

}  // namespace

std::vector<city::Polygon> outline_of(OGRGeometryH geometry) {
  std::vector<city::Polygon> outline;
  add_polygons(geometry, 2, outline);
  if (outline.empty()) add_polygons(geometry, 1, outline);
  return outline;
}

bool has_lost_corners(OGRFeatureH feature) {
  const char* const written = OGR_F_GetNativeData(feature);
  CPLJSONDocument json;
  return written != nullptr && json.LoadMemory(std::string(written)) &&
         corners_written(json.GetRoot().GetObj("geometry")) > corners_read(OGR_F_GetGeometryRef(feature));
}

}  // namespace kaname::maps
