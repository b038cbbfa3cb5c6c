#include "solver/terms/footings.hpp"

#include <limits>
#include <map>

#include "mesh/topology.hpp"

namespace kaname::terms {
namespace {

/// Each footing is two items: its translation and its rotation.
parallel::PerRank<int> shared_items(const parallel::Communicator& comm, const mesh::Part& part) {
  std::vector<parallel::Key> keys;
  for (const mesh::Footing& footing : part.footings)
    keys.insert(keys.end(), {{footing.id, 0}, {footing.id, 1}});
  return parallel::find_shared(comm, keys);
}

std::map<int, Tap> taps_of(const mesh::Part& part, const fem::DofMap& dof_map, int index) {
  const mesh::Footing& footing = part.footings[index];
  std::map<int, Tap> node_to_tap;
  for (const mesh::BoundaryFace& face : footing.faces) {
    std::array<Point, 3> levers = mesh::points_of(part.mesh, face);
    for (Point& lever : levers) lever = {lever[0] - footing.centre[0], lever[1] - footing.centre[1], 0};
    const double area = norm(cross(levers[1] - levers[0], levers[2] - levers[0])) / 2;
    const Point all = levers[0] + levers[1] + levers[2];
    const std::vector<int> nodes = dof_map.face_nodes(face.element, face.corners);
    for (int n = 0; n < 6; ++n) {
      Tap& tap = node_to_tap.try_emplace(nodes[n], Tap{nodes[n], index}).first->second;
      const Point moment = n < 3 ? area / 60 * (3 * levers[n] - all) : area / 15 * (2 * all - levers[n - 3]);
      tap.area += n < 3 ? 0 : area / 3;
      tap.lever = tap.lever + precision::bit_cast<precision::Triple<double>>(moment);
    }
  }
  return node_to_tap;
}

FootingPlan plan_of(const mesh::Footing& footing) {
  const auto [xx, yy, xy] = footing.second_moments;
  const double determinant = xx * yy - xy * xy;
  return {footing.area, xx + yy, {xx / determinant, yy / determinant, xy / determinant}};
}

}  // namespace

Footings::Footings(const fem::Level& level, const mesh::Part& part)
    : integrals_(precision::allocate<precision::Sums<double>>(
          "footing integrals", 2 * static_cast<int>(part.footings.size()), precision::max_steps)),
      halo_(level.comm(), shared_items(level.comm(), part)) {
  // A GPU's threads are many and slow. With one run a footing, a CPU's sums keep their order.
  constexpr int longest_run = precision::gpu_shape ? 32 : std::numeric_limits<int>::max();
  std::vector<Tap> taps;
  std::vector<int> starts;
  std::vector<FootingPlan> plans;
  for (int f = 0; f < part.footings.size(); ++f) {
    plans.push_back(plan_of(part.footings[f]));
    int count = 0;
    for (const auto& [node, tap] : taps_of(part, level.dof_map(), f)) {
      if (count++ % longest_run == 0) starts.push_back(static_cast<int>(taps.size()));
      taps.push_back(tap);
    }
  }
  starts.push_back(static_cast<int>(taps.size()));
  taps_ = precision::upload("footing taps", taps);
  run_starts_ = precision::upload("footing runs", starts);
  plans_ = precision::upload("footing plans", plans);
}

}  // namespace kaname::terms
