#pragma once

#include "app/study/scale_results.hpp"

namespace kaname::study {

/// Needs a run on several ranks among these rows of one preset.
std::vector<Projected> project(const std::vector<ScaleRow>& rows, const Interconnect& interconnect);

}  // namespace kaname::study
