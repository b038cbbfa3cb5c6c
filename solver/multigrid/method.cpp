#include "solver/multigrid/method.hpp"

#include "solver/multigrid/jacobi.hpp"

namespace kaname::multigrid {

using precision::Format;

Method::Method(const fem::Level& fine, const Hierarchy* hierarchy, const Settings& settings)
    : preconditioner_(settings.design == Design::jacobi  ? make_jacobi(fine)
                      : settings.storage == Format::fp64 ? make_multilevel<double>(*hierarchy, settings)
                      : settings.storage == Format::fp32
                          ? make_multilevel<float>(*hierarchy, settings)
                          : make_multilevel<precision::Fp21>(*hierarchy, settings)) {
  if (settings.outer == Format::fp64) {
    wide_.emplace(fine.space(), settings.steps_at_once);
  } else {
    narrow_.emplace(fine.space(), settings.steps_at_once);
  }
}

krylov::Status Method::solve(const krylov::Operator& matrix, const precision::MultiVector& r,
                             krylov::ColumnNumbers& norms, const precision::MultiVector& x,
                             const krylov::StopRule& stop, krylov::Iterations& iterations) {
  return wide_ ? wide_->solve(matrix, *preconditioner_, r, norms, x, stop, iterations)
               : narrow_->solve(matrix, *preconditioner_, r, norms, x, stop, iterations);
}

}  // namespace kaname::multigrid
