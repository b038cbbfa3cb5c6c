#include "mesh/side_profiles.hpp"

#include <algorithm>
#include <limits>
#include <map>

#include "mesh/geometry.hpp"
#include "mesh/topology.hpp"

namespace kaname::mesh {
namespace {

/// Where a vertical line runs through one side face.
struct Crossing {
  double bottom = std::numeric_limits<double>::max();
  double top = std::numeric_limits<double>::lowest();
  double face_height = 0;
  std::int32_t material = 0;
};

std::pair<double, double> reach(const std::array<Point, 3>& points, int axis) {
  return std::minmax({points[0][axis], points[1][axis], points[2][axis]});
}

/// Evenly spaced vertical lines in one side, each near the middle of its strip.
struct Lines {
  double start;
  double spacing;
  int count;

  // The small shifts keep lines off a regular grid's edges, and ties away from rounding.
  double position(int line) const { return start + (line + 0.4993) * spacing; }
  int nearest(double at) const {
    return std::clamp(static_cast<int>((at - start) / spacing + 7e-4), 0, count - 1);
  }
};

Lines place_lines(const Mesh& mesh, const std::vector<BoundaryFace*>& side, const Bounds& bounds, int along) {
  std::vector<double> widths;
  for (const BoundaryFace* face : side) {
    const auto [low, high] = reach(points_of(mesh, *face), along);
    widths.push_back(high - low);
  }
  const auto median = widths.begin() + std::ssize(widths) / 2;
  std::ranges::nth_element(widths, median);
  const double length = bounds.max[along] - bounds.min[along];
  const auto count = static_cast<int>(std::min(length / *median + 0.999, static_cast<double>(side.size())));
  return {bounds.min[along], length / count, count};
}

std::vector<std::vector<Crossing>> cross_faces(const Mesh& mesh, const std::vector<BoundaryFace*>& side,
                                               const Lines& lines, int along) {
  std::vector<std::vector<Crossing>> line_to_crossings(lines.count);
  for (const BoundaryFace* face : side) {
    const std::array<Point, 3> points = points_of(mesh, *face);
    const auto [left, right] = reach(points, along);
    const auto [low, high] = reach(points, 2);
    for (int line = lines.nearest(left); line <= lines.nearest(right); ++line) {
      const double at = lines.position(line);
      Crossing crossing{.face_height = high - low, .material = mesh.element_to_material[face->element]};
      for (int edge = 0; edge < 3; ++edge) {
        const Point &a = points[edge], &b = points[(edge + 1) % 3];
        if ((a[along] <= at) == (b[along] <= at)) continue;
        const double z = a[2] + (b[2] - a[2]) * (at - a[along]) / (b[along] - a[along]);
        crossing.bottom = std::min(crossing.bottom, z);
        crossing.top = std::max(crossing.top, z);
      }
      if (crossing.bottom < crossing.top) line_to_crossings[line].push_back(crossing);
    }
  }
  return line_to_crossings;
}

SideProfile stack(std::vector<Crossing>& crossings, double tolerance) {
  std::ranges::sort(crossings, {}, [](const Crossing& crossing) { return crossing.bottom + crossing.top; });
  SideProfile profile;
  for (const Crossing& crossing : crossings) {
    if (profile.empty() || profile.back().material != crossing.material) {
      if (!profile.empty()) {
        if (crossing.top - crossing.bottom <= 2 * tolerance) continue;
        profile.back().top = crossing.bottom;
      }
      profile.push_back({crossing.material, crossing.top, crossing.face_height});
    }
    profile.back().top = crossing.top;
    profile.back().element_size = std::min(profile.back().element_size, crossing.face_height);
  }
  return profile;
}

/// The distinct profiles. Those that differ only in element sizes become one with the smaller sizes.
class Catalogue {
 public:
  explicit Catalogue(double tolerance) : snap_(tolerance) {}

  std::int32_t add(SideProfile profile) {
    Key key;
    for (Stratum& stratum : profile) {
      stratum.top = snap_(stratum.top);
      key.emplace_back(stratum.material, stratum.top);
    }
    const std::int32_t index = key_to_index_.emplace(key, profiles.size()).first->second;
    if (index == profiles.size()) profiles.push_back(profile);
    for (std::size_t i = 0; i < profile.size(); ++i) {
      profiles[index][i].element_size = std::min(profiles[index][i].element_size, profile[i].element_size);
    }
    return index;
  }

  std::vector<SideProfile> profiles;

 private:
  using Key = std::vector<std::pair<std::int32_t, double>>;
  Snapper snap_;
  std::map<Key, std::int32_t> key_to_index_;
};

}  // namespace

std::vector<SideProfile> assign_profiles(const Mesh& mesh, std::span<BoundaryFace> faces) {
  const Bounds bounds = bounds_of(mesh);
  const double tolerance = plane_tolerance(bounds);
  std::map<std::pair<int, int>, std::vector<BoundaryFace*>> plane_to_faces;
  for (BoundaryFace& face : faces) {
    if (face.axis != 2) plane_to_faces[{face.axis, face.sign}].push_back(&face);
  }
  Catalogue catalogue(tolerance);
  for (const auto& [plane, side] : plane_to_faces) {
    const int along = 1 - plane.first;
    const Lines lines = place_lines(mesh, side, bounds, along);
    std::vector<std::int32_t> line_to_profile;
    for (std::vector<Crossing>& crossings : cross_faces(mesh, side, lines, along)) {
      line_to_profile.push_back(catalogue.add(stack(crossings, tolerance)));
    }
    for (BoundaryFace* face : side) {
      face->profile = line_to_profile[lines.nearest(centre(points_of(mesh, *face))[along])];
    }
  }
  return std::move(catalogue.profiles);
}

}  // namespace kaname::mesh
