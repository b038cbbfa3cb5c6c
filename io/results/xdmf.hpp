#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace kaname::results {

inline constexpr std::string_view motion_names[] = {"displacement", "velocity", "acceleration"};

/// A mesh in `fields.h5` and the tables on it. All names are the program's own, and so need no escaping.
struct XdmfGrid {
  std::string group;  ///< Begins the path of each table.
  std::string_view topology;
  std::string_view cells_table;
  int nodes_each = 0;
  std::int64_t cells = 0;
  std::int64_t nodes = 0;
  std::vector<std::string> cell_integers, cell_floats, node_floats;
  std::vector<double> times;  ///< Of its snapshots.

  /// The path of a snapshot's group.
  std::string snapshot(std::size_t k) const;
  /// The index for ParaView.
  std::string text() const;
};

}  // namespace kaname::results
