#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "io/results/folder.hpp"

namespace kaname::results {

/// A mesh in an HDF5 file and the tables on it; by default the whole model in `fields.h5`. All names are
/// ready for XML.
struct XdmfGrid {
  std::string file{fields_file};
  std::string group;  ///< Begins the path of each table, but for the snapshots'.
  std::string snapshots = "snapshots/";
  std::string_view topology = "Tetrahedron_10";
  std::string_view cells_table = "elements";
  std::string_view nodes_table = "coordinates";
  int nodes_each = 10;
  std::int64_t cells = 0;
  std::int64_t nodes = 0;
  std::vector<std::string> cell_integers, cell_floats, node_floats;
  std::vector<std::string_view> snapshot_vectors, snapshot_tensors;  ///< At the nodes, and in the cells.
  std::vector<double> times;                                         ///< Of its snapshots.

  /// The path of a snapshot's group.
  std::string snapshot(std::size_t k) const;
  /// The index for ParaView.
  std::string text() const;
};

}  // namespace kaname::results
