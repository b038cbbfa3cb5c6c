#pragma once

#include "solver/observers/node_set.hpp"

namespace kaname::observers {

/// The model's outer faces, without the base.
struct Surface : NodeSet {
  /// Collective.
  explicit Surface(const dynamics::State& state);

  std::vector<std::int64_t> face_to_nodes;  ///< Six each, in VTK's order, anticlockwise from outside.
  std::vector<std::int32_t> face_to_material;
};

}  // namespace kaname::observers
