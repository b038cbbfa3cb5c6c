#pragma once

#include <string>

#include "app/study/run_plan.hpp"
#include "io/results/json.hpp"

/// What `kaname check --ranks` adds.
namespace kaname::app {

struct ShownPlan {
  results::Json json() const;
  std::string text() const;

  study::RunPlan run;
  std::int64_t elements = 0;
  std::int64_t dofs = 0;
  std::int64_t meshing_bytes = 0;  ///< What the first rank took to make the coarse mesh.
};

}  // namespace kaname::app
