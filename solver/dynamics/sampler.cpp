#include "solver/dynamics/sampler.hpp"

#include <algorithm>

namespace kaname::dynamics {

std::vector<Motion> total_motion(const NodalMotion& nodal, const std::vector<int>& listed) {
  const auto count = static_cast<int>(listed.size());
  using Triple = precision::Triple<double>;
  const auto nodes = precision::upload("observed nodes", listed);
  const precision::Array<Motion> motion(Kokkos::view_alloc(Kokkos::WithoutInitializing, "observed motion"),
                                        count);
  precision::for_range(
      "observe motion", 0, count, KOKKOS_LAMBDA(int i) {
        Kokkos::Array<Triple, 3> total{};
        for (int f = 0; f < 3; ++f) total[f] = nodal.at(nodes(i), f);
        precision::store(&motion(i), total);
      });
  return precision::download(motion);
}

bool Sampler::watch(const Point& at) {
  auto gauge = std::make_unique<MotionGauges>(state_, std::span(&at, 1));
  if (!gauge->is_inside(0)) return false;
  watched_.push_back(std::move(gauge));
  return true;
}

std::vector<Motion> Sampler::sample() const {
  for (const auto& gauge : watched_) gauge->measure();
  std::vector<Motion> samples;
  for (const auto& gauge : watched_) std::ranges::copy(gauge->read(), std::back_inserter(samples));
  state_.model.level.comm().broadcast(samples);
  return samples;
}

Slab Sampler::slab() const {
  const Model& model = state_.model;
  const fem::DofMap& dof_map = model.places.dof_map();
  const parallel::Communicator& comm = model.level.comm();
  Slab slab{.first_node = comm.offset(dof_map.owned),
            .element_to_material = model.body.mesh.element_to_material};
  // Only a node's owner gives its number, so the sum over ranks hands it to the others.
  std::vector<double> numbers(dof_map.nodes());
  for (int node = 0; node < dof_map.owned; ++node) {
    slab.nodes.push_back(model.problem.part.origin + node_position(model.body, dof_map, node));
    numbers[node] = static_cast<double>(slab.first_node + node);
  }
  numbers = fem::sum_at_nodes(comm, dof_map, numbers);
  slab.element_to_nodes.resize(model.body.mesh.elements.size());
  for (std::size_t i = 0; i < dof_map.element_to_nodes.size(); ++i) {
    slab.element_to_nodes[i / 10][i % 10] = std::llround(numbers[dof_map.element_to_nodes[i]]);
  }
  return slab;
}

std::vector<Motion> Sampler::slab_motion(const CutOff* cut_off) const {
  return total_motion({state_, cut_off}, state_.model.places.owned_nodes());
}

}  // namespace kaname::dynamics
