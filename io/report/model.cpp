#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "io/report/chapters.hpp"
#include "io/report/map_frame.hpp"
#include "io/report/markup.hpp"
#include "io/report/model_picture.hpp"

namespace kaname::report {
namespace {

/// One figure for each cut, the one along x first. `colour_of` gives a facet's place in `palette`.
template <class ColourOf>
std::string cuts_html(const Scene& scene, std::string_view title, std::vector<Colour> palette,
                      const Shades& shades, const ColourOf& colour_of) {
  const auto outside = static_cast<std::uint8_t>(palette.size());
  palette.insert(palette.end(), {{255, 255, 255}, {44, 54, 66}});
  std::string html;
  for (const int across : {1, 0}) {
    const Cut& cut = scene.cuts[across];
    const MapFrame frame(scene.bounds, 1 - across, 2);
    Sight sight(frame.view());
    sight.draw(cut.facets);
    Image image{frame.view().width, frame.view().height, palette,
                std::vector<std::uint8_t>(sight.size(), outside)};
    for (std::size_t p = 0; p < sight.size(); ++p) {
      if (sight[p].facet != nullptr) image.pixels[p] = colour_of(*sight[p].facet);
      if (sight.at_outline(p)) image.pixels[p] = outside + 1;
    }
    const std::string heading = fmt::format("{} at {} = {:.1f} m", title, "xy"[across], cut.at);
    html += figure_html(frame.svg(heading, image, shades),
                        frame.is_stretched() ? "The axes are not to one scale." : "");
  }
  return grid_html(html, true);
}

/// A soil has one row, with the limit of the band that comes nearest to its own.
std::string strain_limits_html(const Run& run) {
  struct Soil {
    std::string name;
    double peak = 0, limit = NAN, share_of_limit = -1, volume = 0;
  };
  std::vector<Soil> soils;
  for (int k = 0;; ++k) {
    const std::string key = fmt::format("checks.strain.materials.{}.", k);
    if (!run.summary.texts.contains(key + "name")) break;
    const std::string name = run.whole_name(run.summary.text(key + "name"));
    const auto found = std::ranges::find(soils, name, &Soil::name);
    Soil& soil = found != soils.end() ? *found : soils.emplace_back(Soil{name});
    const double peak = run.summary.number(key + "peak"), limit = run.summary.number(key + "limit");
    soil = {name, std::max(soil.peak, peak), peak / limit > soil.share_of_limit ? limit : soil.limit,
            std::max(soil.share_of_limit, peak / limit),
            soil.volume + run.summary.number(key + "volume_past_limit")};
  }
  Table table{{"Material", "Peak strain\n%", "Model's limit\n%", "Volume past it\nm³"}};
  for (const Soil& soil : soils)
    table.rows.push_back(
        {soil.name, number_text(100 * soil.peak), number_text(100 * soil.limit), number_text(soil.volume)});
  return soils.empty() ? "" : table_html(table);
}

}  // namespace

std::string model_html(const Run& run, const Scene& scene, const Drifts& drifts) {
  const MaterialColours colours(scene, drifts);
  const Point size = scene.bounds.max - scene.bounds.min;
  const std::string whole =
      fmt::format("From the south-east: {} × {} × {} m, in {} quadratic tetrahedra.", number_text(size[0]),
                  number_text(size[1]), number_text(size[2]), count_text(run.summary.number("elements")));
  const std::string open =
      fmt::format("Cut open at x = {:.1f} m and y = {:.1f} m.", scene.cuts[0].at, scene.cuts[1].at);
  return grid_html(figure_html(model_picture_html(scene, colours, false), whole) +
                       figure_html(model_picture_html(scene, colours, true), open),
                   true) +
         colours.legend_html;
}

std::string strain_html(const Run& run, const Scene& scene, Headlines& headlines) {
  if (!scene.has_strain) return "";
  if (const double peak = run.summary.number("checks.strain.peak"); peak >= 0) {
    headlines.push_back({"Peak shear strain", number_text(100 * peak), "%", "anywhere in the model"});
  }
  double least = HUGE_VAL;
  double most = 0;
  for (const Cut& cut : scene.cuts) {
    for (const Facet& facet : cut.facets) {
      if (!std::isfinite(facet.values[0])) continue;
      least = std::min(least, 100.0 * facet.values[0]);
      most = std::max(most, 100.0 * facet.values[0]);
    }
  }
  const Shades shades = log_shades("%", least, most);
  return cuts_html(scene, "Peak shear strain", shades.colours, shades,
                   [&](const Facet& facet) { return shades.band(100.0 * facet.values[0]); }) +
         note_html("Each element shows its greatest shear strain at any time. Lines part the materials.") +
         strain_limits_html(run);
}

std::string pore_pressure_html(const Scene& scene) {
  const Shades shades = linear_shades("ru", 0, 1);
  return cuts_html(scene, "Peak pore pressure", shades.colours, shades,
                   [&](const Facet& facet) { return shades.band(facet.pore_ratio); });
}

std::string region_html(const Scene& scene) {
  const auto meets_region = [](const Cut& cut) { return std::ranges::any_of(cut.facets, &Facet::in_region); };
  if (std::ranges::none_of(scene.cuts, meets_region)) return "";
  return cuts_html(scene, "The region", {{240, 238, 230}, {60, 140, 200}}, {},
                   [](const Facet& facet) { return facet.in_region ? 1 : 0; }) +
         note_html(
             "The region, in blue, is where the solver works harder. It changes the cost and not the "
             "answer.");
}

}  // namespace kaname::report
