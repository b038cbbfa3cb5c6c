#pragma once

#include <cmath>
#include <cstdint>

namespace kaname {

/// The SplitMix64 generator. Unlike the standard distributions, it gives the same numbers everywhere.
class Random {
 public:
  /// Each pair of a seed and a key, such as a node's id, starts a stream of its own.
  explicit Random(std::uint64_t seed, std::uint64_t key = 0) : state_(mix(mix(seed) + key)) {}

  std::uint64_t bits() { return mix(state_ += 0x9e3779b97f4a7c15); }
  /// From 0 to before `count`.
  int below(std::uint64_t count) { return static_cast<int>(bits() % count); }
  double uniform(double low = 0, double high = 1) {
    return low + (high - low) * 0x1p-53 * static_cast<double>(bits() >> 11);
  }
  double log_uniform(double low, double high) { return low * std::pow(high / low, uniform()); }

  /// Scrambles the bits, one to one.
  static std::uint64_t mix(std::uint64_t z) {
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return z ^ (z >> 31);
  }

 private:
  std::uint64_t state_;
};

}  // namespace kaname
