#include <algorithm>
#include <numbers>

#include "core/error.hpp"
#include "io/cases/tables.hpp"

namespace kaname::cases {

using keys::Section;

namespace {

constexpr std::array<std::string_view, 3> axis_names{"x", "y", "z"};
constexpr std::array<std::string_view, 3> acceleration_unit_names{"g", "gal", "m/s2"};
constexpr keys::Range moment_range{-1e25, 1e25, "N m"};

void read_time(const Section& section, bool has_motion, Case& input) {
  input.step = section.number("step", keys::interval_range);
  input.start = section.number("start", keys::instant_range, 0);
  input.spectral_radius = section.number(
      "spectral_radius", {0, 1}, input.defaults == Defaults::of_0_1 ? 1 : dynamics::usual_spectral_radius);
  if (has_motion && !section.has("duration")) return;
  input.duration = section.number(
      "duration", {input.step, max_steps * input.step, "s (from one time.step to ten million)"});
}

records::Synthetic read_synthetic(const Section& section) {
  const records::Synthetic usual;
  const std::vector<double> band =
      section.numbers("band", 2, 2, keys::frequency_range, {usual.low, usual.high});
  if (band[1] <= band[0]) section.fail("band", "must be [low, high].");
  return {.seed = static_cast<std::uint64_t>(section.integer("seed", {0, 1e15}, usual.seed)),
          .pga = section.number("pga", {1e-12, 100, "m/s2"}),
          .duration = section.number("duration", keys::interval_range),
          .low = band[0],
          .high = band[1]};
}

Shaking read_motion(const Section& section) {
  Shaking motion{
      .kind = static_cast<dynamics::MotionKind>(section.choice("kind", motion_kind_names)),
      .depth = section.optional_number("depth", {0, keys::length_range.high, "m below the surface"})};
  records::MotionSpec& record = motion.record;
  if (motion.kind == dynamics::MotionKind::within) record.sensor = records::Sensor::borehole;
  const auto axis = std::ranges::find_if(axis_names, [&](std::string_view key) { return section.has(key); });
  const std::string_view given =
      section.one_of(axis == axis_names.end() ? Section::Keys{"x", "y", "z", "file", "synthetic"}
                                              : Section::Keys{*axis, "file", "synthetic"});
  if (given == "synthetic") {
    record.synthetic = read_synthetic(section.table("synthetic", {"seed", "pga", "duration", "band"}));
    if (section.has("units")) section.fail("units", "has no effect on a synthetic motion. Give pga in m/s2.");
  }
  for (int k = 0; k < 3; ++k) record.axis_files[k] = section.path(axis_names[k]);
  record.file = section.path("file");
  if (section.has("units")) {
    record.units = acceleration_unit_names[section.choice("units", acceleration_unit_names)];
  }
  record.scale = section.number("scale", {-1e12, 1e12}, 1);
  record.azimuth = section.optional_number("azimuth", {-360, 360, "degrees"}).value_or(0);
  record.pga = section.optional_number("pga", {1e-12, 100, "m/s2"});
  record.highpass = section.optional_number("highpass", keys::frequency_range);
  record.lowpass = section.optional_number("lowpass", keys::frequency_range);
  if (record.highpass && record.lowpass && *record.lowpass <= *record.highpass) {
    section.fail("lowpass", "must be above highpass, or nothing passes.");
  }
  record.baseline = section.flag("baseline", false);
  return motion;
}

std::array<double, 6> read_moment(const Section& source) {
  const Section::Keys keys{"xx", "yy", "zz", "xy", "yz", "zx", "xz"};
  const Section section = source.table("moment", keys);
  if (section.keys().empty()) section.fail("", "needs a component, as in { xy = 1.0e18 }.");
  std::array<double, 6> moment{};
  for (int k = 0; k < 5; ++k) moment[k] = section.number(keys[k], moment_range, 0);
  moment[5] = section.number(section.has("xz") ? section.one_of({"zx", "xz"}) : "zx", moment_range, 0);
  return moment;
}

/// Strike is clockwise from north, with the fault dipping to its right; rake is the hanging wall's slip,
/// anticlockwise from the strike.
std::array<double, 6> read_double_couple(const Section& section) {
  constexpr double degree = std::numbers::pi / 180;
  const double strike = degree * section.number("strike", {-360, 360, "degrees"});
  const double dip = degree * section.number("dip", {0, 90, "degrees"});
  const double rake = degree * section.number("rake", {-360, 360, "degrees"});
  const double size = std::pow(10, 1.5 * section.number("magnitude", {-10, 10}) + 9.1);
  const Point along{std::sin(strike), std::cos(strike), 0};
  const Point n{std::cos(strike) * std::sin(dip), -std::sin(strike) * std::sin(dip), std::cos(dip)};
  const Point slip = std::cos(rake) * along + std::sin(rake) * cross(n, along);
  const auto m = [&](int i, int j) { return size * (n[i] * slip[j] + n[j] * slip[i]); };
  return {m(0, 0), m(1, 1), m(2, 2), m(0, 1), m(1, 2), m(2, 0)};
}

void read_source(const Section& section, Case& input) {
  dynamics::Source source{.at = section.point("at")};
  const std::string_view given = section.one_of({"force", "moment", "strike"});
  if (given == "force") source.force = section.point("force", {-1e25, 1e25, "N"});
  if (given == "moment") source.moment = read_moment(section);
  if (given == "strike") source.moment = read_double_couple(section);
  for (const std::string_view key : {"dip", "rake", "magnitude"}) {
    if (given != "strike") section.one_of({given, key});
  }
  const Section gaussian = section.table("gaussian", {"sigma", "centre"});
  source.sigma = gaussian.number("sigma", keys::interval_range);
  source.centre = gaussian.number("centre", keys::instant_range);
  if (source.centre - input.start < 3 * source.sigma) {
    input.warnings.push_back(gaussian.place("centre") +
                             " is less than 3 sigma after time.start, so the source begins with a jump.");
  }
  input.sources.push_back(source);
  input.source_places.push_back(section.place("at"));
}

void read_sides(const Section& boundary, Case& input) {
  constexpr int automatic = side_names.size() - 1;
  const auto fixed =
      static_cast<int>(input.motion ? dynamics::Sides::free_field : dynamics::Sides::absorbing);
  const int usual = input.defaults == Defaults::of_0_1 ? fixed : automatic;
  for (const int axis : {0, 1}) {
    const int word = boundary.has_table("sides")
                         ? boundary.table("sides", {"x", "y"}).choice(axis_names[axis], side_names, usual)
                         : boundary.choice("sides", side_names, usual);
    if (word != automatic) input.sides[axis] = static_cast<dynamics::Sides>(word);
  }
}

}  // namespace

void read_loads(const Section& top, Case& input) {
  if (top.has("motion")) {
    input.motion =
        read_motion(top.table("motion", {"kind", "x", "y", "z", "file", "synthetic", "units", "scale",
                                         "depth", "highpass", "lowpass", "baseline", "azimuth", "pga"}));
  }
  const std::vector<Section> sources =
      top.tables("source", {"at", "force", "moment", "strike", "dip", "rake", "magnitude", "gaussian"});
  if (!input.motion && sources.empty()) top.fail("", "has nothing to shake it. Add [motion] or [[source]].");
  read_time(top.table("time", {"step", "start", "duration", "spectral_radius"}), input.motion.has_value(),
            input);
  for (const Section& source : sources) read_source(source, input);

  const Section boundary = top.table("boundary", {"sides", "halfspace"});
  read_sides(boundary, input);
  if (boundary.has("halfspace")) input.halfspace = input.materials[material_at(boundary, "halfspace", input)];
}

}  // namespace kaname::cases
