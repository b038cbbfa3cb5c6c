#pragma once

#include <vector>

#include "io/cases/case.hpp"
#include "io/results/json.hpp"

namespace kaname::results {

/// Under the names of their keys.
Json settings_json(const multigrid::Settings& settings);

/// The tables of a case that tell how its model is made and shaken, with files by their names alone.
Json case_json(const keys::Value& document);

/// The case's materials that have elements, each followed by its further bands of depth. All have
/// the number of the case's material as `band_of`. Collective.
std::vector<materials::Material> materials_in_use(const parallel::Communicator& comm,
                                                  const cases::Case& input, const dynamics::Problem& problem);

/// Adds `case`, `materials`, `soils` and any `halfspace` to a summary. `materials` are those in use.
void describe(const cases::Case& input, const std::vector<materials::Material>& materials, Json& summary);

}  // namespace kaname::results
