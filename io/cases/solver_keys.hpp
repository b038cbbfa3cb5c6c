#pragma once

#include "io/cases/section.hpp"
#include "solver/linear/settings.hpp"

namespace kaname::cases {

/// The `[solver]` table of the file's top table, over its preset.
linear::Settings read_solver(const Section& top);

/// The `[solver]` table that gives exactly these settings.
Value solver_table(const linear::Settings& settings);

}  // namespace kaname::cases
