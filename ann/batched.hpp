#pragma once

#include <cstddef>
#include <vector>

namespace kaname::ann {

/// One matrix for each entry of a batch, in memory that kernels can reach.
struct Matrices {
  double* data = nullptr;
  int rows = 0;
  int columns = 0;
  std::ptrdiff_t entry_stride = 0;  ///< 0 if all entries share one matrix.
  int row_stride = columns;
  int column_stride = 1;

  Matrices transposed() const { return {data, columns, rows, entry_stride, column_stride, row_stride}; }
  Matrices first_rows(int count) const {
    return {data, count, columns, entry_stride, row_stride, column_stride};
  }
};

/// How a group of threads shares out one entry's product. It changes the speed and never the result.
struct Split {
  int threads = 1;  ///< Over rows.
  int lanes = 1;    ///< Of each thread, over tiles.
  int tile = 8;     ///< The columns that a lane computes together: 1, 4 or 8.
};

/// Those that the execution space can run, the widest last.
std::vector<Split> possible_splits();

/// c = a b for each entry, with one group of threads each.
void multiply(int entries, const Matrices& a, const Matrices& b, const Matrices& c, const Split& split);

}  // namespace kaname::ann
