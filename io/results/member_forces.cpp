#include "io/results/member_forces.hpp"

namespace kaname::results {

MemberForces::MemberForces(const Run& run, const std::vector<observers::Cut>& cuts,
                           std::vector<std::string> names, std::function<Rows(const Values&)> rows_of)
    : has_gravity_(run.simulation.problem().gravity.has_value()),
      gauges_(run.simulation.state(), from_root(run.comm, cuts)),
      names_(std::move(names)),
      rows_of_(std::move(rows_of)),
      statics_(gauges_.at_rest().empty() ? Rows() : rows_of_(gauges_.at_rest())) {}

void MemberForces::serialize(store::Archive& archive, const std::string& group) {
  gauges_.serialize(archive, group + "/relaxed");
  peaks_.serialize(archive, group + "/peaks");
  if (has_gravity_) totals_.serialize(archive, group + "/total_peaks");
}

Rows MemberForces::record() {
  Values values = gauges_.read();
  if (values.empty()) return {};
  Rows rows = rows_of_(values);
  peaks_.raise(rows);
  if (!has_gravity_) return rows;
  for (std::size_t k = 0; k < values.size(); ++k)
    std::ranges::transform(values[k], gauges_.at_rest()[k], values[k].begin(), std::plus());
  totals_.raise(rows_of_(values));
  return rows;
}

void MemberForces::add_figures(std::size_t row, Entry& entry, bool is_valid) const {
  const auto add = [&](const std::string& prefix, const auto& cell) {
    for (std::size_t i = 0; i < names_.size(); ++i)
      entry.figures.emplace_back(prefix + names_[i], is_valid ? cell(i) : NAN);
  };
  add("", [&](std::size_t i) { return peaks_.at(row, i); });
  if (!has_gravity_) return;
  add("static_", [&](std::size_t i) { return statics_[row][i]; });
  add("total_", [&](std::size_t i) { return totals_.at(row, i); });
}

}  // namespace kaname::results
