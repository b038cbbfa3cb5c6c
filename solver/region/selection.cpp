#include "solver/region/selection.hpp"

#include <algorithm>

#include "parallel/profile.hpp"
#include "solver/region/difficulty.hpp"
#include "solver/region/features.hpp"

namespace kaname::region {
namespace {

/// Of the logarithms 1.25 to 2.25, this and 2 cost least on generated models.
constexpr double hard_ratio = 1.75;
constexpr double hard_difficulty = 0.5;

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

Values difficulty_of(const Neighbourhood& around, const linear::Settings& settings) {
  if (settings.region == linear::Region::rule) return stiffness_over_inertia(around);
  const Values raw = settings.region == linear::Region::measured
                         ? measure_difficulty(around)
                         : predict_difficulty(around, load_network(around.comm(), settings.network));
  // Part of a stiff body is no use as a region, so even the values out along stiff elements.
  return around.ring_mean(raw, element_stiffness(around.body()), 2);
}

}  // namespace

Selection select(const parallel::Communicator& comm, const fem::Body& body,
                 const linear::Settings& settings) {
  Selection selection{.element_in_region = std::vector<std::int32_t>(body.mesh.elements.size())};
  if (settings.region == linear::Region::none || settings.design == linear::Design::jacobi) return selection;

  const parallel::Phase phase("region selection");
  const Neighbourhood around(comm, body);
  const Values at_vertices = difficulty_of(around, settings);
  const Values at_elements = around.element_max(at_vertices);
  const double hard = settings.region == linear::Region::rule ? hard_ratio : hard_difficulty;
  const double threshold =
      settings.region_fraction ? threshold_for(comm, at_elements, *settings.region_fraction) : hard;
  for (const double value : at_vertices) selection.vertex_is_chosen.push_back(value > threshold);
  std::ranges::transform(at_elements, selection.element_in_region.begin(),
                         [&](double value) { return value > threshold; });
  selection.element_difficulty.assign(at_elements.begin(), at_elements.end());
  selection.fraction = share_above(comm, at_elements, threshold);
  return selection;
}

}  // namespace kaname::region
