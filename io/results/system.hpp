#pragma once

#include <filesystem>

#include "solver/dynamics/simulation.hpp"

namespace kaname::results {

/// Writes the linear system of a step, for other solvers, on this rank alone. Throws OutputError.
void write_system(const std::filesystem::path& path, const dynamics::LinearSystem& system);

}  // namespace kaname::results
