#include "app/ensemble/statistics.hpp"

#include <algorithm>
#include <numeric>

#include "io/cases/building_classes.hpp"

namespace kaname::ensemble {

double quantile(const std::vector<double>& sorted, double share) {
  const double place = std::clamp(share, 0.0, 1.0) * static_cast<double>(sorted.size() - 1);
  const auto below = static_cast<std::size_t>(place);
  return std::lerp(sorted[below], sorted[std::min(below + 1, sorted.size() - 1)], place - std::floor(place));
}

Statistics statistics_of(const Gathering& all, int part, std::size_t value) {
  const std::span<const std::string_view> measures = measures_of(all.site, part);
  std::vector<double> values, logs;
  for (const Reported& member : all.members) {
    if (!member.outcome || std::isnan((*member.outcome)[part][value])) continue;
    values.push_back((*member.outcome)[part][value]);
    logs.push_back(log_of(measures[value % measures.size()], values.back()));
  }
  if (values.empty()) return {};
  std::ranges::sort(values);
  const auto count = static_cast<double>(values.size());
  const double mean = std::accumulate(logs.begin(), logs.end(), 0.0) / count;
  double squares = 0;
  for (const double one : logs) squares += (one - mean) * (one - mean);
  // The count of values under the true median is binomial. Fewer than five all lie to one side too often.
  const double reach = 1.645 * std::sqrt(count) / 2 / (count - 1);
  const auto end = [&](double share) { return count < 5 ? NAN : quantile(values, share); };
  return {static_cast<int>(count), quantile(values, 0.5),  std::sqrt(squares / (count - 1)),
          quantile(values, 0.16),  quantile(values, 0.84), end(0.5 - reach),
          end(0.5 + reach)};
}

std::array<double, 4> damage_of(const Gathering& all, const Outcome& outcome, std::size_t building) {
  const SiteBuilding& one = all.site.buildings[building];
  if (one.limits.empty()) return {NAN, NAN, NAN, NAN};
  const std::size_t value = building_measures.size() * building + (one.is_judged_by_storey ? 2 : 3);
  cases::BuildingClass kind;
  std::ranges::copy(one.limits, kind.drifts.begin());
  return kind.probabilities(outcome[at_buildings][value],
                            all.band ? all.band->deviation[at_buildings][value] : 0);
}

std::array<double, 4> mean_damage(const Gathering& all, std::size_t building) {
  std::array<double, 4> sums{};
  double count = 0;
  for (const Reported& member : all.members) {
    if (!member.outcome) continue;
    std::ranges::transform(sums, damage_of(all, *member.outcome, building), sums.begin(), std::plus());
    ++count;
  }
  for (double& sum : sums) sum /= count;
  return sums;
}

}  // namespace kaname::ensemble
