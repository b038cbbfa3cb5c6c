#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/point.hpp"

namespace kaname::records {

enum class Sensor { unknown, surface, borehole };
enum class Quantity { acceleration, velocity, displacement };
inline constexpr std::array sensor_names{"unknown", "surface", "borehole"};
inline constexpr std::array quantity_names{"acceleration", "velocity", "displacement"};

/// One component of a record, as its file gives it.
struct Channel {
  std::string name;
  double dt = 0;     ///< s.
  double start = 0;  ///< Of the first sample, s: since 1970 UTC if `dated`, else the file's own.
  bool dated = false;
  std::vector<double> samples;  ///< In the file's unit. At least two, all finite.
  Quantity quantity = Quantity::acceleration;
  std::string unit;                ///< What the file calls its unit; empty if it does not say.
  std::optional<double> to_si;     ///< Turns a sample into m/s2, m/s or m; absent if the unit is unknown.
  std::optional<Point> direction;  ///< The unit vector along which a sample is positive, if stated.
  bool raw = false;                ///< Whether the format may carry the instrument's offset.
  Sensor sensor = Sensor::unknown;
  std::optional<double> sensor_depth;  ///< Below the surface, m.
  std::string doubt;  ///< Why its direction or unit cannot be had from the file, and the remedy; or empty.
};

struct Record {
  std::string format;  ///< Such as "peer-at2-new" or "knet".
  std::vector<Channel> channels;
  std::vector<std::string> warnings;  ///< What of the file is unused or in doubt.
};

/// Reads a ground-motion file, whose format is recognised by its content. Throws InputError.
Record read_record(const std::filesystem::path& path);

/// The largest absolute acceleration in m/s2, if the channel is an acceleration in a known unit.
std::optional<double> pga(const Channel& channel);

}  // namespace kaname::records
