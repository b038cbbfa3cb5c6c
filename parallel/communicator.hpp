#pragma once

#include <mpi.h>

#include <cstdint>
#include <cstring>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "core/error.hpp"

namespace kaname::parallel {

template <class T>
concept Plain = std::is_trivially_copyable_v<T>;

/// Lists keyed by the rank that they go to or came from.
template <class T>
using PerRank = std::map<int, std::vector<T>>;

/// Runs `work`, and gives what it throws as an error for the user.
std::optional<Error> error_of(const std::function<void()>& work);

/// A group of ranks. Every function but `rank`, `size`, `is_root` and `handle` is collective.
class Communicator {
 public:
  /// The handle stays the caller's, and must carry none of the caller's messages meanwhile.
  explicit Communicator(MPI_Comm handle);
  static Communicator world() { return Communicator(MPI_COMM_WORLD); }
  static Communicator self() { return Communicator(MPI_COMM_SELF); }

  int rank() const { return rank_; }
  int size() const { return size_; }
  bool is_root() const { return rank_ == 0; }
  MPI_Comm handle() const { return handle_; }

  void barrier() const;

  /// Reductions in place; all ranks get the same bits.
  void sum(std::span<double> values) const;
  void sum(std::span<std::int64_t> values) const;
  void max(std::span<double> values) const;
  double sum(double value) const;
  std::int64_t sum(std::int64_t value) const;
  double max(double value) const;
  double min(double value) const { return -max(-value); }
  /// The lowest of the ranks that give the greatest value.
  int rank_of_max(double value) const { return static_cast<int>(min(value < max(value) ? size_ : rank_)); }

  /// The sum of `value` over the lower ranks.
  std::int64_t offset(std::int64_t value) const;

  /// Gives every rank the root's value.
  template <Plain T>
  void broadcast(T& value, int root = 0) const {
    broadcast_bytes(std::as_writable_bytes(std::span(&value, 1)), root);
  }
  template <class List>
  requires(!Plain<List> && Plain<typename List::value_type>) void broadcast(List& list, int root = 0) const {
    std::size_t size = list.size();
    broadcast(size, root);
    list.resize(size);
    broadcast_bytes(std::as_writable_bytes(std::span(list)), root);
  }
  void broadcast(std::vector<std::string>& texts, int root = 0) const;

  /// Delivers each list to its rank, which need not expect it. Empty lists are dropped. Time and
  /// memory follow the messages, not the number of ranks. One list may hold up to 2^31 - 1 items.
  template <Plain T>
  PerRank<T> exchange(const PerRank<T>& outgoing) const {
    std::map<int, std::span<const std::byte>> parcels;
    for (const auto& [rank, list] : outgoing) parcels[rank] = std::as_bytes(std::span(list));
    PerRank<T> incoming;
    exchange_items(parcels, sizeof(T), [&](int rank, std::size_t count) -> void* {
      incoming[rank].resize(count);
      return incoming[rank].data();
    });
    return incoming;
  }

  /// Runs `work`, which must not communicate, on every rank. If it throws anywhere, all ranks throw
  /// the lowest failing rank's error.
  void agree(const std::function<void()>& work) const;

  /// Runs `work` on the root alone, and shares its error as `agree` does.
  void on_root(const std::function<void()>& work) const;

 private:
  void broadcast_bytes(std::span<std::byte> bytes, int root) const;
  void exchange_items(const std::map<int, std::span<const std::byte>>& parcels, std::size_t item_size,
                      const std::function<void*(int, std::size_t)>& make_room) const;

  MPI_Comm handle_;
  int rank_ = 0;
  int size_ = 1;
};

}  // namespace kaname::parallel
