#pragma once

#include <optional>

#include "solver/krylov/iterative_refinement.hpp"
#include "solver/multigrid/multilevel.hpp"

namespace kaname::multigrid {

/// The outer CG and its preconditioner, for settings that leave nothing open.
class Method {
 public:
  /// `Design::jacobi` needs no hierarchy.
  Method(const fem::Level& fine, const Hierarchy* hierarchy, const Settings& settings);

  /// As `FlexibleCg::solve`.
  krylov::Status solve(const krylov::Operator& matrix, const precision::MultiVector& r,
                       krylov::ColumnNumbers& norms, const precision::MultiVector& x,
                       const krylov::StopRule& stop, krylov::Iterations& iterations);

 private:
  std::unique_ptr<krylov::Preconditioner> preconditioner_;
  std::optional<krylov::FlexibleCg<double>> wide_;
  std::optional<krylov::IterativeRefinement> narrow_;
};

}  // namespace kaname::multigrid
