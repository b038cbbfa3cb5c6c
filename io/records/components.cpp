#include "io/records/components.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "io/records/synthetic.hpp"

namespace kaname::records {
namespace {

using Components = std::vector<Component>;

/// A file that has several quantities gives its acceleration, or else its velocity; and of two sensors, one.
Components components_of(const std::string& file, Record record, Sensor sensor,
                         std::vector<std::string>& warnings) {
  warnings.insert(warnings.end(), record.warnings.begin(), record.warnings.end());
  Quantity best = Quantity::displacement;
  for (const Channel& channel : record.channels) best = std::min(best, channel.quantity);
  const bool has_sensor = std::ranges::count(record.channels, sensor, &Channel::sensor) > 0;
  const auto is_used = [&](const Channel& channel) {
    const bool is_other_sensor = has_sensor && channel.sensor != sensor && channel.sensor != Sensor::unknown;
    return channel.quantity == best && !is_other_sensor;
  };
  std::vector<std::string> unused;
  for (const Channel& channel : record.channels) {
    // The velocity beside an acceleration is the same motion again.
    const auto repeats = [&](const Channel& other) {
      return is_used(other) && other.quantity != channel.quantity &&
             (!channel.direction || other.direction == channel.direction);
    };
    if (!is_used(channel) && std::ranges::none_of(record.channels, repeats)) unused.push_back(channel.name);
  }
  if (!unused.empty()) {
    warnings.push_back(
        fmt::format("{}: these channels are of another sensor or quantity, and are not used: {}.", file,
                    fmt::join(unused, ", ")));
  }
  Components components;
  for (Channel& channel : record.channels) {
    if (!is_used(channel)) continue;
    std::string place =
        record.channels.size() == 1 ? file : fmt::format("{}, channel '{}'", file, channel.name);
    components.push_back({std::move(place), std::move(channel), {}});
  }
  return components;
}

Components turned_to_axes(Components components) {
  for (auto one = components.begin(); one != components.end(); ++one) {
    const std::optional<Point>& direction = one->channel.direction;
    if (!direction && !one->channel.doubt.empty())
      throw InputError("{}: has no sure direction. {}", one->place, one->channel.doubt);
    if (!direction) {
      throw InputError(
          "{}: states no direction. Give files of one channel each as motion.x, y and z, or label the "
          "columns x, y, z or EW, NS, UD.",
          one->place);
    }
    one->weights = *direction;
    for (auto other = components.begin(); other != one; ++other) {
      if (std::abs(dot(one->weights, other->weights)) < 0.02) continue;  // A degree of rounding.
      throw InputError("{}: is not at right angles to channel '{}'. Keep one sensor's channels in the file.",
                       one->place, other->channel.name);
    }
  }
  return components;
}

/// A file's only channel as it is, or else what its channels give along that axis.
Components along_axis(const MotionSpec& spec, int axis, std::vector<std::string>& warnings) {
  const std::filesystem::path& file = spec.axis_files[axis];
  Components components = components_of(file.string(), read_record(file), spec.sensor, warnings);
  Point along{};
  along[axis] = 1;
  if (components.size() == 1) {
    components[0].weights = along;
    const std::optional<Point>& direction = components[0].channel.direction;
    if (direction && std::abs((*direction)[2] - along[2]) > 0.5) {
      warnings.push_back(fmt::format("{}: channel '{}' is {}, but it is applied as given along {}.",
                                     file.string(), components[0].channel.name,
                                     axis == 2 ? "not positive upwards" : "vertical", "xyz"[axis]));
    }
    return components;
  }
  components = turned_to_axes(std::move(components));
  for (Component& component : components) component.weights = component.weights[axis] * along;
  std::erase_if(components, [](const Component& component) { return norm(component.weights) == 0; });
  if (components.empty()) {
    throw InputError("{0}: has no channel along {1}. Leave motion.{1} out.", file.string(), "xyz"[axis]);
  }
  return components;
}

/// Dated channels keep their lags among themselves, and so do those on a clock of their own.
void set_time_zero(Components& components, std::vector<std::string>& warnings) {
  for (const bool dated : {false, true}) {
    const Component* earliest = nullptr;
    for (const Component& one : components) {
      if (one.channel.dated != dated) continue;
      if (!earliest || one.channel.start < earliest->channel.start) earliest = &one;
    }
    if (!earliest) continue;
    const double zero = earliest->channel.start, length = earliest->end() - zero;
    if (!dated && std::abs(zero) > 1.5 * earliest->channel.dt) {
      warnings.push_back(
          fmt::format("{}: its first time, {} s, is time 0 of the run.", earliest->place, zero));
    }
    for (Component& one : components) {
      if (one.channel.dated != dated) continue;
      double& start = one.channel.start;
      // Seconds since 1970 carry rounding errors of a fraction of a microsecond.
      start = dated ? std::round((start - zero) * 1e6) / 1e6 : start - zero;
      if (start <= length) continue;
      throw InputError(
          "{}: starts {:.6g} s after {}, which has ended by then. Use channels of one recording.", one.place,
          start, earliest->place);
    }
  }
}

}  // namespace

Components gather_components(const MotionSpec& spec, std::vector<std::string>& warnings) {
  const bool by_axis = std::any_of(spec.axis_files.begin(), spec.axis_files.end(),
                                   [](const auto& file) { return !file.empty(); });
  if (by_axis + !spec.file.empty() + spec.synthetic.has_value() != 1) {
    throw InputError("motion: give exactly one of: any of x, y and z; file; synthetic.");
  }
  Components components;
  if (spec.synthetic)
    components =
        turned_to_axes(components_of("motion.synthetic", synthesise(*spec.synthetic), spec.sensor, warnings));
  if (!spec.file.empty())
    components =
        turned_to_axes(components_of(spec.file.string(), read_record(spec.file), spec.sensor, warnings));
  for (int axis = 0; axis < 3; ++axis) {
    if (spec.axis_files[axis].empty()) continue;
    for (Component& one : along_axis(spec, axis, warnings)) components.push_back(std::move(one));
  }
  set_time_zero(components, warnings);
  for (const auto& [place, channel, weights] : components) {
    if (channel.to_si || channel.unit.empty() || spec.units.empty() || spec.scale != 1) continue;
    warnings.push_back(
        fmt::format("{}: is labelled '{}', but taken as {}. If that is another unit, set motion.scale.",
                    place, channel.unit, spec.units));
  }
  return components;
}

}  // namespace kaname::records
