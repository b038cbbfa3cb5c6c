#include "io/cases/sides.hpp"

#include "core/error.hpp"
#include "mesh/geometry.hpp"
#include "mesh/ties.hpp"

namespace kaname::cases {

void settle_sides(const parallel::Communicator& comm, const Case& input, dynamics::Problem& problem,
                  std::vector<std::string>& warnings) {
  using dynamics::Sides;
  const Sides open = input.motion ? Sides::free_field : Sides::absorbing;
  problem.sides = {input.sides[0].value_or(open), input.sides[1].value_or(open)};
  // A point source would be repeated along the axis.
  const int axis = input.sources.empty() ? mesh::repeating_axis(comm, problem.part).value_or(-1) : -1;
  if (axis >= 0 && !input.sides[axis]) problem.sides[axis] = Sides::tied;
  const auto tie = [&] {
    return mesh::tie_sides(comm, problem.part,
                           {problem.sides[0] == Sides::tied, problem.sides[1] == Sides::tied});
  };

  std::optional<Point> unmatched = tie();
  if (unmatched && axis >= 0 && problem.sides[axis] == Sides::tied) {
    if (input.sides[axis] || mesh::is_slice(problem.part.bounds, axis)) {
      problem.part = mesh::finish(comm, mesh::with_mirror_image(comm, problem.part, axis));
      warnings.push_back(fmt::format(
          "{0}: the model is a slice across {1}, whose two faces are meshed differently. Its mirror image is "
          "added so that they can be tied, which doubles the cost. A mesh that is periodic in {1} spares "
          "that.",
          input.name, "xy"[axis]));
    } else {
      problem.sides[axis] = open;
    }
    unmatched = tie();
  }
  if (!unmatched) return;
  throw InputError(
      "{}: boundary.sides ties opposite sides, but the side face at {} has no match in the other. Make the "
      "model and its mesh alike at both ends, or choose other sides.",
      input.name, mesh::to_text(*unmatched));
}

}  // namespace kaname::cases
