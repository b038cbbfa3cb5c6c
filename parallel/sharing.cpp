#include "parallel/sharing.hpp"

#include <algorithm>
#include <tuple>

#include "parallel/numbering.hpp"

namespace kaname::parallel {
namespace {

struct Claim {
  Key key;
  int rank;
  int position;
};

std::vector<Claim> sorted_claims(const PerRank<Claim>& mail) {
  std::vector<Claim> all = concatenate(mail);
  std::ranges::sort(all, {}, [](const Claim& claim) { return std::tie(claim.key, claim.rank); });
  return all;
}

}  // namespace

PerRank<int> find_shared(const Communicator& comm, std::span<const Key> keys) {
  if (comm.size() == 1) return {};
  PerRank<Claim> claims;
  for (int i = 0; i < keys.size(); ++i) {
    claims[meeting_rank(keys[i][0], comm.size())].push_back({keys[i], comm.rank(), i});
  }
  const std::vector<Claim> met = sorted_claims(comm.exchange(claims));

  PerRank<Claim> replies;
  for (auto first = met.begin(); first != met.end();) {
    const auto last = std::find_if(first, met.end(), [&](const Claim& c) { return c.key != first->key; });
    for (auto to = first; to != last; ++to) {
      for (auto other = first; other != last; ++other) {
        if (other != to) replies[to->rank].push_back({to->key, other->rank, to->position});
      }
    }
    first = last;
  }

  PerRank<int> shared;
  for (const Claim& reply : sorted_claims(comm.exchange(replies)))
    shared[reply.rank].push_back(reply.position);
  return shared;
}

}  // namespace kaname::parallel
