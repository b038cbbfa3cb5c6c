#pragma once

#include <gtest/gtest.h>

#include <iostream>
#include <string>
#include <vector>

#include "core/point.hpp"

namespace kaname::test {

/// Prints a figure that the documents quote, and returns it.
inline double measured(const std::string& what, double value) {
  std::cout << "[ MEASURED ] " << testing::UnitTest::GetInstance()->current_test_info()->name() << ": "
            << what << " = " << value << '\n';
  return value;
}

inline double length(const std::vector<Point>& values) {
  double square = 0;
  for (const Point& value : values) square += dot(value, value);
  return std::sqrt(square);
}

/// a + s b.
inline std::vector<Point> plus(std::vector<Point> a, double s, const std::vector<Point>& b) {
  for (std::size_t i = 0; i < a.size(); ++i) a[i] = a[i] + s * b.at(i);
  return a;
}

/// In the L2 norm.
inline double relative_error(const std::vector<Point>& got, const std::vector<Point>& expected) {
  return length(plus(expected, -1, got)) / length(expected);
}

/// The larger of two errors; NaN if either is.
inline double worse(double a, double b) { return a > b || std::isnan(a) ? a : b; }

}  // namespace kaname::test
