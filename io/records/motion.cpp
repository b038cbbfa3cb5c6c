#include "io/records/motion.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <span>

#include "core/signal/baseline.hpp"
#include "core/signal/filter.hpp"
#include "core/signal/resample.hpp"
#include "core/signal/series.hpp"
#include "io/records/components.hpp"
#include "io/records/conventions.hpp"
#include "io/records/limits.hpp"
#include "io/records/rows.hpp"

namespace kaname::records {
namespace {

void check_settings(const MotionSpec& spec) {
  if (!is_one_of(spec.units, {"", "g", "gal", "m/s2"})) {
    throw InputError("motion.units is '{}', but it must be g, gal or m/s2.", spec.units);
  }
  if (!(std::abs(spec.scale) < 1e30))
    throw InputError("motion.scale is {}, but it must be finite.", spec.scale);
  for (const auto& [key, corner] : {std::pair{"highpass", spec.highpass}, {"lowpass", spec.lowpass}}) {
    if (corner && !(*corner > 0))
      throw InputError("motion.{} is {} Hz, but it must be positive.", key, *corner);
  }
  if (spec.highpass && spec.lowpass && *spec.highpass >= *spec.lowpass) {
    throw InputError("motion.highpass is {} Hz, but it must be below motion.lowpass, {} Hz.", *spec.highpass,
                     *spec.lowpass);
  }
}

std::size_t count_steps(double step, double duration) {
  const double steps = std::round(duration / step);
  if (step > 0 && steps >= 1 && steps <= max_steps) return static_cast<std::size_t>(steps);
  throw InputError("time: {} s in steps of {} s must give 1 to {} steps. Change time.duration or time.step.",
                   duration, step, max_steps);
}

double factor_to_si(const Component& component, const std::string& units) {
  const auto& [place, channel, weights] = component;
  if (channel.to_si) {
    if (units.empty() || units == channel.unit) return *channel.to_si;
    throw InputError(
        "{}: is in {}, but motion.units is '{}'. Leave motion.units out, and use motion.scale to scale.",
        place, channel.unit, units);
  }
  if (!channel.doubt.empty() && (units.empty() || channel.quantity != Quantity::acceleration))
    throw InputError("{}: is no acceleration in a known unit. {}", place, channel.doubt);
  if (channel.quantity != Quantity::acceleration) {
    throw InputError(
        "{}: is a velocity or displacement in no known unit. Give acceleration, or a column "
        "with a label such as 'velocity (m/s)'.",
        place);
  }
  if (find_unit(channel.unit)) {
    throw InputError("{}: is called an acceleration, but is in {}. Correct the name or the unit in the file.",
                     place, channel.unit);
  }
  if (const auto unit = find_unit(units)) return unit->to_si;
  if (channel.unit.empty())
    throw InputError("{}: does not state its unit. Set motion.units to g, gal or m/s2.", place);
  throw InputError(
      "{0}: is in '{1}', of unknown size. Set motion.units to g, gal or m/s2, and motion.scale to "
      "the size of one of the '{1}' in that unit.",
      place, channel.unit);
}

/// Turns the samples into scaled acceleration in m/s2, without the instrument's offset.
void convert(Component& component, const MotionSpec& spec, double scale) {
  const double factor = scale * factor_to_si(component, spec.units);
  Channel& channel = component.channel;
  for (double& sample : channel.samples) sample *= factor;
  if (channel.quantity == Quantity::displacement)
    channel.samples = signal::differentiate(channel.samples, channel.dt);
  if (channel.quantity != Quantity::acceleration)
    channel.samples = signal::differentiate(channel.samples, channel.dt);
  // To a filter, an offset would be a step at each end.
  if (channel.raw || spec.highpass) signal::remove_mean(channel.samples);
}

void apply_filters(Component& component, const MotionSpec& spec) {
  Channel& channel = component.channel;
  const double nyquist = 0.5 / channel.dt;
  if (spec.highpass && *spec.highpass >= nyquist) {
    throw InputError("{}: has nothing above {} Hz, but motion.highpass is {} Hz. Lower it.", component.place,
                     nyquist, *spec.highpass);
  }
  if (spec.highpass) signal::filter(channel.samples, channel.dt, signal::Pass::high, *spec.highpass);
  if (spec.lowpass && *spec.lowpass < nyquist) {
    signal::filter(channel.samples, channel.dt, signal::Pass::low, *spec.lowpass);
  }
}

/// The samples between two times.
std::span<double> window(Channel& channel, double from, double to) {
  const auto index = [&](double time) {
    const double position = std::round((time - channel.start) / channel.dt);
    return static_cast<std::size_t>(std::clamp<double>(position, 0, channel.samples.size()));
  };
  return std::span(channel.samples).subspan(index(from), index(to + channel.dt) - index(from));
}

void warn_of_peak(const Component& component, std::vector<std::string>& warnings) {
  const double peak = signal::peak(component.channel.samples) / standard_gravity;
  if (peak <= 5) return;
  warnings.push_back(
      fmt::format("{}: peaks at {:.4g} g, too much for an earthquake. Check motion.units and motion.scale.",
                  component.place, peak));
}

/// Judges the whole channel, and then `run`: the part of it that the run integrates from rest.
void warn_of_drift(const Component& component, std::span<const double> run,
                   std::vector<std::string>& warnings) {
  const double dt = component.channel.dt;
  const std::vector<double> velocity = signal::integrate(component.channel.samples, dt);
  const double pgv = signal::peak(velocity);
  const double plausible = 3 * pgv;  // Even a fault's fling is less than 3 s at the peak velocity.
  const double drift = signal::integrate(velocity, dt).back();
  const double run_drift = signal::peak(signal::integrate(signal::integrate(run, dt), dt));
  if (std::abs(drift) > plausible || std::abs(velocity.back()) > pgv / 4) {
    warnings.push_back(
        fmt::format("{}: would drift: it ends {:.3g} m away, at {:.3g} m/s. Set motion.baseline = true, or "
                    "filter with motion.highpass.",
                    component.place, std::abs(drift), std::abs(velocity.back())));
  } else if (run_drift > plausible) {
    warnings.push_back(
        fmt::format("{}: would drift {:.3g} m, because the ground already moves at time.start. Start "
                    "earlier, or set motion.baseline = true.",
                    component.place, run_drift));
  }
}

void locate_sensor(const std::vector<Component>& components, GroundMotion& motion) {
  for (const auto& [place, channel, weights] : components) {
    if (channel.sensor == Sensor::unknown) continue;
    const bool other_depth =
        motion.sensor_depth && channel.sensor_depth && motion.sensor_depth != channel.sensor_depth;
    if (motion.sensor == Sensor::unknown) {
      motion.sensor = channel.sensor;
      motion.sensor_depth = channel.sensor_depth;
    } else if (motion.sensor != channel.sensor || other_depth) {
      motion.warnings.push_back(
          fmt::format("{}: was recorded at another depth than the first channel. Do not mix borehole and "
                      "surface sensors.",
                      place));
    }
  }
}

Point turned(const Point& direction, double azimuth) {
  const double angle = azimuth * std::numbers::pi / 180, c = std::cos(angle), s = std::sin(angle);
  return {c * direction[0] + s * direction[1], c * direction[1] - s * direction[0], direction[2]};
}

/// What brings a record to `pga`, at its own sampling and after its filters.
double factor_to_peak(MotionSpec spec, const std::vector<Component>& components) {
  const double wanted = std::exchange(spec.pga, std::nullopt).value_or(0);
  spec.scale = 1;
  const auto finest =
      std::ranges::min_element(components, {}, [](const Component& one) { return one.channel.dt; });
  double peak = 0;
  for (const Point& a : load_motion(spec, 0, finest->channel.dt, std::nullopt).acceleration)
    peak = std::max(peak, std::hypot(a[0], a[1]));
  if (peak == 0) throw InputError("{}: has no horizontal motion to scale. Remove motion.pga.", finest->place);
  return wanted / peak;
}

}  // namespace

GroundMotion load_motion(const MotionSpec& spec, double start, double step, std::optional<double> duration) {
  check_settings(spec);
  GroundMotion motion;
  std::vector<Component> components = gather_components(spec, motion.warnings);
  const Component& last = *std::max_element(components.begin(), components.end(),
                                            [](const auto& a, const auto& b) { return a.end() < b.end(); });
  if (!(start >= 0 && start < last.end())) {
    throw InputError("{}: lasts from 0 to {:.9g} s, but time.start is {} s. Start within the record.",
                     last.place, last.end(), start);
  }
  const std::size_t steps = count_steps(step, duration.value_or(last.end() - start));
  motion.acceleration.resize(steps + 1);
  locate_sensor(components, motion);
  const bool is_filtered = spec.highpass || spec.lowpass;

  const double scale = spec.scale * (spec.pga ? factor_to_peak(spec, components) : 1);
  for (Component& component : components) {
    convert(component, spec, scale);
    component.weights = turned(component.weights, spec.azimuth);
    Channel& channel = component.channel;
    const auto add_to = [&](signal::Content& content, double end) {
      content.add(channel.samples, channel.dt, start - channel.start, end - channel.start);
    };
    add_to(motion.contents.recorded, start + steps * step);
    apply_filters(component, spec);
    if (is_filtered) add_to(motion.contents.applied, start + steps * step);
    add_to(motion.contents.whole, last.end());
    if (spec.baseline) {
      signal::correct_baseline(window(channel, start, last.end()));
    } else {
      warn_of_drift(component, window(channel, start, start + steps * step), motion.warnings);
    }
    warn_of_peak(component, motion.warnings);
    const std::vector<double> values =
        signal::resample(channel.samples, {channel.start, channel.dt}, {start, step}, steps + 1);
    for (std::size_t n = 0; n < values.size(); ++n) {
      motion.acceleration[n] = motion.acceleration[n] + values[n] * component.weights;
    }
  }
  if (!is_filtered) motion.contents.applied = motion.contents.recorded;
  return motion;
}

}  // namespace kaname::records
