#include "io/report/scene.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <unordered_map>

#include "core/error.hpp"
#include "io/results/folder.hpp"
#include "mesh/geometry.hpp"
#include "mesh/topology.hpp"

namespace kaname::report {
namespace {

constexpr const char* strain_dataset = "peak_shear_strain";

/// The rows of a table that may not fit in memory, read a block at a time. It gives their first `Columns`.
template <class T, int Columns = 1>
class Rows {
 public:
  Rows(const store::File& file, const std::string& name, int columns = Columns)
      : file_(file), name_(name), size_(file.rows(name)), columns_(columns) {}

  std::int64_t size() const { return size_; }

  std::array<T, Columns> operator[](std::int64_t row) {
    if (row < 0 || row >= size_) throw InputError("'{}' has {} rows, and no row {}.", name_, size_, row);
    const std::int64_t first = row - row % block_rows;
    auto block = blocks_.find(first);
    if (block == blocks_.end()) {
      if (blocks_.size() * block_rows * columns_ * sizeof(T) > max_bytes) blocks_.clear();
      const std::int64_t count = std::min(block_rows, size_ - first);
      block = blocks_.emplace(first, file_.read_rows<T>(name_, first, count, columns_)).first;
    }
    std::array<T, Columns> values{};
    std::copy_n(&block->second[(row - first) * columns_], Columns, values.begin());
    return values;
  }

 private:
  static constexpr std::int64_t block_rows = 4096;
  static constexpr std::size_t max_bytes = 64 << 20;

  const store::File& file_;
  std::string name_;
  std::int64_t size_;
  int columns_;
  std::unordered_map<std::int64_t, std::vector<T>> blocks_;
};

struct SkinFace {
  Triangle nodes;
  std::int32_t material;
};

struct TriangleHash {
  std::size_t operator()(const Triangle& t) const {
    return (t[0] * 1'000'003ULL + t[1]) * 1'000'003ULL + t[2];
  }
};

/// A face is kept only until its second element comes by.
std::vector<SkinFace> find_skin(const store::File& fields, const MeshTables& tables) {
  Rows<std::int64_t, 4> elements(fields, "elements", tables.nodes_each);
  Rows<std::int32_t> materials(fields, tables.materials);
  std::unordered_map<Triangle, SkinFace, TriangleHash> open;
  for (std::int64_t e = 0; e < elements.size(); ++e) {
    const auto nodes = elements[e];
    const std::int32_t material = materials[e][0];
    for (const auto& [a, b, c] : mesh::face_to_corners) {
      const SkinFace face{{nodes[a], nodes[b], nodes[c]}, material};
      Triangle key = face.nodes;
      std::ranges::sort(key);
      if (const auto [found, is_new] = open.try_emplace(key, face); !is_new) open.erase(found);
    }
  }
  std::vector<SkinFace> skin;
  skin.reserve(open.size());
  for (const auto& [key, face] : open) skin.push_back(face);
  std::ranges::sort(skin, {}, &SkinFace::nodes);
  return skin;
}

mesh::Bounds bounds_of(const std::vector<Facet>& skin) {
  std::vector<Point> corners;
  for (const Facet& facet : skin) corners.insert(corners.end(), facet.corners.begin(), facet.corners.end());
  const mesh::Bounds bounds = mesh::bounds_of_points(corners);
  const Point size = bounds.max - bounds.min;
  if (!std::isfinite(norm(size)) || std::ranges::min(size) <= 0) throw InputError("its mesh has no volume.");
  return bounds;
}

std::map<int, double> find_layer_tops(const Scene& scene) {
  std::map<int, double> tops;
  for (const Facet& facet : scene.skin) {
    for (const Point& p : facet.corners) {
      if (!scene.is_at_end(p, 0) || !scene.is_at_end(p, 1)) continue;
      double& top = tops.try_emplace(facet.material, p[2]).first->second;
      top = std::max(top, p[2]);
    }
  }
  return tops;
}

/// Where a plane meets the edges of a triangle or a tetrahedron, in order around the figure that they make.
template <std::size_t Corners>
std::vector<Point> crossings(const std::array<Point, Corners>& corners, int across, double at) {
  std::vector<Point> points;
  for (const Point& a : corners) {
    for (const Point& b : corners) {
      if (a[across] < at && b[across] >= at)
        points.push_back(a + (at - a[across]) / (b[across] - a[across]) * (b - a));
    }
  }
  if (points.size() == 4) std::swap(points[2], points[3]);
  return points;
}

/// Buildings and cavities lengthen the line in which a plane meets the skin.
double busiest_plane(const Scene& scene, int across) {
  constexpr int planes = 61;
  const double spacing = (scene.bounds.max[across] - scene.bounds.min[across]) / planes;
  // Just off the round positions, where a plane would run along faces.
  const auto position = [&](int k) { return scene.bounds.min[across] + (k + 0.5001) * spacing; };
  std::array<double, planes> lengths{};
  for (const Facet& facet : scene.skin) {
    for (int k = 0; k < planes; ++k) {
      const std::vector<Point> ends = crossings(facet.corners, across, position(k));
      if (ends.size() == 2) lengths[k] += norm(ends[1] - ends[0]);
    }
  }
  const double longest = std::ranges::max(lengths);
  std::vector<int> best;
  for (int k = 0; k < planes; ++k) {
    if (!(lengths[k] < 0.995 * longest)) best.push_back(k);
  }
  return position(best[best.size() / 2]);
}

void cut_elements(const store::File& fields, const MeshTables& tables, Scene& scene) {
  Rows<std::int64_t, 4> elements(fields, "elements", tables.nodes_each);
  Rows<double, 3> coordinates(fields, tables.coordinates);
  Rows<std::int32_t> materials(fields, tables.materials);
  std::optional<Rows<std::int32_t>> region;
  if (fields.contains("region")) region.emplace(fields, "region");
  std::optional<Rows<float>> strains;
  if (scene.has_strain) strains.emplace(fields, strain_dataset);
  std::optional<Rows<float>> pore_ratios;
  if (fields.contains("peak_ru")) pore_ratios.emplace(fields, "peak_ru");
  for (std::int64_t e = 0; e < elements.size(); ++e) {
    const auto nodes = elements[e];
    const std::int32_t material = materials[e][0];
    if (material < 0 || material >= std::ssize(scene.material_names)) {
      throw InputError("its element {} has the unknown material {}.", e, material);
    }
    scene.material_is_used[material] = true;
    std::array<Point, 4> corners{};
    for (int k = 0; k < 4; ++k) corners[k] = Point{coordinates[nodes[k]]};
    for (Cut& cut : scene.cuts) {
      const std::vector<Point> points = crossings(corners, cut.across, cut.at);
      for (std::size_t k = 2; k < points.size(); ++k) {
        Facet facet{.corners = {points[0], points[k - 1], points[k]}, .material = material};
        facet.in_region = region && (*region)[e][0] != 0;
        if (strains) facet.values.fill((*strains)[e][0]);
        if (pore_ratios) facet.pore_ratio = (*pore_ratios)[e][0];
        if ((facet.normal()[cut.across] > 0) != (cut.across == 0))
          std::swap(facet.corners[1], facet.corners[2]);
        cut.facets.push_back(facet);
      }
    }
  }
}

void add_sticks(const store::File& fields, Scene& scene) {
  if (!fields.contains(results::stick_corners_dataset)) return;
  Rows<double, 9> corners(fields, results::stick_corners_dataset);
  std::int64_t row = 0;
  for (const std::int32_t material : fields.read<std::int32_t>(results::stick_materials_dataset)) {
    if (material < 0 || material >= std::ssize(scene.material_names))
      throw InputError("a stick has the unknown material {}.", material);
    const auto at = corners[row++];
    Facet& facet = scene.skin.emplace_back(Facet{.material = material});
    for (int i = 0; i < 9; ++i) facet.corners[i / 3][i % 3] = at[i];
    // A stick is hollow, so a cut shows its walls from within.
    Facet inner = facet;
    std::swap(inner.corners[1], inner.corners[2]);
    scene.skin.push_back(inner);
    scene.material_is_used[material] = true;
  }
}

}  // namespace

std::vector<Facet> read_facets(const store::File& file, const std::string& dataset,
                               const std::vector<Triangle>& triangles) {
  Rows<double, 3> coordinates(file, dataset);
  std::vector<Facet> facets(triangles.size());
  for (std::size_t f = 0; f < facets.size(); ++f) {
    for (int k = 0; k < 3; ++k) facets[f].corners[k] = Point{coordinates[triangles[f][k]]};
  }
  return facets;
}

void read_values(const store::File& file, const std::string& dataset, const std::vector<Triangle>& triangles,
                 std::vector<Facet>& facets) {
  Rows<float> values(file, dataset);
  for (std::size_t f = 0; f < facets.size(); ++f) {
    for (int k = 0; k < 3; ++k) facets[f].values[k] = values[triangles[f][k]][0];
  }
}

Scene read_scene(const store::File& fields, const MeshTables& tables) {
  Scene scene{.material_names = fields.read_texts("material_names"),
              .has_strain = fields.contains(strain_dataset)};
  const std::vector<SkinFace> faces = find_skin(fields, tables);
  for (const SkinFace& face : faces) scene.skin_nodes.push_back(face.nodes);
  scene.skin = read_facets(fields, tables.coordinates, scene.skin_nodes);
  for (std::size_t f = 0; f < faces.size(); ++f) scene.skin[f].material = faces[f].material;
  scene.bounds = bounds_of(scene.skin);
  scene.layer_tops = find_layer_tops(scene);
  for (const int across : {0, 1}) scene.cuts[across] = {across, busiest_plane(scene, across)};
  scene.material_is_used.resize(scene.material_names.size());
  cut_elements(fields, tables, scene);
  add_sticks(fields, scene);
  return scene;
}

std::vector<Stratum> corner_column(const Scene& scene) {
  const Point middle = 0.5 * (scene.bounds.min + scene.bounds.max);
  const auto is_at_start = [&](const Point& p, int axis) {
    return scene.is_at_end(p, axis) && p[axis] < middle[axis];
  };
  std::vector<Stratum> column;
  for (const Facet& facet : scene.skin) {
    if (!std::ranges::all_of(facet.corners, [&](const Point& p) { return is_at_start(p, 1); })) continue;
    std::vector<double> levels;
    for (const Point& p : facet.corners) {
      if (is_at_start(p, 0)) levels.push_back(p[2]);
    }
    if (levels.size() == 2)
      column.push_back(
          {scene.material_names[facet.material], std::ranges::max(levels), std::ranges::min(levels)});
  }
  std::ranges::sort(column, std::greater(), &Stratum::top);
  return column;
}

void merge_materials(Scene& scene, const std::function<std::string(const std::string&)>& rename) {
  std::map<std::string, int> name_to_first;
  std::vector<int> merged;
  for (std::string& name : scene.material_names) {
    const int own = static_cast<int>(merged.size());
    name = rename(name);
    merged.push_back(name_to_first.try_emplace(name, own).first->second);
    if (merged[own] == own || !scene.material_is_used[own]) continue;
    scene.material_is_used[merged[own]] = true;
    scene.material_is_used[own] = false;
  }
  for (std::vector<Facet>* facets : {&scene.skin, &scene.cuts[0].facets, &scene.cuts[1].facets}) {
    for (Facet& facet : *facets) facet.material = merged[facet.material];
  }
  scene.layer_tops = find_layer_tops(scene);
}

}  // namespace kaname::report
