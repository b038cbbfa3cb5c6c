#include "io/cases/dry_run.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "io/cases/locate.hpp"
#include "mesh/forecast.hpp"
#include "mesh/geometry.hpp"
#include "mesh/survey.hpp"
#include "mesh/ties.hpp"

namespace kaname::cases {

namespace {

/// The case for its first tile, with the sides that the whole has.
Case first_tile(const Case& input, Refinement refinement) {
  Case first = input;
  first.mesh.tile = {1, 1};
  first.sources.clear();
  for (const int axis : {0, 1}) {
    // An even number of tiles has matching sides, even if one has not.
    const bool is_tied_over_tiles =
        first.sides[axis] == dynamics::Sides::tied && input.mesh.tile[axis] % 2 == 0;
    if (is_tied_over_tiles || (!input.sources.empty() && !first.sides[axis]))
      first.sides[axis] = input.motion ? dynamics::Sides::free_field : dynamics::Sides::absorbing;
  }
  if (refinement == Refinement::forecast) {
    first.mesh.refine = 0;
    first.mesh.refine_to.reset();
    first.snapshots.box.reset();  // It may be smaller than a coarse element.
  }
  return first;
}

void forecast(const parallel::Communicator& comm, const Case& input, DryRun& found) {
  mesh::Mesh mesh = found.problem.part.mesh;
  mesh.material_names.resize(found.quality.materials.size());
  for (std::int32_t& material : mesh.element_to_material) {
    if (const int soil = found.problem.materials[material].band_of; soil >= 0) material = soil;
  }
  const std::vector<double> sizes = refined_sizes(input, found.structures);
  mesh::forecast_refinement(comm, mesh, input.mesh.refine, sizes, found.quality);
  if (!input.snapshots.box || input.mesh.tile != mesh::Counts{1, 1}) return;
  const std::vector<double> counts = mesh::least_counts(mesh, input.mesh.refine, sizes);
  double in_box = 0;
  for (const int e : mesh::elements_within(found.problem.part, *input.snapshots.box)) in_box += counts[e];
  found.share_in_box = comm.sum(in_box) / comm.sum(std::reduce(counts.begin(), counts.end()));
}

/// Moves each point to its place in the first tile; one outside all tiles stays outside.
void fold_points(const parallel::Communicator& comm, const mesh::Part& part, int axis, int tiles,
                 Case& input) {
  mesh::Part tied = part;
  const bool is_mirrored = mesh::tie_sides(comm, tied, {axis == 0, axis == 1}).has_value();
  const double start = part.origin[axis] + part.bounds.min[axis],
               pitch = part.bounds.max[axis] - part.bounds.min[axis];
  const auto fold = [&](Point& at) {
    const auto tile = static_cast<int>(std::clamp(std::floor((at[axis] - start) / pitch), 0.0, tiles - 1.0));
    const double within = at[axis] - start - tile * pitch;
    at[axis] = start + (is_mirrored && tile % 2 == 1 && within <= pitch ? pitch - within : within);
  };
  for (dynamics::Source& source : input.sources) fold(source.at);
  for (Receiver& receiver : input.receivers) fold(receiver.at);
}

}  // namespace

DryRun dry_run(const parallel::Communicator& comm, const Case& input, Refinement refinement) {
  const mesh::Counts tiles = input.mesh.tile;
  Case first = first_tile(input, refinement);
  DryRun found;
  found.problem = make_problem(comm, first, found.warnings, &found.quality, &found.structures);
  mesh::Part& part = found.problem.part;
  if (refinement == Refinement::forecast) forecast(comm, input, found);
  if (tiles != first.mesh.tile) mesh::repeat_survey(comm, part, tiles, found.quality);

  first.sources = input.sources;
  for (const int axis : {0, 1}) {
    if (tiles[axis] > 1) fold_points(comm, part, axis, tiles[axis], first);
  }
  const mesh::Bounds own =
      std::exchange(part.bounds, mesh::tiled_bounds(part.bounds, tiles));  // For messages.
  check_sources(comm, first, part);
  locate_receivers(comm, first, part);
  check_box_meets_bounds(input, part);
  part.bounds = own;
  if (tiles == first.mesh.tile) check_outputs(comm, first, found.problem);
  found.problem.sources = first.sources;
  return found;
}

}  // namespace kaname::cases
