#pragma once

#include <cstdint>
#include <string>

#include "io/results/ownership.hpp"

namespace kaname::ensemble {

inline constexpr results::OutputKind drawn_table{"drawn.csv", "name,file,units,scale,pga,vs_factor\n"};
inline constexpr results::OutputKind drawn_motions{"motions", "time (s),x (m/s2),y (m/s2),z (m/s2)\n"};

/// Drawn factors on Vs lie between this and its inverse, times the case's.
inline constexpr double least_drawn_factor = 0.74;

/// A member follows from its seed and its number alone, so a longer draw begins with a shorter one.
struct Draw {
  std::uint64_t seed = 1;
  int number = 0;

  std::string name() const;
  /// Its line of `drawn_table`, with a factor on Vs round `middle`.
  std::string row(double middle) const;
  /// A file of `drawn_motions`, which is quiet up to `start` and ends within `length` of that.
  std::string motion(double step, double start, double length) const;
};

}  // namespace kaname::ensemble
