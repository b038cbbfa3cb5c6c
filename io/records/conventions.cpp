#include "io/records/conventions.hpp"

#include <array>
#include <chrono>
#include <cmath>
#include <numbers>

#include "io/records/rows.hpp"

namespace kaname::records {
namespace {

/// Reduces the spellings of a unit to one: "cm/sec/sec", "CM/S^2" and "cm_s2" all give "cms2".
std::string unit_key(std::string_view spelling) {
  std::string key;
  for (const std::string_view word : words(spelling, " /^*_-.")) key += lower(word);
  key = replace_all(replace_all(replace_all(key, "sec", "s"), "²", "2"), "ss", "s2");
  key = replace_all(key, "mps", "ms");
  return key == "cms2" ? "gal" : key;
}

/// A bearing such as "n45e" or "s00w".
std::optional<Point> direction_from_bearing(std::string_view word) {
  if (word.size() < 3 || !is_one_of(word.substr(0, 1), {"n", "s"})) return {};
  const auto angle = to_number(word.substr(1, word.size() - 2));
  if (!angle || !(*angle >= 0 && *angle <= 90) || !(word.ends_with('e') || word.ends_with('w'))) return {};
  const double from_north = word.starts_with('n') ? *angle : 180 - *angle;
  return direction_from_angles(word.ends_with('e') ? from_north : -from_north);
}

std::optional<Point> direction_from_word(std::string_view word) {
  for (const std::string_view prefix : {"acceleration", "accel", "acc"}) {
    if (word.starts_with(prefix)) word.remove_prefix(prefix.size());
  }
  const auto has = [&](std::size_t i, std::string_view set) { return set.find(word[i]) < set.size(); };
  if (word.size() == 2 && has(0, "avu") && has(1, "xyz")) word.remove_prefix(1);
  // A SEED code is band, instrument and orientation. KiK-net numbers its two sensors.
  if (word.size() == 3 && has(0, "fgdceshbml") && has(1, "hlng") && has(2, "enz")) word.remove_prefix(2);
  if (is_one_of(word, {"ew1", "ew2", "ns1", "ns2", "ud1", "ud2"})) word.remove_suffix(1);

  if (is_one_of(word, {"x", "e", "ew", "east", "eastwest"})) return Point{1, 0, 0};
  if (is_one_of(word, {"y", "n", "ns", "north", "northsouth"})) return Point{0, 1, 0};
  if (is_one_of(word, {"z", "ud", "up", "updown", "vert", "vertical"})) return Point{0, 0, 1};
  if (mentions(word, "東西")) return Point{1, 0, 0};
  if (mentions(word, "南北")) return Point{0, 1, 0};
  if (mentions(word, "上下")) return Point{0, 0, 1};
  if (word == "west") return Point{-1, 0, 0};
  if (word == "south") return Point{0, -1, 0};
  if (is_one_of(word, {"down", "dwn"})) return Point{0, 0, -1};
  return direction_from_bearing(word);
}

}  // namespace

std::optional<Unit> find_unit(std::string_view spelling) {
  using enum Quantity;
  static constexpr std::array<Unit, 18> units{{{"g", acceleration, standard_gravity},
                                               {"mg", acceleration, standard_gravity / 1000},
                                               {"gal", acceleration, 0.01},
                                               {"m/s2", acceleration, 1},
                                               {"mm/s2", acceleration, 0.001},
                                               {"in/s2", acceleration, 0.0254},
                                               {"ft/s2", acceleration, 0.3048},
                                               {"m/s", velocity, 1},
                                               {"cm/s", velocity, 0.01},
                                               {"mm/s", velocity, 0.001},
                                               {"in/s", velocity, 0.0254},
                                               {"ft/s", velocity, 0.3048},
                                               {"kine", velocity, 0.01},
                                               {"in", displacement, 0.0254},
                                               {"ft", displacement, 0.3048},
                                               {"m", displacement, 1},
                                               {"cm", displacement, 0.01},
                                               {"mm", displacement, 0.001}}};
  if (spelling.size() > 32) return {};
  const std::string key = unit_key(spelling);
  for (const Unit& unit : units) {
    if (unit_key(unit.name) == key) return unit;
  }
  return {};
}

void set_unit(Channel& channel, std::string_view spelling) {
  channel.unit = trimmed(spelling);
  if (const auto unit = find_unit(spelling)) {
    channel.unit = unit->name;
    channel.quantity = unit->quantity;
    channel.to_si = unit->to_si;
  }
}

Point direction_from_angles(double azimuth, double inclination) {
  const double a = azimuth * std::numbers::pi / 180, i = inclination * std::numbers::pi / 180;
  Point direction{std::sin(i) * std::sin(a), std::sin(i) * std::cos(a), std::cos(i)};
  for (double& component : direction) {
    if (std::abs(component) < 1e-12) component = 0;  // Right angles leave nothing on the other axes.
  }
  return direction;
}

std::optional<Point> direction_from_name(std::string_view name) {
  std::string text = lower(trimmed(name));
  // Letters and numbers that mean other things too count only when they are the whole name.
  const auto azimuth = to_number(trimmed(std::string_view(text).substr(0, text.rfind("deg"))));
  if (azimuth && std::abs(*azimuth) <= 360) return direction_from_angles(*azimuth);
  if (text == "w") return Point{-1, 0, 0};
  if (text == "s") return Point{0, -1, 0};
  if (text == "v") return Point{0, 0, 1};

  std::erase(text, '-');
  std::erase(text, '/');
  std::optional<Point> found;
  for (const std::string_view word : words(text, " _.()[]")) {
    const auto direction = direction_from_word(word);
    if (direction && found && *direction != *found) return {};
    if (direction) found = direction;
  }
  return found;
}

void set_instrument(Channel& channel, std::string_view code, std::vector<std::string>& warnings) {
  const std::string letters = lower(code);
  const auto has = [&](std::size_t i, std::string_view set) { return set.find(letters[i]) < set.size(); };
  if (letters.size() != 3 || !has(0, "fgdceshbmlv") || !has(2, "enz123uvwrt")) return;
  if (has(1, "hp")) {
    channel.quantity = Quantity::velocity;
    channel.doubt = fmt::format(
        "The second letter of {} marks a seismometer, which records velocity. Use an accelerometer's "
        "channel, with N there, or write this one as text under 'time (s),velocity (m/s)'.",
        code);
  } else if (has(1, "l")) {
    warnings.push_back(fmt::format(
        "channel {} is taken as acceleration, as older networks used the L. By SEED's rules it marks a "
        "seismometer, which records velocity. Check the instrument.",
        code));
  }
}

void set_date(Channel& channel, double year, double month, double day, double hour, double minute,
              double second) {
  const auto within = [](double value, double low, double high) { return value >= low && value <= high; };
  if (!(within(year, 1900, 2200) && within(month, 1, 12) && within(day, 1, 366) && within(hour, 0, 24) &&
        within(minute, 0, 59) && within(second, 0, 61))) {
    return;
  }
  const std::chrono::sys_days first = std::chrono::year(static_cast<int>(year)) / static_cast<int>(month) / 1;
  channel.start = (((first.time_since_epoch().count() + day - 1) * 24 + hour) * 60 + minute) * 60 + second;
  channel.dated = true;
}

void set_date(Channel& channel, std::string_view date) {
  const auto groups = words(date, " \t=/:,;\"");
  if (groups.size() < 6) return;
  const auto group = [&](int i) { return to_number(groups[i]).value_or(-1); };
  set_date(channel, group(0), group(1), group(2), group(3), group(4), group(5));
}

void set_depth(Channel& channel, double depth) {
  constexpr double deepest_vault = 3;
  channel.sensor = depth > deepest_vault ? Sensor::borehole : Sensor::surface;
  if (depth > deepest_vault) channel.sensor_depth = depth;
}

}  // namespace kaname::records
