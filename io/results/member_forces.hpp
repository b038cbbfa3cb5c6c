#pragma once

#include <functional>

#include "io/results/envelope.hpp"
#include "io/results/output.hpp"
#include "solver/observers/stress_gauges.hpp"

namespace kaname::results {

/// The forces in cuts, as rows of a table: the peaks of the shaking and, with gravity, the static values and
/// the peaks of the two together. Only the root's count. Collective.
class MemberForces {
 public:
  using Values = std::vector<observers::StressGauges::Values>;

  /// `rows_of` makes rows with a cell for each of `names`, of the values of all the root's cuts.
  MemberForces(const Run& run, const std::vector<observers::Cut>& cuts, std::vector<std::string> names,
               std::function<Rows(const Values&)> rows_of);

  const std::vector<double>& areas() const { return gauges_.areas(); }
  void serialize(store::Archive& archive, const std::string& group);
  void measure() { gauges_.measure(); }
  /// Gives the rows of the shaking.
  Rows record();

  /// Adds a row's figures to an entry; as NaN unless `is_valid`.
  void add_figures(std::size_t row, Entry& entry, bool is_valid = true) const;

 private:
  bool has_gravity_;
  observers::StressGauges gauges_;
  std::vector<std::string> names_;
  std::function<Rows(const Values&)> rows_of_;
  Rows statics_;
  Envelope peaks_{names_.size()};
  Envelope totals_{names_.size()};
};

}  // namespace kaname::results
