#pragma once

#include <vector>

namespace kaname::results {

/// Rows of equal length, end to end.
template <class Row>
std::vector<typename Row::value_type> flatten(const std::vector<Row>& rows) {
  std::vector<typename Row::value_type> values;
  values.reserve(rows.size() * Row{}.size());
  for (const Row& row : rows) values.insert(values.end(), row.begin(), row.end());
  return values;
}

}  // namespace kaname::results
