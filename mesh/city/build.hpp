#pragma once

#include "core/tell.hpp"
#include "mesh/city/plan.hpp"

namespace kaname::city {

struct Model {
  /// With the plan's materials and then the `added_materials`. It still needs `mesh::prepare`.
  mesh::Mesh mesh;
  mesh::Structures structures;
  std::vector<std::string> warnings;
};

/// Reads the plan's files and meshes it, on this rank alone. The same plan gives the same mesh, whose
/// materials are yet to be named. Opposite sides that are alike are meshed alike if they are to be tied or,
/// where that is left open, may be. Throws InputError.
Model build(const Plan& plan, std::array<std::optional<bool>, 2> is_tied = {},
            const Tell& tell = tell_nobody);

/// The structures that `build` gives. Throws InputError.
mesh::Structures lay_out(const Plan& plan);

/// The hollow boxes, described as stations along their longer side.
std::vector<mesh::Station> as_stations(const std::vector<mesh::Box>& boxes);

}  // namespace kaname::city
