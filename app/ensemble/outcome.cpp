#include "app/ensemble/outcome.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/error.hpp"
#include "io/results/folder.hpp"
#include "io/text/csv.hpp"
#include "parallel/store/file.hpp"

namespace kaname::ensemble {
namespace {

constexpr double log_per_intensity = std::numbers::ln10 / 2;

/// Of the last rows of a table.
std::vector<double> table_measures(const std::filesystem::path& file, std::size_t points,
                                   std::span<const std::string_view> measures) {
  if (points == 0) return {};
  const text::Csv table(file);
  if (table.rows() < points) throw InputError("{}: lacks rows.", file.string());
  std::vector<double> values(points * measures.size());
  for (std::size_t m = 0; m < measures.size(); ++m) {
    const std::vector<double> column = table.numbers(measures[m]);
    for (std::size_t p = 0; p < points; ++p)
      values[p * measures.size() + m] = column[column.size() - points + p];
  }
  return values;
}

/// Of a run's faces, those that look up.
Surface top_of(const std::vector<Point>& nodes, const std::vector<std::int64_t>& faces) {
  std::vector<Point> corners;
  for (std::size_t first = 0; first < faces.size(); first += 6) {
    const auto node = [&](std::size_t k) { return nodes.at(faces[first + k]); };
    const Point normal = cross(node(1) - node(0), node(2) - node(0));
    for (std::size_t k = 0; k < 6 && normal[2] > 0.01 * norm(normal); ++k) corners.push_back(node(k));
  }
  Surface surface{corners};
  std::ranges::sort(surface.nodes);
  surface.nodes.erase(std::unique(surface.nodes.begin(), surface.nodes.end()), surface.nodes.end());
  for (const Point& corner : corners)
    surface.faces.push_back(std::ranges::lower_bound(surface.nodes, corner) - surface.nodes.begin());
  return surface;
}

std::vector<double> surface_measures(const std::filesystem::path& file, Surface& surface) {
  const store::File fields = store::File::open(parallel::Communicator::self(), file,
                                               {results::fields_kind, results::fields_format_version});
  const std::vector<double> coordinates = fields.read<double>("surface/coordinates", 3);
  std::vector<Point> own(coordinates.size() / 3);
  for (std::size_t i = 0; i < coordinates.size(); ++i) own[i / 3][i % 3] = coordinates[i];
  if (surface.nodes.empty()) surface = top_of(own, fields.read<std::int64_t>("surface/faces", 6));
  std::vector<std::size_t> rows(surface.nodes.size(), own.size());
  for (std::size_t n = 0; n < own.size(); ++n) {
    const auto found = std::ranges::lower_bound(surface.nodes, own[n]);
    if (found != surface.nodes.end() && *found == own[n]) rows[found - surface.nodes.begin()] = n;
  }
  if (std::ranges::count(rows, own.size()) > 0)
    throw InputError("{}: is of another mesh than the others.", file.string());
  std::vector<double> values(ground_measures.size() * rows.size());
  for (std::size_t m = 0; m < ground_measures.size(); ++m) {
    const std::vector<float> peaks = fields.read<float>("surface/" + std::string(ground_measures[m]));
    for (std::size_t n = 0; n < rows.size(); ++n) values[ground_measures.size() * n + m] = peaks.at(rows[n]);
  }
  return values;
}

}  // namespace

std::span<const std::string_view> measures_of(const Site& site, int part) {
  if (part != at_buildings) return ground_measures;
  return std::span(building_measures).first(site.has_sticks() ? 4 : 2);
}

double log_of(std::string_view measure, double value) {
  return measure == "jma_intensity" ? log_per_intensity * value : std::log(value);
}

double from_log(std::string_view measure, double logarithm) {
  return measure == "jma_intensity" ? logarithm / log_per_intensity : std::exp(logarithm);
}

Outcome read_outcome(const Site& site, const std::filesystem::path& run, Surface& surface) {
  try {
    return {table_measures(run / results::measures_table.name, site.receivers.size(), ground_measures),
            table_measures(run / results::buildings_table.name, site.buildings.size(),
                           measures_of(site, at_buildings)),
            surface_measures(run / results::fields_file, surface)};
  } catch (const InputError& error) {
    throw InputError("{} To run that member again, remove its folder and resume the ensemble.", error.what());
  }
}

}  // namespace kaname::ensemble
