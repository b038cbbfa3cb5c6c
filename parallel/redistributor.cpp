#include "parallel/redistributor.hpp"

#include <algorithm>

#include "parallel/profile.hpp"
#include "parallel/route.hpp"

namespace kaname::parallel {
namespace {

std::vector<std::int64_t> ids_of(std::span<const Redistributor::Node> nodes) {
  std::vector<std::int64_t> ids(nodes.size());
  std::ranges::transform(nodes, ids.begin(), &Redistributor::Node::id);
  return ids;
}

/// Turns positions among the nodes into their indices.
PerRank<int> indices_at(PerRank<int> lists, std::span<const Redistributor::Node> nodes) {
  for (auto& [rank, list] : lists) {
    for (int& position : list) position = nodes[position].index;
  }
  return lists;
}

}  // namespace

Redistributor::Messages::Messages(const PerRank<int>& rank_to_nodes) {
  std::vector<int> all;
  for (const auto& [rank, nodes] : rank_to_nodes) {
    all.insert(all.end(), nodes.begin(), nodes.end());
    ranks.push_back(rank);
    starts.push_back(all.size());
  }
  const std::size_t capacity = all.size() * precision::max_steps * sizeof(precision::Triple<double>);
  buffer = MessageBuffer("relay buffer", capacity);
  side = {precision::upload("relay nodes", all), buffer.for_kernels()};
}

Redistributor::Redistributor(const Communicator& comm, std::span<const Node> sources,
                             std::span<const Node> targets)
    : comm_(comm) {
  const Route route(comm, ids_of(sources), ids_of(targets));
  PerRank<int> sent = indices_at(route.sent(), sources);
  PerRank<int> received = indices_at(route.received(), targets);
  own_sources_ = precision::upload("relay's own sources", sent[comm.rank()]);
  own_targets_ = precision::upload("relay's own targets", received[comm.rank()]);
  sent.erase(comm.rank());
  received.erase(comm.rank());
  out_ = Messages(sent);
  in_ = Messages(received);
  requests_.resize(out_.ranks.size() + in_.ranks.size());
}

void Redistributor::deliver(std::size_t bytes_each) {
  constexpr int tag = 3;
  if (requests_.empty()) return;
  const Phase phase("relay");
  const auto size = [&](const Messages& messages, int m) {
    return static_cast<int>(bytes_each * (messages.starts[m + 1] - messages.starts[m]));
  };
  out_.buffer.hand_to_mpi(bytes_each * out_.starts.back());
  MPI_Request* request = requests_.data();
  for (int m = 0; m < in_.ranks.size(); ++m) {
    MPI_Irecv(in_.buffer.for_mpi() + bytes_each * in_.starts[m], size(in_, m), MPI_BYTE, in_.ranks[m], tag,
              comm_.handle(), request++);
  }
  for (int m = 0; m < out_.ranks.size(); ++m) {
    MPI_Isend(out_.buffer.for_mpi() + bytes_each * out_.starts[m], size(out_, m), MPI_BYTE, out_.ranks[m],
              tag, comm_.handle(), request++);
    count_halo(size(out_, m));
  }
  {
    const Wait wait;
    MPI_Waitall(static_cast<int>(requests_.size()), requests_.data(), MPI_STATUSES_IGNORE);
  }
  in_.buffer.hand_to_kernels(bytes_each * in_.starts.back());
}

}  // namespace kaname::parallel
