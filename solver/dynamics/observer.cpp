#include "solver/dynamics/observer.hpp"

#include <numeric>

#include "parallel/halo.hpp"

namespace kaname::dynamics {
namespace {

/// At the listed nodes, or at the first `count` if none is listed.
std::vector<Motion> total_motion(const State& state, const std::vector<int>& listed, int count) {
  using Triple = precision::Triple<double>;
  const auto nodes = precision::upload("observed nodes", listed);
  const precision::Array<Motion> motion(Kokkos::view_alloc(Kokkos::WithoutInitializing, "observed motion"),
                                        count);
  const Kokkos::Array<precision::Field<double>, 3> fields{state.displacement, state.velocity,
                                                          state.acceleration};
  const auto base = precision::bit_cast<Kokkos::Array<Triple, 3>>(state.base);
  precision::for_range(
      "observe motion", 0, count, KOKKOS_LAMBDA(int i) {
        Kokkos::Array<Triple, 3> total{};
        for (int f = 0; f < 3; ++f) total[f] = fields[f].load<1>(nodes.size() > 0 ? nodes(i) : i) + base[f];
        precision::store(&motion(i), total);
      });
  return precision::download(motion);
}

}  // namespace

bool Observer::watch(const Point& at) {
  const Model& model = state_.model;
  const auto terms =
      fem::probe(model.level.comm(), model.body, model.level.grid(), at - model.problem.part.origin);
  if (!terms) return false;
  for (const fem::ProbeTerm& term : *terms) {
    nodes_.push_back(term.node);
    weights_.push_back(term.value);
  }
  point_starts_.push_back(nodes_.size());
  return true;
}

std::vector<Motion> Observer::sample() const {
  const std::vector<Motion> at_nodes = total_motion(state_, nodes_, static_cast<int>(nodes_.size()));
  std::vector<Motion> samples(point_starts_.size() - 1);
  for (std::size_t p = 0; p < samples.size(); ++p) {
    for (std::size_t t = point_starts_[p]; t < point_starts_[p + 1]; ++t) {
      for (const auto part : {&Motion::displacement, &Motion::velocity, &Motion::acceleration}) {
        samples[p].*part = samples[p].*part + weights_[t] * (at_nodes[t].*part);
      }
    }
  }
  if (!samples.empty())
    state_.model.level.comm().sum(std::span(samples[0].displacement.data(), 9 * samples.size()));
  return samples;
}

Slab Observer::slab() const {
  const Model& model = state_.model;
  const fem::Grid& grid = model.level.grid();
  const parallel::Communicator& comm = model.level.comm();
  Slab slab{.first_node = comm.offset(grid.owned),
            .element_to_material = model.body.mesh.element_to_material};
  // Only a node's owner gives its number, so the sum over ranks hands it to the others. Doubles hold 2^53.
  std::vector<Point> numbers(grid.nodes());
  for (int node = 0; node < grid.owned; ++node) {
    slab.nodes.push_back(model.problem.part.origin + node_position(model.body, grid, node));
    numbers[node][0] = static_cast<double>(slab.first_node + node);
  }
  const precision::Sums<double> sums("node numbers", grid.nodes());
  sums.upload(numbers);
  parallel::Halo(comm, grid.shared).sum(sums);
  numbers = sums.download();
  slab.element_to_nodes.resize(model.body.mesh.elements.size());
  for (std::size_t i = 0; i < grid.element_to_nodes.size(); ++i) {
    slab.element_to_nodes[i / 10][i % 10] = std::llround(numbers[grid.element_to_nodes[i]][0]);
  }
  return slab;
}

std::vector<Motion> Observer::slab_motion() const {
  return total_motion(state_, {}, state_.model.level.grid().owned);
}

}  // namespace kaname::dynamics
