#pragma once

#include <optional>
#include <string>
#include <vector>

#include "solver/linear/flexible_cg.hpp"
#include "solver/linear/multilevel.hpp"

namespace kaname::linear {

/// The step's operator with elastic moduli, in FP64.
Operator elastic_operator(const fem::Level& level);

/// The outer CG with the preconditioner that the settings describe, and a guard: where the inner solves
/// overflow or stall, it raises their precision for good and goes on.
class Solver {
 public:
  /// `vertex_in_region` is what `region::select` chose for these settings; empty for no region. Collective.
  Solver(const fem::Body& body, const fem::Level& fine, Settings settings,
         const std::vector<bool>& vertex_in_region = {});

  /// As `FlexibleCg::solve`, to a residual of `target` in the first step's system. Collective.
  Status solve(const Operator& matrix, const StepFields& r, StepNumbers& norms, const StepFields& x,
               double target, std::int64_t max_iterations);

  const Settings& settings() const { return settings_; }
  const Iterations& iterations() const { return iterations_; }
  int fallbacks() const { return fallbacks_; }
  std::vector<std::string> take_notices() { return std::exchange(notices_, {}); }

 private:
  void make_preconditioner();
  void choose_smoothing_degree();

  const fem::Level& fine_;
  Settings settings_;
  std::optional<Hierarchy> hierarchy_;
  std::unique_ptr<Preconditioner> preconditioner_;
  FlexibleCg outer_;
  Iterations iterations_;
  int fallbacks_ = 0;
  std::vector<std::string> notices_;
};

}  // namespace kaname::linear
