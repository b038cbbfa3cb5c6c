#include "io/report/shades.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace kaname::report {
namespace {

/// Its lightness falls steadily, so it reads in grey print too.
constexpr std::array<Colour, 6> ramp{
    {{255, 250, 214}, {254, 217, 118}, {249, 150, 70}, {222, 78, 62}, {156, 34, 92}, {66, 18, 94}}};

Colour ramp_colour(double share) {
  const double place = std::clamp(share, 0.0, 1.0) * (ramp.size() - 1);
  const std::size_t below = std::min(static_cast<std::size_t>(place), ramp.size() - 2);
  return mixed(ramp[below], ramp[below + 1], place - below);
}

Shades banded(const Axis& axis, int bands) {
  Shades shades{axis};
  for (int k = 0; k <= bands; ++k) {
    const double share = 1.0 * k / bands;
    shades.levels.push_back(axis.log ? *axis.min * std::pow(*axis.max / *axis.min, share)
                                     : std::lerp(*axis.min, *axis.max, share));
    if (k < bands) shades.colours.push_back(ramp_colour((k + 0.5) / bands));
  }
  return shades;
}

}  // namespace

int Shades::band(double value) const {
  return static_cast<int>(std::upper_bound(levels.begin() + 1, levels.end() - 1, value) - levels.begin() - 1);
}

Shades linear_shades(const std::string& label, double least, double most) {
  // The range is a fifth of the peak at least, so that ground that moves as one does not show its rounding.
  const Axis axis = Scale({.label = label, .min = most > 0 ? std::nullopt : std::optional(0.0)},
                          std::min(least, 0.8 * most), most, 0, 300)
                        .axis();
  const int intervals = std::max(1, static_cast<int>(axis.ticks.size()) - 1);
  return banded(axis, intervals * (intervals > 4 ? 4 : 5));
}

Shades log_shades(const std::string& label, double least, double most) {
  if (!(most > 0)) return linear_shades(label, 0, 0);
  return banded({.label = label, .log = true, .min = std::clamp(least, most / 1000, most / 2), .max = most},
                24);
}

Shades intensity_shades(double least, double most) {
  const double max = std::ceil(2 * std::clamp(most, 0.5, 10.0)) / 2;
  const double min = std::clamp(std::floor(2 * least) / 2, max - 4, max - 0.5);
  return banded({.label = "Instrumental intensity", .min = min, .max = max},
                static_cast<int>(std::lround(20 * (max - min))));
}

std::string intensity_class(double intensity) {
  constexpr std::array floors{0.5, 1.5, 2.5, 3.5, 4.5, 5.0, 5.5, 6.0, 6.5};
  constexpr std::array names{"0", "1", "2", "3", "4", "5 lower", "5 upper", "6 lower", "6 upper", "7"};
  // JMA rounds to hundredths before it cuts to tenths.
  return names[std::ranges::upper_bound(floors, std::round(100 * intensity) / 100) - floors.begin()];
}

std::string colour_bar_svg(const Shades& shades, double left, double right, double y) {
  const Axis ends{.min = shades.levels.front(), .max = shades.levels.back()};
  const Scale scale(shades.names.empty() ? shades.axis : ends, shades.levels.front(), shades.levels.back(),
                    left, right);
  std::string svg;
  // Each band runs to the end and the next covers it, which leaves no seams.
  for (std::size_t k = 0; k < shades.colours.size(); ++k) {
    svg += fmt::format(R"(<path d="M{:.1f} {:.0f}H{:.1f}v10H{:.1f}" fill="{}"/>)", scale(shades.levels[k]), y,
                       right, scale(shades.levels[k]), colour_text(shades.colours[k]));
  }
  for (std::size_t k = 0; k < shades.names.size(); ++k) {
    svg += fmt::format(R"(<text x="{:.0f}" y="{:.0f}" text-anchor="middle">{}</text>)",
                       scale((shades.levels[k] + shades.levels[k + 1]) / 2), y + 27, shades.names[k]);
  }
  return shades.names.empty() ? svg + horizontal_axis_svg(scale, y + 10) : svg;
}

}  // namespace kaname::report
