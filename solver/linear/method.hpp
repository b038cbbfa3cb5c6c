#pragma once

#include <optional>

#include "solver/linear/multilevel.hpp"
#include "solver/linear/rounds.hpp"

namespace kaname::linear {

/// The step's operator with elastic moduli.
Operator elastic_operator(const fem::Level& level);

/// The outer CG and its preconditioner, for settings that leave nothing open.
class Method {
 public:
  /// `Design::jacobi` needs no hierarchy.
  Method(const fem::Level& fine, const Hierarchy* hierarchy, const Settings& settings);

  /// As `FlexibleCg::solve`.
  Status solve(const Operator& matrix, const StepFields& r, StepNumbers& norms, const StepFields& x,
               const StopRule& stop, Iterations& iterations);

 private:
  std::unique_ptr<Preconditioner> preconditioner_;
  std::optional<FlexibleCg<double>> wide_;
  std::optional<Rounds> narrow_;
};

}  // namespace kaname::linear
