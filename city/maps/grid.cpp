#include <cmath>

#include "city/maps/frame.hpp"
#include "city/maps/readers.hpp"
#include "city/maps/tags.hpp"
#include "city/plane.hpp"
#include "core/error.hpp"

namespace kaname::maps {
namespace {

constexpr double max_cells = 4e8;
/// Grids that do not declare their mark for a gap use -9999, -32768 or worse.
constexpr double lowest_height = -9998;

/// GDAL passes on a band's unit as its writer spelled it. Any other than these is taken for the metre.
double metres_in(std::string_view unit) {
  const std::string name = Tags::plain(unit);
  for (const char* const foot : {"ft", "foot", "feet"}) {
    if (name.starts_with(foot) || name.ends_with(foot)) return 0.3048;
  }
  if (name == "dm" || name.starts_with("decim")) return 0.1;
  if (name == "cm" || name.starts_with("centim")) return 0.01;
  return name == "mm" || name.starts_with("millim") ? 0.001 : 1;
}

/// The first band of a raster. Positions in it count cells from its first corner.
class Grid {
 public:
  explicit Grid(const std::filesystem::path& path) : name_(path.string()), dataset_(open_grid(path)) {
    if (GDALGetRasterCount(dataset_.get()) != 1 ||
        GDALGetGeoTransform(dataset_.get(), to_map_.data()) != CE_None ||
        GDALInvGeoTransform(to_map_.data(), from_map_.data()) == 0) {
      throw InputError(
          "{}: is not one band of heights with map coordinates. Export the elevations themselves.", name_);
    }
    counts_ = {GDALGetRasterXSize(dataset_.get()), GDALGetRasterYSize(dataset_.get())};
    for (const Point2& corner : city::rectangle({}, {1.0 * counts_[0], 1.0 * counts_[1]})) {
      extent.include(on_map(corner));
    }
    crs = crs_text(GDALGetSpatialRef(dataset_.get()));
    if (crs.empty() && extent.could_be_degrees() && std::abs(to_map_[1]) < 0.02) crs = crs_of_code(4326);
    unit = GDALGetRasterUnitType(GDALGetRasterBand(dataset_.get(), 1));
  }

  /// Bilinear between the centres of cells. `in_model` are the same points, for messages.
  std::vector<double> sample(std::vector<Point2> points, const std::vector<Point2>& in_model) {
    Extent wanted, cells;
    for (Point2& point : points) {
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
  std::string unit;  ///< Of the heights; often empty.

 private:
  using Cell = std::array<int, 2>;

  Point2 on_map(Point2 position) {
    GDALApplyGeoTransform(to_map_.data(), position[0], position[1], &position[0], &position[1]);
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
    if (1.0 * columns_ * rows > max_cells) {
      throw InputError("{}: has {} by {} cells under the model, but at most {:g} are read. Resample it.",
                       name_, columns_, rows, max_cells);
    }
    heights_.resize(std::size_t{1} * columns_ * rows);
    const auto read_cells = [&](GDALRasterBandH from, void* to, GDALDataType type) {
      CPLErrorReset();
      if (GDALRasterIO(from, GF_Read, first_[0], first_[1], columns_, rows, to, columns_, rows, type, 0, 0) !=
          CE_None) {
        check_reading(name_);
      }
    };
    GDALRasterBandH band = GDALGetRasterBand(dataset_.get(), 1);
    read_cells(band, heights_.data(), GDT_Float32);
    std::vector<GByte> is_valid(heights_.size(), 1);
    if (GDALGetMaskFlags(band) == GMF_PER_DATASET)
      read_cells(GDALGetMaskBand(band), is_valid.data(), GDT_Byte);
    int has_gaps = 0;
    const auto gap = static_cast<float>(GDALGetRasterNoDataValue(band, &has_gaps));
    const double metres = metres_in(unit);
    const double scale = GDALGetRasterScale(band, nullptr), offset = GDALGetRasterOffset(band, nullptr);
    for (std::size_t i = 0; i < heights_.size(); ++i) {
      const double value = metres * (scale * heights_[i] + offset);
      const bool missing = is_valid[i] == 0 || (has_gaps != 0 && heights_[i] == gap) ||
                           !(value > lowest_height && value < 1e5);
      heights_[i] = missing ? NAN : static_cast<float>(value);
    }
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
        "{}: has no data under {:.2g} % of the model, for one in row {}, column {}, at [{:.9g}, {:.9g}]. The "
        "gaps lie in rows {} to {} and columns {} to {}, counted from 1: from {} in the file's coordinates, "
        "and from x = {:.0f} to {:.0f} and y = {:.0f} to {:.0f} in the model's. Move ground.centre, reduce "
        "ground.size or fill the gaps.",
        name_, 100.0 * count / points.size(), (*first)[1] + 1, (*first)[0] + 1, example[0], example[1],
        cells.min[1], cells.max[1], cells.min[0], cells.max[0], map.text(), model.min[0], model.max[0],
        model.min[1], model.max[1]);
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
  Dataset dataset_;
  std::array<double, 6> to_map_{}, from_map_{};
  Cell counts_{};
  Cell first_{};  ///< Of the cells that were read.
  int columns_ = 0;
  std::vector<float> heights_;
};

}  // namespace

std::vector<double> Gdal::sample_grid(const std::filesystem::path& file, const city::Plan& plan,
                                      std::optional<city::Anchor>& anchor, std::vector<Point2> points,
                                      std::vector<std::string>& warnings) const {
  Grid grid(file);
  if (grid.unit.empty() && has_other_unit(grid.crs)) {
    warnings.push_back(fmt::format(
        "{}: names no unit for its heights, which are taken as metres although its coordinates are not. If "
        "they are feet, say so with `gdal_edit.py -units ft`.",
        file.string()));
  }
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
