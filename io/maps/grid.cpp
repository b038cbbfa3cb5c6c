#include <cmath>

#include "core/error.hpp"
#include "io/grids/gaps.hpp"
#include "io/grids/text_grid.hpp"
#include "io/maps/raster.hpp"
#include "io/maps/readers.hpp"
#include "mesh/city/plane.hpp"

namespace kaname::maps {
namespace {

/// No ground lies beyond these, but marks for gaps such as -9999 and 32767 do.
constexpr double lowest_height = -9998, highest_height = 9000;

/// Positions in it count cells from its first corner.
class Grid {
 public:
  Grid(const std::filesystem::path& path, std::vector<std::string>& warnings)
      : name_(path.string()),
        warnings_(warnings),
        raster_(open_raster(path, warnings)),
        counts_(raster_.counts) {
    if (GDALInvGeoTransform(raster_.to_map.data(), from_map_.data()) == 0)
      throw InputError("{}: has cells of no size. Export it again, with map coordinates.", name_);
    for (const Point2& corner : city::rectangle({}, {1.0 * counts_[0], 1.0 * counts_[1]})) {
      extent.include(on_map(corner));
    }
    crs = raster_.crs;
    if (!crs.empty() || !raster_.may_be_in_degrees || std::abs(raster_.to_map[1]) >= 0.02) return;
    if (extent.could_be_degrees()) {
      crs = crs_of_code(4326);
    } else if (extent.swapped().could_be_degrees()) {
      throw InputError(
          "{}: covers {}, which looks like degrees with latitude first. Label the columns `lat lon z`, or "
          "put longitude first. If they are metres, label them `x (m)` and `y (m)`.",
          name_, extent.text());
    }
  }

  /// Bilinear between the centres of cells. `in_model` are the same points, for messages.
  std::vector<double> sample(std::vector<Point2> points, const std::vector<Point2>& in_model) {
    Extent wanted, cells;
    const double turn = full_turn(crs);
    for (Point2& point : points) {
      point[0] = unwrapped(point[0], extent.middle()[0], turn);
      wanted.include(point);
      GDALApplyGeoTransform(from_map_.data(), point[0], point[1], &point[0], &point[1]);
      cells.include(point);
    }
    constexpr double slack = 1e-3;
    if (!(cells.min[0] >= -slack && cells.min[1] >= -slack && cells.max[0] <= counts_[0] + slack &&
          cells.max[1] <= counts_[1] + slack)) {
      throw InputError(
          "{}: covers {}, but the model needs data from {}. Reduce ground.size, or set ground.centre in this "
          "file's coordinates; its middle is [{:.9g}, {:.9g}].",
          name_, extent.text(), wanted.text(), extent.middle()[0], extent.middle()[1]);
    }
    read(cells);
    check_gaps(points, in_model);
    std::vector<double> heights(points.size());
    std::ranges::transform(points, heights.begin(), [&](const Point2& point) { return interpolate(point); });
    return heights;
  }

  Extent extent;
  std::string crs;

 private:
  using Cell = std::array<int, 2>;

  Point2 on_map(Point2 position) {
    GDALApplyGeoTransform(raster_.to_map.data(), position[0], position[1], &position[0], &position[1]);
    return position;
  }
  Cell cell_at(double column, double row) const {
    return {std::clamp(static_cast<int>(std::floor(column)), 0, counts_[0] - 1),
            std::clamp(static_cast<int>(std::floor(row)), 0, counts_[1] - 1)};
  }
  std::size_t index(const Cell& cell) const {
    return std::size_t{1} * (cell[1] - first_[1]) * columns_ + cell[0] - first_[0];
  }

  void read(const Extent& cells) {
    first_ = cell_at(cells.min[0] - 1, cells.min[1] - 1);
    const Cell last = cell_at(cells.max[0] + 1, cells.max[1] + 1);
    columns_ = last[0] - first_[0] + 1;
    const int rows = last[1] - first_[1] + 1;
    if (1.0 * columns_ * rows > grids::max_cells) {
      throw InputError("{}: has {} by {} cells under the model, but at most {:g} are read. Resample it.",
                       name_, columns_, rows, grids::max_cells);
    }
    heights_ = raster_.read(first_, {columns_, rows});
    const auto metres = [&](float value) {
      return raster_.metres_per_unit * (raster_.scale * value + raster_.offset);
    };
    for (float& value : heights_) {
      if (!(metres(value) > lowest_height && metres(value) < highest_height)) value = NAN;
    }
    const double resolution = std::abs(raster_.metres_per_unit * raster_.scale);
    mark_ = grids::clear_undeclared_gaps(heights_, columns_, resolution);
    for (const std::size_t odd : grids::find_outliers(heights_, columns_, resolution)) {
      warnings_.push_back(
          fmt::format("{}: row {}, column {} has the value {:g}, which stands out from the cells around it, "
                      "and is used as a height. If it marks gaps, declare it as the grid's no-data value.",
                      name_, first_[1] + odd / columns_ + 1, first_[0] + odd % columns_ + 1, heights_[odd]));
    }
    for (float& value : heights_) value = static_cast<float>(metres(value));
  }

  void check_gaps(const std::vector<Point2>& points, const std::vector<Point2>& in_model) {
    Extent cells, model, map;
    std::optional<Cell> first;
    std::size_t count = 0;
    for (std::size_t i = 0; i < points.size(); ++i) {
      const Cell cell = cell_at(points[i][0], points[i][1]);
      if (!std::isnan(heights_[index(cell)])) continue;
      ++count;
      if (!first) first = cell;
      cells.include({cell[0] + 1.0, cell[1] + 1.0});
      map.include(on_map({cell[0] + 0.5, cell[1] + 0.5}));
      model.include(in_model[i]);
    }
    if (!first) return;
    const Point2 example = on_map({(*first)[0] + 0.5, (*first)[1] + 0.5});
    throw InputError(
        "{}: has no data under {:.3g} % of the model, for one in row {}, column {}, at [{:.9g}, {:.9g}]. The "
        "gaps lie in rows {} to {} and columns {} to {}, counted from 1: from {} in the file's coordinates, "
        "and from x = {:.0f} to {:.0f} and y = {:.0f} to {:.0f} in the model's. Move ground.centre, reduce "
        "ground.size or fill the gaps.{}",
        name_, 100.0 * count / points.size(), (*first)[1] + 1, (*first)[0] + 1, example[0], example[1],
        cells.min[1], cells.max[1], cells.min[0], cells.max[0], map.text(), model.min[0], model.max[0],
        model.min[1], model.max[1],
        mark_ ? fmt::format(" Cells of {:g} count as gaps, as no ground leads to them.", *mark_) : "");
  }

  /// Cells beside the model that have no data are left out.
  double interpolate(const Point2& position) const {
    const double column = std::floor(position[0] - 0.5), row = std::floor(position[1] - 0.5);
    double sum = 0, weights = 0;
    for (const Point2& cell : city::rectangle({column, row}, {column + 1, row + 1})) {
      const double height = heights_[index(cell_at(cell[0], cell[1]))];
      if (std::isnan(height)) continue;
      const double weight =
          (1 - std::abs(position[0] - 0.5 - cell[0])) * (1 - std::abs(position[1] - 0.5 - cell[1]));
      sum += weight * height;
      weights += weight;
    }
    return sum / weights;
  }

  std::string name_;
  std::vector<std::string>& warnings_;
  Raster raster_;
  std::array<double, 6> from_map_{};
  Cell counts_;
  Cell first_{};  ///< Of the cells that were read.
  int columns_ = 0;
  std::vector<float> heights_;
  std::optional<float> mark_;  ///< Of gaps that the file does not declare.
};

}  // namespace

std::vector<double> Gdal::sample_grid(const std::filesystem::path& file, const city::Plan& plan,
                                      std::optional<city::Anchor>& anchor, std::vector<Point2> points,
                                      std::vector<std::string>& warnings) const {
  Grid grid(file, warnings);
  if (!anchor) anchor = {grid.crs, plan.centre.value_or(grid.extent.middle())};
  if (grid.crs.empty() && is_geographic(anchor->crs)) {
    throw InputError(
        "{}: names no coordinate system, so it cannot be placed beside a map in longitude and latitude. Give "
        "it one, or set ground.centre in this file's coordinates; its middle is [{:.9g}, {:.9g}].",
        file.string(), grid.extent.middle()[0], grid.extent.middle()[1]);
  }
  const std::vector<Point2> in_model = points;
  Frame(*anchor, plan.size, file.string()).to_map(points);
  Conversion(anchor->crs, grid.crs).apply(points);
  return grid.sample(std::move(points), in_model);
}

}  // namespace kaname::maps
