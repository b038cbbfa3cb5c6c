#pragma once

#include "solver/linear/preconditioner.hpp"
#include "solver/linear/settings.hpp"
#include "solver/linear/transfer.hpp"

namespace kaname::linear {

/// The levels that inner solves work on. They do not depend on the precisions.
struct Hierarchy {
  /// Collective.
  Hierarchy(const fem::Body& body, const fem::Level& quadratic)
      : fine(quadratic),
        coarse(fine.comm(), body, fem::Order::linear),
        transfer(coarse.grid(), fine.grid()) {}

  const fem::Level& fine;
  fem::Level coarse;
  Transfer transfer;
};

/// The preconditioner of inner solves whose vectors are kept as `Storage`: double, float or Fp21.
template <class Storage>
std::unique_ptr<Preconditioner> make_multilevel(const Hierarchy& hierarchy, const Settings& settings);

}  // namespace kaname::linear
