#include "parallel/route.hpp"

#include <tuple>

#include "core/error.hpp"
#include "core/random.hpp"
#include "parallel/numbering.hpp"

namespace kaname::parallel {
namespace {

struct Notice {
  Key key;
  int rank;
  int position;
};

/// Tells one end of a row's way of the other.
struct Link {
  int rank;
  int held;
  int wanted;
};

/// Brings equal keys to one rank, and runs of them too, so that a compact part of the mesh writes to few.
std::vector<Notice> meet(const Communicator& comm, std::span<const Key> keys) {
  PerRank<Notice> mail;
  for (int i = 0; i < keys.size(); ++i) {
    mail[static_cast<int>(Random::mix(keys[i][0] / 1024) % comm.size())].push_back({keys[i], comm.rank(), i});
  }
  return concatenate(comm.exchange(mail));
}

std::vector<Key> keys_of_rows(std::span<const std::int64_t> rows) {
  std::vector<Key> keys(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) keys[i][0] = rows[i];
  return keys;
}

PerRank<int> positions(const PerRank<Link>& mail, int Link::*end) {
  std::vector<Link> all = concatenate(mail);
  std::ranges::sort(all, {}, [](const Link& link) { return std::tie(link.rank, link.wanted); });
  PerRank<int> lists;
  for (const Link& link : all) lists[link.rank].push_back(link.*end);
  return lists;
}

}  // namespace

Route::Route(const Communicator& comm, std::span<const std::int64_t> held,
             std::span<const std::int64_t> wanted)
    : Route(comm, keys_of_rows(held), keys_of_rows(wanted)) {}

Route::Route(const Communicator& comm, std::span<const Key> held, std::span<const Key> wanted)
    : comm_(comm), wanted_count_(wanted.size()) {
  std::vector<Notice> offers = meet(comm, held);
  const std::vector<Notice> wishes = meet(comm, wanted);
  std::ranges::sort(offers, {}, &Notice::key);
  PerRank<Link> to_holders;
  PerRank<Link> to_wanters;
  comm.agree([&] {
    for (const Notice& wish : wishes) {
      const auto offer = std::ranges::lower_bound(offers, wish.key, {}, &Notice::key);
      if (offer == offers.end() || offer->key != wish.key) {
        throw InputError("nothing was saved for the node or element ({}, {}), so the mesh is another.",
                         wish.key[0], wish.key[1]);
      }
      to_holders[offer->rank].push_back({wish.rank, offer->position, wish.position});
      to_wanters[wish.rank].push_back({offer->rank, offer->position, wish.position});
    }
  });
  sent_ = positions(comm.exchange(to_holders), &Link::held);
  received_ = positions(comm.exchange(to_wanters), &Link::wanted);
}

}  // namespace kaname::parallel
