#pragma once

#include <memory>
#include <string>
#include <vector>

#include "solver/fem/level.hpp"
#include "solver/krylov/flexible_cg.hpp"
#include "solver/multigrid/placement.hpp"
#include "solver/multigrid/settings.hpp"

namespace kaname::multigrid {

struct Hierarchy;
class Method;

/// The step's operator with elastic moduli.
krylov::Operator elastic_operator(const fem::Level& level);

/// The method that the settings describe, with what they leave open chosen by a trial, and a guard: where
/// low precision overflows or stalls, it raises that for good and goes on.
class Solver {
 public:
  /// `placement` is what `region::select` chose for these settings. Collective.
  Solver(const fem::Body& body, const fem::Level& fine, Settings settings, const Placement& placement = {});
  ~Solver();

  /// As `FlexibleCg::solve`, to a residual of `target` in the first step's system. Collective.
  krylov::Status solve(const krylov::Operator& matrix, const precision::MultiVector& r,
                       krylov::ColumnNumbers& norms, const precision::MultiVector& x, double target,
                       std::int64_t max_iterations);

  /// Builds the preconditioner anew for a body that has the same elements in other materials. The
  /// vertices on the seam join the zone, whatever the settings say of that. Collective.
  void follow(const fem::Body& body, Placement placement, const std::vector<bool>& vertex_on_seam);

  const Settings& settings() const { return settings_; }
  const krylov::Iterations& iterations() const { return iterations_; }
  int fallbacks() const { return fallbacks_; }
  std::vector<std::string> take_notices() { return std::exchange(notices_, {}); }

 private:
  void make_method();

  const fem::Level& fine_;
  std::unique_ptr<fem::Level> followed_;  ///< Stands for `fine_` in the preconditioner.
  Settings settings_;
  std::unique_ptr<Hierarchy> hierarchy_;
  std::unique_ptr<Method> method_;
  krylov::Iterations iterations_;
  int fallbacks_ = 0;
  std::vector<std::string> notices_;
};

}  // namespace kaname::multigrid
