#include "solver/region/selection.hpp"

#include <algorithm>

#include "parallel/profile.hpp"
#include "solver/fem/places.hpp"
#include "solver/region/difficulty.hpp"
#include "solver/region/features.hpp"
#include "solver/region/smoothing_factor.hpp"

namespace kaname::region {
namespace {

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

Values difficulty_of(const Neighbourhood& around, const multigrid::Settings& settings) {
  if (settings.region == multigrid::Region::rule) return stiffness_over_inertia(around);
  const Values raw = settings.region == multigrid::Region::measured
                         ? measure_difficulty(around)
                         : predict_difficulty(around, load_network(around.comm(), settings.network));
  // Part of a stiff body is no use as a region, so even the values out along stiff elements.
  return around.ring_mean(raw, element_stiffness(around.body()), 2);
}

std::vector<bool> vertices_above(const Values& values, double threshold) {
  std::vector<bool> is_above(values.size());
  for (std::size_t v = 0; v < values.size(); ++v) is_above[v] = values[v] > threshold;
  return is_above;
}

std::vector<bool> choose_zone(const Neighbourhood& around, const multigrid::Settings& settings) {
  if (settings.zone == multigrid::Region::rule) return rule_vertices(around);
  const Values smoothing_factor =
      settings.zone == multigrid::Region::measured
          ? measure_smoothing_factors(around, rule_vertices(around))
          : predict_smoothing_factors(around, load_zone_network(around.comm(), settings.network));
  // A small zone removes the few slowest places. A large one only doubles the cost of smoothing there.
  constexpr double greatest_share = 0.08;
  const double least = threshold_for(around.comm(), around.element_max(smoothing_factor), greatest_share);
  return vertices_above(smoothing_factor, std::max(hard_smoothing_factor, least));
}

void choose_region(const Neighbourhood& around, const multigrid::Settings& settings, Selection& selection) {
  const parallel::Communicator& comm = around.comm();
  const Values at_vertices = difficulty_of(around, settings);
  const Values at_elements = around.element_max(at_vertices);
  const double hard = settings.region == multigrid::Region::rule ? hard_ratio : hard_difficulty;
  const double threshold =
      settings.region_fraction ? threshold_for(comm, at_elements, *settings.region_fraction) : hard;
  selection.vertex_is_chosen = vertices_above(at_vertices, threshold);
  std::ranges::transform(at_elements, selection.element_in_region.begin(),
                         [&](double value) { return value > threshold; });
  selection.element_difficulty.assign(at_elements.begin(), at_elements.end());
  selection.fraction = share_above(comm, at_elements, threshold);
}

}  // namespace

std::vector<bool> rule_vertices(const Neighbourhood& around) {
  return vertices_above(stiffness_over_inertia(around), hard_ratio);
}

Selection select(const parallel::Communicator& comm, const fem::Body& body,
                 const multigrid::Settings& settings) {
  Selection selection{.element_in_region = std::vector<std::int32_t>(body.mesh.elements.size())};
  const bool has_region =
      settings.region != multigrid::Region::none && settings.design != multigrid::Design::jacobi;
  const bool has_zone =
      settings.zone != multigrid::Region::none && settings.design == multigrid::Design::cycle;
  if (!has_region && !has_zone) return selection;

  const parallel::Phase phase("region selection");
  const Neighbourhood around(comm, body);
  if (has_region) choose_region(around, settings, selection);
  if (has_zone) selection.vertex_in_zone = choose_zone(around, settings);
  return selection;
}

Selection tied_alike(const fem::Level& level, Selection selection) {
  const std::vector<int>& vertex_to_node = level.dof_map().vertex_to_node;
  for (std::vector<bool>* chosen : {&selection.vertex_is_chosen, &selection.vertex_in_zone}) {
    if (level.comm().max(chosen->size()) == 0) continue;
    std::vector<double> votes(level.nodes());
    for (std::size_t v = 0; v < chosen->size(); ++v) votes[vertex_to_node[v]] += (*chosen)[v] ? 1 : 0;
    votes = fem::sum_at_nodes(level.comm(), level.dof_map(), votes);
    for (std::size_t v = 0; v < chosen->size(); ++v) (*chosen)[v] = votes[vertex_to_node[v]] > 0;
  }
  return selection;
}

}  // namespace kaname::region
