#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "parallel/sharing.hpp"

namespace kaname::parallel {

/// The way of keyed rows from the ranks that hold them to those that want them. Collective.
class Route {
 public:
  /// A key is held once. Throws InputError on all ranks if one that is wanted is held by none.
  Route(const Communicator& comm, std::span<const Key> held, std::span<const Key> wanted);

  /// For rows whose keys are their numbers.
  Route(const Communicator& comm, std::span<const std::int64_t> held, std::span<const std::int64_t> wanted);

  /// By the rank at the other end, the positions among the held and among the wanted keys, in one order.
  const PerRank<int>& sent() const { return sent_; }
  const PerRank<int>& received() const { return received_; }

  /// Takes a row for each held key, and gives one for each wanted key.
  template <class T>
  std::vector<T> move(std::span<const T> held, std::size_t columns) const {
    PerRank<T> mail;
    for (const auto& [rank, rows] : sent_) {
      std::vector<T>& values = mail[rank];
      values.resize(rows.size() * columns);
      for (std::size_t i = 0; i < rows.size(); ++i)
        std::copy_n(&held[rows[i] * columns], columns, &values[i * columns]);
    }
    mail = comm_.exchange(mail);
    std::vector<T> wanted(wanted_count_ * columns);
    for (const auto& [rank, rows] : received_) {
      const std::vector<T>& values = mail.at(rank);
      for (std::size_t i = 0; i < rows.size(); ++i)
        std::copy_n(&values[i * columns], columns, &wanted[rows[i] * columns]);
    }
    return wanted;
  }

 private:
  Communicator comm_;
  std::size_t wanted_count_;
  PerRank<int> sent_, received_;
};

}  // namespace kaname::parallel
