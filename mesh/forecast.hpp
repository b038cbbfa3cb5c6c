#pragma once

#include <vector>

#include "mesh/quality.hpp"
#include "parallel/communicator.hpp"

namespace kaname::mesh {

/// The fewest that each element becomes if it is split in eight so many `times`, and then refined to
/// `material_to_size`, if that is not empty.
std::vector<double> least_counts(const Mesh& mesh, int times, const std::vector<double>& material_to_size);

/// Turns the survey of a mesh into what is expected after that. Only a sample is refined. Shapes stay as they
/// are. `mesh` is this rank's share. Collective.
void forecast_refinement(const parallel::Communicator& comm, const Mesh& mesh, int times,
                         const std::vector<double>& material_to_size, Quality& quality);

/// About how many faces bound a mesh, by Euler's formula.
double outer_faces(const Quality& quality);

}  // namespace kaname::mesh
