#pragma once

#include <array>
#include <filesystem>
#include <span>
#include <string_view>
#include <vector>

#include "app/ensemble/site.hpp"

namespace kaname::ensemble {

enum Part { at_receivers, at_buildings, at_surface, part_count };
inline constexpr std::array<std::string_view, part_count> part_names{"receivers", "buildings", "surface"};

inline constexpr std::array<std::string_view, 3> ground_measures{"pga", "pgv", "jma_intensity"};
/// Solids have the first two.
inline constexpr std::array<std::string_view, 4> building_measures{"drift_ratio", "roof_acceleration",
                                                                   "storey_drift_ratio", "roof_drift_ratio"};
std::span<const std::string_view> measures_of(const Site& site, int part);

/// The natural logarithm, or for an intensity that of the acceleration which it stands for; and its inverse.
double log_of(std::string_view measure, double value);
double from_log(std::string_view measure, double logarithm);

/// What one member gives: for each part, the measures of its first point, then of its second, and so on.
using Outcome = std::array<std::vector<double>, part_count>;

/// The model's faces that look up, with their nodes in an order that does not depend on the ranks of a run.
struct Surface {
  std::vector<Point> nodes;
  std::vector<std::int64_t> faces;  ///< Six nodes each.
};

/// Of a finished run. An empty `surface` is filled in, and any other must be the run's. Throws InputError.
Outcome read_outcome(const Site& site, const std::filesystem::path& run, Surface& surface);

}  // namespace kaname::ensemble
