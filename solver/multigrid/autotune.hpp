#pragma once

#include "solver/multigrid/multilevel.hpp"

/// Short solves on the actual model, which decide what the settings leave open.
namespace kaname::multigrid {

/// Whether the hierarchy's zone saves more work than it adds. Work is counted, not timed, so that a busy
/// machine makes the same choice. Collective.
bool zone_pays(const fem::Body& body, const Hierarchy& hierarchy, Settings settings);

/// Chooses the formats and the number of steps at once, which change the time of an iteration. It leaves them
/// as they are on a small model, or where ranks lack a core of their own. Collective.
Settings choose_formats(const fem::Body& body, const Hierarchy& hierarchy, Settings settings);

}  // namespace kaname::multigrid
