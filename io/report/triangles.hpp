#pragma once

#include "io/report/scene.hpp"

namespace kaname::report {

/// Each face of six nodes as four triangles.
inline std::vector<Triangle> triangles_of(const std::vector<std::int64_t>& faces) {
  std::vector<Triangle> triangles;
  for (std::size_t first = 0; first < faces.size(); first += 6) {
    const std::int64_t* n = &faces[first];
    triangles.insert(triangles.end(),
                     {{n[0], n[3], n[5]}, {n[3], n[1], n[4]}, {n[5], n[4], n[2]}, {n[3], n[4], n[5]}});
  }
  return triangles;
}

}  // namespace kaname::report
