// Rows of x, y and z, in any order, for the centres of the cells of a regular grid.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "io/grids/columns.hpp"
#include "io/grids/formats.hpp"
#include "io/grids/units.hpp"
#include "io/text/number.hpp"
#include "io/text/words.hpp"

namespace kaname::grids {
namespace {

/// How far rounding may have moved a point, as a share of a cell.
constexpr double max_offset = 0.1;
/// Points that fill less of their grid are scattered ones, with rounded coordinates.
constexpr double least_share = 0.01;

struct Spot {
  std::array<double, 2> at{};
  float height = 0;
  std::uint32_t line = 0;
};

/// Evenly spaced positions along one axis.
struct Spacing {
  double first = 0, step = 0, count = 0;

  double index_of(double position) const { return (position - first) / step; }
};

/// Watches the columns that are not used for what would change the meaning of the heights.
class OtherColumns {
 public:
  OtherColumns(const Columns& columns, const GridText& source, TextGrid& grid)
      : columns_(columns),
        source_(source),
        grid_(grid),
        last_(columns.labels.size()),
        varies_(last_.size()) {}

  void note(const text::Cells& row) {
    for (std::size_t column = 0; column < last_.size(); ++column) {
      const Label& label = columns_.labels[column];
      if (label.axis >= 0 || row[column] == last_[column] || std::ranges::count(columns_.of_axis, column) > 0)
        continue;
      if (label.holds_units) check_unit(label, row[column]);
      if (!varies_[column] && !last_[column].empty() && text::to_number(row[column])) varies_[column] = true;
      last_[column] = row[column];
    }
  }

  /// GIS programs write a z of 0 for points whose heights are an attribute.
  void warn_if_level(const std::vector<Spot>& spots) const {
    const auto first = std::ranges::find_if(spots, [](const Spot& spot) { return !std::isnan(spot.height); });
    if (std::any_of(first, spots.end(),
                    [&](const Spot& spot) { return std::abs(spot.height - first->height) > 0; }))
      return;
    std::vector<std::string> names;
    for (std::size_t column = 0; column < last_.size(); ++column) {
      if (varies_[column]) names.push_back(text::excerpt(columns_.labels[column].written));
    }
    if (first == spots.end() || names.empty()) return;
    grid_.warnings.push_back(fmt::format(
        "{}: every height in the column '{}' is {:g}, while the numbers under '{}' vary. If those are the "
        "heights, label them z and remove the other column.",
        source_.name(), text::excerpt(columns_.labels[columns_.of_axis[2]].written), first->height,
        fmt::join(names, "' and '")));
  }

 private:
  void check_unit(const Label& label, std::string_view cell) const {
    const std::optional<double> metres = metres_named_in(cell);
    if (!metres || *metres == grid_.metres_per_height.value_or(1)) return;
    source_.fail(
        fmt::format("the column '{}' says '{}', but the label of the heights does not. Give them all one "
                    "unit, and state it there, as in `z (ft)`. If it is not theirs, remove the column.",
                    text::excerpt(label.written), text::excerpt(cell)));
  }

  const Columns& columns_;
  const GridText& source_;
  TextGrid& grid_;
  text::Cells last_;
  std::vector<bool> varies_;
};

std::vector<Spot> read_spots(GridText& source, TextGrid& grid) {
  const Columns columns = read_columns(source, grid);
  OtherColumns others(columns, source, grid);
  const auto [x, y, z] = columns.of_axis;
  std::vector<Spot> spots;
  do {
    text::Cells row = text::split_at(source.line(), columns.separator);
    drop_empty_end(row);
    // Between blanks, only the last cell can be seen to be empty.
    const std::size_t least = columns.separator != ' ' ? 2 : columns.width - (z + 1 == columns.width ? 1 : 0);
    if (row.size() > columns.width || row.size() < least ||
        (row.size() < columns.width && columns.separator == ' ' && columns.width > 3)) {
      source.fail(fmt::format("the row has {} values, but the grid has {} columns. Correct or remove it.",
                              row.size(), columns.width));
    }
    row.resize(columns.width);
    others.note(row);
    spots.push_back({{source.coordinate(row[x]), source.coordinate(row[y])},
                     source.height(row[z]),
                     static_cast<std::uint32_t>(source.line_number())});
  } while (source.next_data());
  others.warn_if_level(spots);
  return spots;
}

/// The usual distance between neighbours gives the number of cells, and the two ends give their exact size.
Spacing spacing_of(const std::vector<Spot>& spots, int axis, const std::string& name) {
  std::vector<double> positions(spots.size());
  std::ranges::transform(spots, positions.begin(), [&](const Spot& spot) { return spot.at[axis]; });
  std::ranges::sort(positions);
  const double length = positions.back() - positions.front();
  std::vector<double> distances;
  for (std::size_t i = 1; i < positions.size(); ++i) {
    if (positions[i] - positions[i - 1] > 1e-6 * length) distances.push_back(positions[i] - positions[i - 1]);
  }
  if (distances.empty() || length < 1e-9) {
    throw InputError(
        "{}: its points do not step along {}, so they are no grid. Give at least two rows and two columns.",
        name, axis == 0 ? 'x' : 'y');
  }
  std::ranges::sort(distances);
  const double usual = distances[(distances.size() - 1) / 2];
  double steps = 0;
  for (const double distance : distances) steps += distance / usual;
  // Rounded coordinates make each distance a little off, which must not add up.
  double counted = 0;
  for (const double distance : distances) counted += std::round(distance / usual);
  if (std::ranges::all_of(distances, [&](double distance) {
        return std::abs(std::remainder(distance / usual, 1)) < 2.5 * max_offset;
      }))
    steps = counted;
  steps = std::round(steps);
  return {positions.front(), length / steps, steps + 1};
}

}  // namespace

TextGrid read_xyz(GridText& source) {
  TextGrid grid;
  const std::vector<Spot> spots = read_spots(source, grid);
  source.check_marks();
  const Spacing east = spacing_of(spots, 0, source.name()), north = spacing_of(spots, 1, source.name());
  const double cells = east.count * north.count;
  if (cells > max_cells || least_share * cells > static_cast<double>(spots.size())) {
    throw InputError(
        "{}: its {} points would need {:g} by {:g} cells, so they are scattered, too many, or have a stray "
        "one among them. Put them on a regular grid of at most {:g} cells, as gdal_grid does.",
        source.name(), spots.size(), east.count, north.count, max_cells);
  }
  grid.columns = static_cast<int>(east.count);
  grid.rows = static_cast<int>(north.count);
  const bool runs_south = spots.front().at[1] > spots.back().at[1];
  const double top = std::ranges::max(spots, {}, [](const Spot& spot) { return spot.at[1]; }).at[1];
  grid.step = {east.step, runs_south ? -north.step : north.step};
  grid.corner = {east.first - east.step / 2, (runs_south ? top : north.first) - grid.step[1] / 2};
  grid.values.assign(static_cast<std::size_t>(cells), NAN);
  for (const Spot& spot : spots) {
    const double column = east.index_of(spot.at[0]), row = north.index_of(spot.at[1]);
    if (std::abs(std::remainder(column, 1)) > max_offset || std::abs(std::remainder(row, 1)) > max_offset) {
      source.fail(spot.line,
                  fmt::format("[{:.9g}, {:.9g}] is off the regular grid, with cells of {:g} by {:g}, that "
                              "the points span. Correct it, or resample them as gdal_grid does.",
                              spot.at[0], spot.at[1], east.step, north.step));
    }
    const std::int64_t place = runs_south ? grid.rows - 1 - std::llround(row) : std::llround(row);
    float& value = grid.values[place * grid.columns + std::llround(column)];
    if (std::isnan(spot.height)) continue;
    if (!std::isnan(value) && value != spot.height) {
      source.fail(
          spot.line,
          fmt::format("[{:.9g}, {:.9g}] has the height {:g}, but an earlier line gives it {:g}. Keep one.",
                      spot.at[0], spot.at[1], spot.height, value));
    }
    value = spot.height;
  }
  return grid;
}

}  // namespace kaname::grids
