#pragma once

#include <array>
#include <span>
#include <vector>

#include "parallel/communicator.hpp"

namespace kaname::parallel {

/// Sums long arrays over all ranks by passing pieces between neighbours in a ring. Half of an array goes
/// round each way, so that both directions of a link work. A piece arrives in one of two fixed buffers
/// while the last is being added from the other.
class Ring {
 public:
  /// For arrays of up to `capacity` values.
  Ring(const Communicator& comm, std::size_t capacity);

  /// In place; all ranks get the same bits. Collective.
  void sum(std::span<double> values);

 private:
  Communicator comm_;
  std::array<std::array<std::vector<double>, 2>, 2> buffers_;  ///< By direction, then by turn.
};

}  // namespace kaname::parallel
