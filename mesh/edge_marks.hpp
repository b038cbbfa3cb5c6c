#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "mesh/piece.hpp"
#include "mesh/subdivision.hpp"
#include "parallel/sharing.hpp"

namespace kaname::mesh {

/// The edges that are to be split, on which all ranks agree. An edge in one of the model's sides is one with
/// its like in the opposite side, so that sides which match go on doing so.
class EdgeMarks {
 public:
  /// `bounds` are those of the whole model. Collective.
  EdgeMarks(const parallel::Communicator& comm, const Piece& piece, const Bounds& bounds);

  EdgeSet of(std::size_t element) const;
  /// Takes effect with the next `agree`, so that the order of the elements does not matter.
  void request(std::size_t element, EdgeSet edges);
  /// False if no rank had asked for a new mark. Collective.
  bool agree();

 private:
  parallel::Communicator comm_;
  std::vector<std::array<std::int32_t, 6>> element_to_marks_;
  std::vector<bool> is_set_;
  std::vector<std::int32_t> requested_;
  parallel::PerRank<int> shared_;
};

}  // namespace kaname::mesh
