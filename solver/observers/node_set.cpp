#include "solver/observers/node_set.hpp"

#include "mesh/geometry.hpp"
#include "solver/dynamics/sampler.hpp"

namespace kaname::observers {

void NodeSet::gather(const dynamics::State& state, std::vector<std::int64_t>& cell_to_nodes) {
  const dynamics::Model& model = state.model;
  const fem::DofMap& dof_map = model.places.dof_map();
  const parallel::Communicator& comm = model.level.comm();
  // A node's owner need not have any of its cells.
  std::vector<double> marks(dof_map.nodes());
  for (const std::int64_t node : cell_to_nodes) marks[node] = 1;
  marks = fem::sum_at_nodes(comm, dof_map, marks);
  for (int node = 0; node < dof_map.owned; ++node) {
    if (marks[node] == 0) continue;
    nodes.push_back(node);
    positions.push_back(model.problem.part.origin + node_position(model.body, dof_map, node));
    keys.push_back(model.places.key(node));
  }

  first_node = comm.offset(std::ssize(nodes));
  std::vector<double> numbers(dof_map.nodes());
  for (std::int64_t k = 0; k < std::ssize(nodes); ++k)
    numbers[nodes[k]] = static_cast<double>(first_node + k);
  numbers = fem::sum_at_nodes(comm, dof_map, numbers);
  for (std::int64_t& node : cell_to_nodes) node = std::llround(numbers[node]);
  for (int& node : nodes) node = model.places.node_at(node);
}

std::vector<dynamics::Motion> NodeSet::motion(const dynamics::State& state,
                                              const dynamics::CutOff& cut_off) const {
  return dynamics::total_motion({state, &cut_off}, nodes);
}

Excerpt::Excerpt(const dynamics::State& state, const mesh::Bounds& box)
    : elements(mesh::elements_within(state.model.problem.part, box)) {
  const fem::DofMap& dof_map = state.model.places.dof_map();
  for (const std::size_t element : elements)
    std::copy_n(&dof_map.element_to_nodes[10 * element], 10, std::back_inserter(element_to_nodes));
  gather(state, element_to_nodes);
}

}  // namespace kaname::observers
