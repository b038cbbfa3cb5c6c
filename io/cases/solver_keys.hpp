#pragma once

#include "io/keys/section.hpp"
#include "solver/multigrid/settings.hpp"

namespace kaname::cases {

/// The `[solver]` table of the file's top table, over its preset. A usual tolerance replaces the default.
multigrid::Settings read_solver(const keys::Section& top, std::optional<double> usual_tolerance);

/// The `[solver]` table that gives exactly these settings.
keys::Value solver_table(const multigrid::Settings& settings);

}  // namespace kaname::cases
