#pragma once

#include <array>
#include <memory>
#include <vector>

#include "solver/fem/dof_map.hpp"

/// The step's elastic operator written out, in plain FP64: the reference for the matrix-free kernels.
namespace kaname::fem {

/// 3 by 3, row after row.
using Block = std::array<double, 9>;

/// The forces at one node of an element, from its stiffness and inertia.
class ElementRow {
 public:
  ElementRow(const Shape& shape, const materials::Moduli& moduli, int nodes_each, int node);

  /// Those that displacements of node b cause.
  Block block(int b) const;

 private:
  const Shape& shape_;
  const materials::Moduli& moduli_;
  int nodes_each_;
  int node_;
  Point integral_{};                ///< Of the node's shape function's gradient.
  std::array<Point, 4> moments_{};  ///< Of that times four times each barycentric coordinate.
};

/// The diagonal of the block between nodes a and b of a dashpot's face, in the step's operator.
Point dashpot_block(const Body& body, const Dashpot& dashpot, int face_nodes, int a, int b);

/// Compressed rows of blocks, with ascending columns.
struct BlockMatrix {
  std::vector<std::int64_t> row_starts;
  std::vector<int> columns;
  std::vector<Block> blocks;
};

/// This rank's contribution to the operator, a row at a time, as if nothing were held. Copies share all
/// but the last row, so each thread can have one.
class RowAssembler {
 public:
  struct Entry {
    int column;
    Block block;
  };

  RowAssembler(const Body& body, const DofMap& dof_map);

  /// In no order, with `extra` added, and valid until the next call.
  std::span<const Entry> row(int node, std::span<const Entry> extra = {});

 private:
  void add(int column, const Block& block);

  struct Tables;

  const Body& body_;
  const DofMap& dof_map_;
  std::shared_ptr<const Tables> tables_;
  std::vector<int> column_to_entry_;
  std::vector<Entry> entries_;
};

/// All its rows. Held axes get the identity's rows and columns.
BlockMatrix assemble(const Body& body, const DofMap& dof_map);

}  // namespace kaname::fem
