#pragma once

#include <string>
#include <utility>

#include "io/results/csv.hpp"
#include "mesh/structures.hpp"

namespace kaname::results {

/// Buildings with their values, as GeoJSON.
class FeatureCollection {
 public:
  explicit FeatureCollection(std::string crs) : crs_(std::move(crs)) {}

  /// Unless the footprint is empty.
  void add(const mesh::Polygon& footprint, const Entry& entry);

  /// Empty if it has no features.
  std::string text() const;

 private:
  std::string crs_;
  std::string features_;
};

}  // namespace kaname::results
