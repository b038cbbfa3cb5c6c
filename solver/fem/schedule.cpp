#include "solver/fem/schedule.hpp"

#include <algorithm>
#include <numeric>

namespace kaname::fem {
namespace {

/// Fewer batches are done sooner by one thread than in a further round.
constexpr std::ptrdiff_t least_piece = 16;

/// Cuts the batches in equal stretches, for as many of the threads as is worthwhile.
Round deal_batches(const std::vector<int>& waiting, int threads) {
  const std::ptrdiff_t count = std::ssize(waiting);
  const std::ptrdiff_t pieces = std::min<std::ptrdiff_t>((count + least_piece - 1) / least_piece, threads);
  Round shares;
  for (std::ptrdiff_t p = 0; p < pieces; ++p)
    shares.emplace_back(waiting.begin() + p * count / pieces, waiting.begin() + (p + 1) * count / pieces);
  return shares;
}

/// Gives a thread the batch's nodes, unless another has one of them.
bool claim(const Batches& batches, int batch, int thread, std::vector<int>& node_to_thread) {
  const auto nodes = batches[batch];
  if (std::ranges::any_of(nodes,
                          [&](int n) { return node_to_thread[n] >= 0 && node_to_thread[n] != thread; }))
    return false;
  for (const int node : nodes) node_to_thread[node] = thread;
  return true;
}

/// The threads claim a batch each in turns, until over a third of them have run out.
Round take_round(const Batches& batches, std::vector<int>& waiting, int threads) {
  Round shares = deal_batches(waiting, threads);
  const auto count = static_cast<int>(shares.size());
  int last_node = 0;
  for (const int batch : waiting) last_node = std::max(last_node, std::ranges::max(batches[batch]));
  std::vector<int> node_to_thread(last_node + 1, -1);
  std::vector<std::size_t> next(count);
  Round round(count);
  waiting.clear();
  for (int turn = 0, busy = count; turn < least_piece || 3 * busy >= 2 * count; ++turn) {
    busy = 0;
    for (int t = 0; t < count; ++t) {
      while (next[t] < shares[t].size() && !claim(batches, shares[t][next[t]], t, node_to_thread))
        waiting.push_back(shares[t][next[t]++]);
      if (next[t] < shares[t].size()) round[t].push_back(shares[t][next[t]++]);
      busy += next[t] < shares[t].size() ? 1 : 0;
    }
  }
  for (int t = 0; t < count; ++t) waiting.insert(waiting.end(), shares[t].begin() + next[t], shares[t].end());
  std::ranges::sort(waiting);
  return round;
}

}  // namespace

Batches even_batches(std::span<const int> nodes, int nodes_each) {
  Batches batches;
  for (std::size_t first = 0; first < nodes.size(); first += nodes_each)
    batches.push_back(nodes.subspan(first, nodes_each));
  return batches;
}

std::vector<Round> schedule(const Batches& batches, int first, int last, int threads) {
  std::vector<int> waiting(last - first);
  std::iota(waiting.begin(), waiting.end(), first);
  std::vector<Round> rounds;
  while (!waiting.empty()) rounds.push_back(take_round(batches, waiting, threads));
  return rounds;
}

}  // namespace kaname::fem
