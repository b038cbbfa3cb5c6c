#pragma once

#include <algorithm>
#include <fstream>
#include <iterator>
#include <sstream>
#include <string>
#include <vector>

#include "tests/support/files.hpp"

namespace kaname::test {

/// The rows of numbers below the header of a CSV file in `../shared/reference`.
inline std::vector<std::vector<double>> reference_rows(const std::string& name) {
  std::ifstream file(shared_dir() / "reference" / name);
  std::vector<std::vector<double>> rows;
  std::string line;
  for (std::getline(file, line); std::getline(file, line);) {
    std::ranges::replace(line, ',', ' ');
    std::istringstream cells(line);
    rows.emplace_back(std::istream_iterator<double>(cells), std::istream_iterator<double>());
  }
  EXPECT_FALSE(rows.empty()) << name;
  return rows;
}

}  // namespace kaname::test
