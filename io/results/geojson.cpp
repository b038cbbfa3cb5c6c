#include "io/results/geojson.hpp"

#include "io/results/folder.hpp"
#include "io/results/json.hpp"

namespace kaname::results {

void FeatureCollection::add(const mesh::Polygon& footprint, const Entry& entry) {
  if (footprint.empty()) return;
  mesh::Polygon closed = footprint;
  for (mesh::Ring& ring : closed) ring.push_back(ring.front());
  const Json feature{{"type", "Feature"},
                     {"properties", entry_json(entry)},
                     {"geometry", {{"type", "Polygon"}, {"coordinates", closed}}}};
  features_ += (features_.empty() ? "\n" : ",\n") + json_line(feature);
}

std::string FeatureCollection::text() const {
  if (features_.empty()) return "";
  std::string text = std::string(buildings_map.beginning) + R"("format_version":1,)";
  if (!crs_.empty())
    text += R"("crs":)" + json_line({{"type", "name"}, {"properties", {{"name", crs_}}}}) + ',';
  return text + R"("features":[)" + features_ + "\n]}\n";
}

}  // namespace kaname::results
