#pragma once

#include <filesystem>

#include "parallel/communicator.hpp"

namespace kaname::app {

/// Writes the report of a run that has just ended. Whatever goes wrong is only a warning. Collective.
void write_report_after_run(const parallel::Communicator& comm, const std::filesystem::path& folder);

}  // namespace kaname::app
