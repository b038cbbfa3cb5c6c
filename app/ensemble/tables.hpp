#pragma once

#include "app/ensemble/statistics.hpp"
#include "io/results/ownership.hpp"

namespace kaname::ensemble {

/// All that `write_gathering` may write.
std::span<const results::OutputKind> gathering_files();

/// Tables, maps and the report. Removes those of them that it has nothing for. Throws OutputError.
void write_gathering(const std::filesystem::path& folder, const Gathering& all);

std::string gathering_html(const Gathering& all);

}  // namespace kaname::ensemble
