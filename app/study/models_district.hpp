#pragma once

#include "app/study/models.hpp"
#include "core/random.hpp"

namespace kaname::study {

/// About 100 m of buildings on uneven layers, which Gmsh meshes. Most have a station or a lined tunnel, and
/// some have piles.
ModelSource random_district(const std::string& name, Random random);

/// Whether this build has Gmsh. Collective.
bool can_mesh_districts(const parallel::Communicator& comm);

}  // namespace kaname::study
