#pragma once

#include <numeric>
#include <optional>

#include "parallel/store/archive.hpp"

namespace kaname::results {

/// Puts the rows of some nodes or elements in the order of the ranks that began the file. Collective.
class KeptRows {
 public:
  /// `keys` name this rank's rows, and must outlive it. `name` is for the checkpoint.
  KeptRows(const parallel::Communicator& comm, std::span<const parallel::Key> keys, std::string name)
      : comm_(comm), keys_(keys), name_(std::move(name)), rows_(in_turn()) {}

  void serialize(store::Archive& archive) {
    archive.rows(keys_, name_, rows_);
    if (archive.restoring()) route_.emplace(comm_, rows_, in_turn());
  }

  std::vector<float> ordered(const std::vector<float>& values, int columns = 1) const {
    return route_ ? route_->move(std::span(values), columns) : values;
  }

 private:
  std::vector<std::int64_t> in_turn() const {
    std::vector<std::int64_t> rows(keys_.size());
    std::iota(rows.begin(), rows.end(), comm_.offset(std::ssize(keys_)));
    return rows;
  }

  parallel::Communicator comm_;
  std::span<const parallel::Key> keys_;
  std::string name_;
  std::vector<std::int64_t> rows_;
  std::optional<parallel::Route> route_;  ///< Only once restored.
};

}  // namespace kaname::results
