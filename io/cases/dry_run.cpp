#include "io/cases/dry_run.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "io/cases/locate.hpp"
#include "io/cases/seed.hpp"
#include "io/cases/structures.hpp"
#include "mesh/survey.hpp"

namespace kaname::cases {

dynamics::Problem dry_run(const parallel::Communicator& comm, const Case& input,
                          std::vector<std::string>& warnings, mesh::Quality& quality,
                          mesh::Structures& structures) {
  Case first = input;
  const mesh::Counts tiles = std::exchange(first.mesh.tile, {1, 1});
  first.sources.clear();
  for (std::optional<dynamics::Sides>& sides : first.sides) {
    if (!input.sources.empty() && !sides)
      sides = input.motion ? dynamics::Sides::free_field : dynamics::Sides::absorbing;
  }
  dynamics::Problem problem = make_problem(comm, first, warnings, &quality, &structures);
  mesh::Part& part = problem.part;
  if (tiles != first.mesh.tile) {
    comm.on_root([&] {
      std::vector<std::string> repeated;
      mesh::Structures known = known_structures(input);
      const mesh::Tiling sides_match(build_seed(input, known, repeated), tiles);
    });
    mesh::repeat_survey(comm, part, tiles, quality);
  }

  // Each point moves to its place in the first tile; one outside all tiles stays outside.
  first.sources = input.sources;
  for (const int axis : {0, 1}) {
    const double start = part.origin[axis] + part.bounds.min[axis];
    const double pitch = part.bounds.max[axis] - part.bounds.min[axis];
    const auto fold = [&](Point& at) {
      at[axis] -= pitch * std::clamp(std::floor((at[axis] - start) / pitch), 0.0, tiles[axis] - 1.0);
    };
    for (dynamics::Source& source : first.sources) fold(source.at);
    for (Receiver& receiver : first.receivers) fold(receiver.at);
    part.bounds.max[axis] += (tiles[axis] - 1) * pitch;
  }
  check_sources(comm, first, part);
  locate_receivers(comm, first, part);
  if (tiles == first.mesh.tile) check_outputs(comm, input, problem);
  return problem;
}

}  // namespace kaname::cases
