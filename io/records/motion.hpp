#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/point.hpp"
#include "core/signal/content.hpp"
#include "io/records/record.hpp"

namespace kaname::records {

/// Enveloped noise: two horizontals and a weaker vertical, which end with no velocity or displacement.
struct Synthetic {
  std::uint64_t seed = 1;
  double pga = 0;              ///< Of each horizontal, m/s2.
  double duration = 0;         ///< s.
  double low = 0.3, high = 8;  ///< The band, Hz.
};

/// Where a motion comes from (exactly one of `axis_files`, `file` and `synthetic`) and what is done to it.
struct MotionSpec {
  std::array<std::filesystem::path, 3> axis_files;  ///< One channel each, applied as given; may be empty.
  std::filesystem::path file;                       ///< Turned to the axes by its header.
  std::optional<Synthetic> synthetic;
  Sensor sensor = Sensor::surface;  ///< Whose channels are taken from a file that has both sensors'.
  std::string units;                ///< "g", "gal", "m/s2", or empty for what the file says.
  double scale = 1;
  std::optional<double> highpass, lowpass;  ///< Corners of zero-phase filters, Hz.
  bool baseline = false;                    ///< Whether to take the drift out of the displacement.
  double azimuth = 0;                       ///< By how many degrees it is turned, clockwise from above.
  std::optional<double> pga;  ///< The whole record's greatest horizontal acceleration, before `scale`.
};

struct GroundMotion {
  /// In m/s2 at `start + n * step` for n = 0 .. steps; zero past the record's end.
  std::vector<Point> acceleration;
  signal::Contents contents;
  Sensor sensor = Sensor::unknown;
  std::optional<double> sensor_depth;  ///< Below the surface, m.
  std::vector<std::string> warnings;
};

/// Reads, corrects and resamples a motion. Time zero is the earliest channel's start. There are
/// `round(duration / step)` steps, by default up to the record's end. Throws InputError.
GroundMotion load_motion(const MotionSpec& spec, double start, double step, std::optional<double> duration);

}  // namespace kaname::records
