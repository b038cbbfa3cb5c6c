#include "mesh/generator.hpp"

#include <algorithm>
#include <limits>

#include "core/error.hpp"
#include "mesh/geometry.hpp"

namespace kaname::mesh {
namespace {

constexpr int no_material = -1;
constexpr std::size_t max_boxes = 10'000;
/// The longest side of any cell over the shortest.
constexpr double max_aspect = 250;

using Index = std::array<int, 3>;

/// A layer, a box or a box's void. Later ones cover earlier ones.
struct Brick {
  std::string name;
  int material = no_material;
  Bounds bounds;
};

/// Values on a 3D grid, with x running fastest.
struct Table {
  Table(const Index& counts, int value)
      : counts(counts), values(std::size_t{1} * counts[0] * counts[1] * counts[2], value) {}
  int& operator[](const Index& at) { return values[(at[2] * counts[1] + at[1]) * counts[0] + at[0]]; }

  Index counts;
  std::vector<int> values;
};

template <class Visit>
void for_each_index(const Index& first, const Index& end, Visit visit) {
  for (int k = first[2]; k < end[2]; ++k) {
    for (int j = first[1]; j < end[1]; ++j) {
      for (int i = first[0]; i < end[0]; ++i) visit(Index{i, j, k});
    }
  }
}

bool is_length(double value) { return value > 0 && std::isfinite(value); }

void check_box(const Box& box, const Bounds& ground) {
  const double tolerance = 1e-9 * norm(ground.max - ground.min);
  for (int axis = 0; axis < 3; ++axis) {
    const double low = box.min[axis], high = box.max[axis];
    if (!is_length(high - low)) {
      throw InputError("box \"{}\" goes from {} to {} in {}, but max must be above min.", box.name, low, high,
                       "xyz"[axis]);
    }
    if (box.wall && !(*box.wall > 0 && 2 * *box.wall < high - low)) {
      throw InputError(
          "box \"{}\" has wall = {}, but that must be positive and under half of its {} m in {}. Leave wall "
          "out for a solid box.",
          box.name, *box.wall, high - low, "xyz"[axis]);
    }
    const bool inside =
        low >= ground.min[axis] - tolerance && (axis == 2 || high <= ground.max[axis] + tolerance);
    const bool tunnels = box.wall && axis < 2 && low < ground.max[axis] && high > ground.min[axis];
    if (!inside && !tunnels) {
      throw InputError(
          "box \"{}\" goes from {} to {} in {}, outside the ground, which goes from {} to {}. Move the box "
          "or enlarge the ground.",
          box.name, low, high, "xyz"[axis], ground.min[axis], ground.max[axis]);
    }
  }
}

std::vector<Brick> list_bricks(const Layout& layout) {
  const auto [width, length] = layout.size;
  if (!is_length(width) || !is_length(length)) {
    throw InputError("ground.size is [{}, {}], but both lengths must be positive.", width, length);
  }
  if (layout.layers.empty()) throw InputError("ground.layers is empty. Give at least one layer.");
  if (layout.boxes.size() > max_boxes) {
    throw InputError("there are {} boxes, but at most {} can be meshed. Import a mesh instead.",
                     layout.boxes.size(), max_boxes);
  }
  std::vector<Brick> bricks;
  Bounds ground{{0, 0, 0}, {width, length, 0}};
  for (const Layer& layer : layout.layers) {
    const std::string name = fmt::format("layer {}", bricks.size() + 1);
    if (!is_length(layer.thickness)) {
      throw InputError("{} has thickness = {}, but that must be positive.", name, layer.thickness);
    }
    const double top = ground.min[2];
    ground.min[2] -= layer.thickness;
    bricks.push_back({name, layer.material, {ground.min, {width, length, top}}});
  }
  const auto cut_at_sides = [&](Point point) {
    for (int axis = 0; axis < 2; ++axis) point[axis] = std::clamp(point[axis], 0.0, layout.size[axis]);
    return point;
  };
  for (const Box& box : layout.boxes) {
    check_box(box, ground);
    const std::string name = fmt::format("box \"{}\"", box.name);
    bricks.push_back({name, box.material, {cut_at_sides(box.min), cut_at_sides(box.max)}});
    if (!box.wall) continue;
    const Point wall{*box.wall, *box.wall, *box.wall};
    bricks.push_back(
        {"the inside of " + name, no_material, {cut_at_sides(box.min + wall), cut_at_sides(box.max - wall)}});
  }
  return bricks;
}

/// One direction of the grid. The bricks' faces part it in slabs, and each slab in equal cells.
class Axis {
 public:
  Axis(const std::vector<Brick>& bricks, int axis) : axis_(axis) {
    for (const Brick& brick : bricks) {
      planes_.push_back({brick.bounds.min[axis], &brick});
      planes_.push_back({brick.bounds.max[axis], &brick});
    }
    std::ranges::stable_sort(planes_, {}, &Plane::level);
    rounding_ = 1e-12 * (planes_.back().level - planes_.front().level);
    const auto same = [&](const Plane& a, const Plane& b) { return b.level - a.level <= rounding_; };
    planes_.erase(std::unique(planes_.begin(), planes_.end(), same), planes_.end());
    slab_to_size_.assign(slabs(), std::numeric_limits<double>::infinity());
  }

  int slabs() const { return static_cast<int>(planes_.size()) - 1; }
  int plane_at(double level) const {
    return static_cast<int>(std::ranges::lower_bound(planes_, level - rounding_, {}, &Plane::level) -
                            planes_.begin());
  }
  void limit_size(int slab, double size) { slab_to_size_[slab] = std::min(slab_to_size_[slab], size); }

  /// A double, because it may be absurd.
  double count_cells() const {
    double count = 0;
    for (int slab = 0; slab < slabs(); ++slab) count += cells_in(slab);
    return count;
  }

  double longest_cell() const {
    double longest = 0;
    for (int slab = 0; slab < slabs(); ++slab) {
      if (std::isfinite(slab_to_size_[slab])) longest = std::max(longest, width(slab) / cells_in(slab));
    }
    return longest;
  }

  void check_gaps(double longest_cell) const {
    for (int slab = 0; slab < slabs(); ++slab) {
      if (width(slab) * max_aspect >= longest_cell) continue;
      const Plane &low = planes_[slab], &high = planes_[slab + 1];
      throw InputError(
          "{} has a face at {} = {:.10g} and {} has one at {:.10g}. The {:.3g} m between them would make "
          "slivers of elements up to {:.3g} m long. Make them coincide, part them by {:.3g} m or more, or "
          "use smaller elements.",
          low.brick->name, "xyz"[axis_], low.level, high.brick->name, high.level, width(slab), longest_cell,
          longest_cell / max_aspect);
    }
  }

  void divide() {
    for (int slab = 0; slab < slabs(); ++slab) {
      const auto cells = static_cast<int>(cells_in(slab));
      for (int cell = 0; cell < cells; ++cell) {
        lines.push_back(planes_[slab].level + width(slab) * cell / cells);
        cell_to_slab.push_back(slab);
      }
    }
    lines.push_back(planes_.back().level);
  }

  std::vector<double> lines;  ///< These two are filled by `divide`.
  std::vector<int> cell_to_slab;

 private:
  struct Plane {
    double level;
    const Brick* brick;
  };

  double width(int slab) const { return planes_[slab + 1].level - planes_[slab].level; }
  double cells_in(int slab) const {
    return std::max(1.0, std::ceil(width(slab) / slab_to_size_[slab] - 1e-9));
  }

  int axis_;
  double rounding_ = 0;
  std::vector<Plane> planes_;
  std::vector<double> slab_to_size_;
};

using Axes = std::array<Axis, 3>;

/// The material of each block, which is where three slabs cross.
Table paint(const std::vector<Brick>& bricks, const Axes& axes) {
  const Index counts{axes[0].slabs(), axes[1].slabs(), axes[2].slabs()};
  check_element_count(6.0 * counts[0] * counts[1] * counts[2], "the grid through all layers and boxes");
  const auto planes_at = [&](const Point& point) {
    return Index{axes[0].plane_at(point[0]), axes[1].plane_at(point[1]), axes[2].plane_at(point[2])};
  };
  Table blocks(counts, no_material);
  for (const Brick& brick : bricks) {
    for_each_index(planes_at(brick.bounds.min), planes_at(brick.bounds.max),
                   [&](const Index& block) { blocks[block] = brick.material; });
  }
  return blocks;
}

void choose_cells(const Layout& layout, Table& blocks, Axes& axes) {
  for_each_index({}, blocks.counts, [&](const Index& block) {
    if (blocks[block] == no_material) return;
    const double size = layout.material_to_size.at(blocks[block]);
    if (!(size > 0)) {
      throw InputError("the element size in material \"{}\" is {}, but it must be positive. Check [mesh].",
                       layout.material_names.at(blocks[block]), size);
    }
    for (int axis = 0; axis < 3; ++axis)
      axes[axis].limit_size(block[axis], std::min(size, std::numeric_limits<double>::max()));
  });
  check_element_count(6 * axes[0].count_cells() * axes[1].count_cells() * axes[2].count_cells(), "the grid");
  const double longest = std::max({axes[0].longest_cell(), axes[1].longest_cell(), axes[2].longest_cell()});
  for (Axis& axis : axes) {
    axis.check_gaps(longest);
    axis.divide();
  }
}

// Each tetrahedron is one of the six paths along the cell's edges from its corner of even indices to the
// opposite one. Neighbours are thus mirror images, which conform and leave no direction preferred.
void cut_cell(const Index& cell, const Axes& axes, Table& node_to_vertex, Mesh& mesh) {
  const auto vertex_at = [&](const Index& node) {
    if (node_to_vertex[node] < 0) {
      node_to_vertex[node] = static_cast<int>(mesh.vertices.size());
      mesh.vertices.push_back({axes[0].lines[node[0]], axes[1].lines[node[1]], axes[2].lines[node[2]]});
    }
    return node_to_vertex[node];
  };
  Index path{0, 1, 2};
  do {
    Index node{cell[0] + cell[0] % 2, cell[1] + cell[1] % 2, cell[2] + cell[2] % 2};
    Tetrahedron& element = mesh.elements.emplace_back(Tetrahedron{vertex_at(node)});
    for (int step = 0; step < 3; ++step) {
      node[path[step]] = cell[path[step]] | 1;
      element[step + 1] = vertex_at(node);
    }
    if (signed_volume(mesh.corners(mesh.elements.size() - 1)) < 0) std::swap(element[0], element[1]);
  } while (std::next_permutation(path.begin(), path.end()));
}

}  // namespace

Mesh generate(const Layout& layout) {
  const std::vector<Brick> bricks = list_bricks(layout);
  Axes axes{Axis(bricks, 0), Axis(bricks, 1), Axis(bricks, 2)};
  Table blocks = paint(bricks, axes);
  choose_cells(layout, blocks, axes);

  Index cells{};
  for (int axis = 0; axis < 3; ++axis) cells[axis] = static_cast<int>(axes[axis].cell_to_slab.size());
  Table node_to_vertex({cells[0] + 1, cells[1] + 1, cells[2] + 1}, -1);
  Mesh mesh{.material_names = layout.material_names};
  for_each_index({}, cells, [&](const Index& cell) {
    const int material =
        blocks[{axes[0].cell_to_slab[cell[0]], axes[1].cell_to_slab[cell[1]], axes[2].cell_to_slab[cell[2]]}];
    if (material == no_material) return;
    cut_cell(cell, axes, node_to_vertex, mesh);
    mesh.element_to_material.resize(mesh.elements.size(), material);
  });
  return mesh;
}

}  // namespace kaname::mesh
