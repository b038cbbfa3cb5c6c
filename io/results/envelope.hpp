#pragma once

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "io/results/histories.hpp"
#include "parallel/store/archive.hpp"

namespace kaname::results {

/// The greatest absolute value so far in each cell of a table. Only the root's counts.
class Envelope {
 public:
  explicit Envelope(std::size_t columns) : columns_(columns) {}

  void raise(const Rows& rows) {
    peaks_.resize(rows.size() * columns_);
    for (std::size_t i = 0; i < peaks_.size(); ++i) {
      peaks_[i] = std::max(peaks_[i], std::abs(rows[i / columns_][i % columns_]));
    }
  }
  double at(std::size_t row, std::size_t column) const { return peaks_.at(row * columns_ + column); }
  void serialize(store::Archive& archive, const std::string& name) { archive.common(name, peaks_); }

 private:
  std::size_t columns_;
  std::vector<double> peaks_;
};

/// The root's list, on all ranks. Collective.
template <class T>
std::vector<T> from_root(const parallel::Communicator& comm, std::vector<T> list) {
  comm.broadcast(list);
  return list;
}

}  // namespace kaname::results
