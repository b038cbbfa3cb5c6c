#include "solver/region/selection.hpp"

#include <algorithm>

#include "parallel/profile.hpp"
#include "solver/fem/places.hpp"
#include "solver/region/difficulty.hpp"
#include "solver/region/smoothing_factor.hpp"

namespace kaname::region {
namespace {

using multigrid::Design;
using multigrid::Region;

/// Of the logarithms 1.25 to 2.25, this and 2 cost least on generated models.
constexpr double hard_ratio = 1.75;
constexpr double hard_difficulty = 0.5;
constexpr double hard_smoothing_factor = 0.5;

double share_above(const parallel::Communicator& comm, const Values& values, double threshold) {
  std::array<std::int64_t, 2> counts{std::ranges::count_if(values, [&](double v) { return v > threshold; }),
                                     std::ssize(values)};
  comm.sum(counts);
  return static_cast<double>(counts[0]) / static_cast<double>(counts[1]);
}

/// The lowest threshold that no more than `share` of all ranks' values exceed.
double threshold_for(const parallel::Communicator& comm, const Values& values, double share) {
  double largest = 1;
  for (const double value : values) largest = std::max(largest, 2 * std::abs(value));
  double high = comm.max(largest);
  double low = -high;
  for (int halving = 0; halving < 30; ++halving) {
    const double middle = (low + high) / 2;
    (share_above(comm, values, middle) > share ? low : high) = middle;
  }
  return high;
}

std::vector<bool> vertices_above(const Values& values, double threshold) {
  std::vector<bool> is_above(values.size());
  for (std::size_t v = 0; v < values.size(); ++v) is_above[v] = values[v] > threshold;
  return is_above;
}

bool has_region(const multigrid::Settings& settings) {
  return settings.region != Region::none && settings.design != Design::jacobi;
}

/// No network can ask for an effort that breaks the solver, nor give one that is not a number.
double within_reason(double effort) { return std::fmin(std::fmax(effort, -0.6), 0.7); }

struct Selector {
  Values difficulty() const {
    if (settings.region == Region::rule) return stiffness_over_inertia(around);
    const Values raw = settings.region == Region::measured
                           ? measure_difficulty(around)
                           : ann::predict(networks.region, features.of_region);
    // Part of a stiff body is no use as a region, so even the values out along stiff elements.
    return around.ring_mean(raw, element_stiffness(around.body()), 2);
  }

  void choose_region(Selection& selection) const {
    const parallel::Communicator& comm = around.comm();
    const Values at_vertices = difficulty();
    const Values at_elements = around.element_max(at_vertices);
    const double hard = settings.region == Region::rule ? hard_ratio : hard_difficulty;
    const double threshold =
        settings.region_fraction ? threshold_for(comm, at_elements, *settings.region_fraction) : hard;
    selection.placement.vertex_in_region = vertices_above(at_vertices, threshold);
    std::ranges::transform(at_elements, selection.element_in_region.begin(),
                           [&](double value) { return value > threshold; });
    selection.element_difficulty.assign(at_elements.begin(), at_elements.end());
    selection.fraction = share_above(comm, at_elements, threshold);
  }

  /// The mean is over the corners of elements, which no two ranks share.
  double degree_factor(const std::vector<bool>& vertex_in_region) const {
    const Values efforts = ann::predict(networks.degree, features.of_zone);
    std::array<double, 2> sum_and_count{};
    for (const mesh::Tetrahedron& element : around.body().mesh.elements) {
      for (const int v : element) {
        if (!vertex_in_region[v]) continue;
        sum_and_count[0] += efforts[v];
        ++sum_and_count[1];
      }
    }
    around.comm().sum(sum_and_count);
    return std::pow(10, within_reason(sum_and_count[0] / std::max(sum_and_count[1], 1.0)));
  }

  std::vector<bool> zone() const {
    if (settings.zone == Region::rule) return rule_vertices(around);
    const Values smoothing_factor = settings.zone == Region::measured
                                        ? measure_smoothing_factors(around, rule_vertices(around))
                                        : ann::predict(networks.zone, features.of_zone);
    // A small zone removes the few slowest places. A large one only doubles the cost of smoothing there.
    constexpr double greatest_share = 0.08;
    const double least = threshold_for(around.comm(), around.element_max(smoothing_factor), greatest_share);
    return vertices_above(smoothing_factor, std::max(hard_smoothing_factor, least));
  }

  const Neighbourhood& around;
  const Features& features;
  const Networks& networks;
  const multigrid::Settings& settings;
};

}  // namespace

std::vector<bool> rule_vertices(const Neighbourhood& around) {
  return vertices_above(stiffness_over_inertia(around), hard_ratio);
}

bool uses_networks(const multigrid::Settings& settings) {
  return (has_region(settings) && settings.region == Region::ann) ||
         (settings.design == Design::cycle &&
          (settings.zone == Region::ann || settings.rows == multigrid::Rows::ann));
}

Selection select(const parallel::Communicator& comm, const fem::Body& body,
                 const multigrid::Settings& settings) {
  if (!has_region(settings) && settings.design != Design::cycle)
    return {.element_in_region = std::vector<std::int32_t>(body.mesh.elements.size())};
  const parallel::Phase phase("region selection");
  const Neighbourhood around(comm, body);
  if (!uses_networks(settings)) return select(around, {}, {}, settings);
  const Networks networks = load_networks(comm, settings.network);
  return select(around, vertex_features(around), networks, settings);
}

Selection select(const Neighbourhood& around, const Features& features, const Networks& networks,
                 const multigrid::Settings& settings) {
  const Selector selector{around, features, networks, settings};
  Selection selection{.element_in_region = std::vector<std::int32_t>(around.body().mesh.elements.size())};
  if (has_region(settings)) selector.choose_region(selection);
  if (settings.design != Design::cycle) return selection;
  multigrid::Placement& placement = selection.placement;
  if (settings.region == Region::ann)
    placement.region_degree_factor = selector.degree_factor(placement.vertex_in_region);
  if (settings.zone != Region::none) placement.vertex_in_zone = selector.zone();
  if (settings.rows == multigrid::Rows::ann) {
    // Rows only grow: a few short ones in the wrong place slow the whole solve, and save little elsewhere.
    for (const double effort : ann::predict(networks.rows, features.of_zone))
      placement.vertex_to_effort.push_back(static_cast<float>(std::max(within_reason(effort), 0.0)));
  }
  return selection;
}

Selection tied_alike(const fem::Level& level, Selection selection) {
  for (std::vector<bool>* chosen :
       {&selection.placement.vertex_in_region, &selection.placement.vertex_in_zone}) {
    if (level.comm().max(chosen->size()) > 0) *chosen = fem::chosen_anywhere(level, *chosen);
  }
  return selection;
}

}  // namespace kaname::region
