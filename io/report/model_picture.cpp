#include "io/report/model_picture.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "io/report/markup.hpp"

namespace kaname::report {
namespace {

constexpr int layer_colours = 8;
constexpr int structure_colours = 6;
constexpr int building_colour = layer_colours + structure_colours;
constexpr int light_levels = 17;  // For each colour; with the background, they fill the 256 of a palette.
constexpr std::size_t max_legend_entries = 40;

View oblique_view(const Scene& scene) {
  constexpr double azimuth = 0.55;
  constexpr double elevation = 0.52;
  const Point right{std::cos(azimuth), std::sin(azimuth), 0};
  const Point up{-right[1] * std::sin(elevation), right[0] * std::sin(elevation), std::cos(elevation)};
  View view{right, up, {HUGE_VAL, HUGE_VAL}, {-HUGE_VAL, -HUGE_VAL}};
  for (const Facet& facet : scene.skin) {
    for (const Point& p : facet.corners) {
      view.min = {std::min(view.min[0], dot(p, right)), std::min(view.min[1], dot(p, up))};
      view.max = {std::max(view.max[0], dot(p, right)), std::max(view.max[1], dot(p, up))};
    }
  }
  const double pixel = std::max((view.max[0] - view.min[0]) / 990, (view.max[1] - view.min[1]) / 740);
  view.width = 1000;
  view.height = static_cast<int>((view.max[1] - view.min[1]) / pixel) + 10;
  for (const int k : {0, 1}) {
    const double middle = (view.min[k] + view.max[k]) / 2;
    const double half = pixel * (k == 0 ? view.width : view.height) / 2;
    view.min[k] = middle - half;
    view.max[k] = middle + half;
  }
  return view;
}

/// From 0 for outlines to `light_levels - 1`. Faces large enough to tell apart show the mesh.
int light_level(const Sight& sight, std::size_t pixel) {
  if (sight.at_outline(pixel)) return 0;
  const Facet& facet = *sight[pixel].facet;
  const auto& [a, b, c] = facet.corners;
  const Point area = cross(b - a, c - a);
  const double size = norm(area);
  const View& view = sight.view();
  const double pixel_size = (view.max[0] - view.min[0]) / view.width;
  const bool on_edge =
      size > 60 * pixel_size * pixel_size &&
      sight.at_border(pixel, [](const auto& p, const auto& q) { return p.facet != q.facet; });
  const double light = std::max(0.0, dot(area, {0.15, -0.5, 0.85}) / size);
  return static_cast<int>(8.5 + 8 * light) - (on_edge ? 3 : 0);
}

}  // namespace

const std::vector<Colour>& material_palette() {
  static const std::vector<Colour> palette{{238, 214, 164}, {205, 160, 112}, {176, 178, 128}, {222, 170, 140},
                                           {160, 132, 110}, {206, 196, 160}, {140, 158, 130}, {186, 142, 128},
                                           {196, 206, 216}, {122, 168, 214}, {128, 196, 190}, {168, 150, 204},
                                           {130, 142, 158}, {214, 150, 176}, {232, 238, 246}};
  return palette;
}

MaterialColours::MaterialColours(const Scene& scene, const Drifts& buildings)
    : material_to_colour(scene.material_names.size()) {
  const std::map<int, double>& tops = scene.layer_tops;
  std::vector<int> order(material_to_colour.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(),
                           [&](int m) { return tops.contains(m) ? tops.at(m) : -HUGE_VAL; });
  std::map<std::string, int> name_to_colour;
  int layers = 0;
  int others = 0;
  const auto next_colour = [&](int m) {
    if (buildings.contains(m)) return building_colour;
    return tops.contains(m) ? layers++ % layer_colours : layer_colours + others++ % structure_colours;
  };
  for (const int m : order) {
    if (!scene.material_is_used[m]) continue;
    const std::string name = buildings.contains(m) ? "buildings" : scene.material_names[m];
    const auto [entry, is_new] = name_to_colour.try_emplace(name);
    if (is_new) entry->second = next_colour(m);
    material_to_colour[m] = entry->second;
    if (!is_new || name_to_colour.size() > max_legend_entries) continue;
    legend_html += fmt::format(R"(<li><i style="background:{}"></i>{})",
                               colour_text(material_palette()[entry->second]), escaped(name));
  }
  legend_html = "<ul class=\"legend\">" + legend_html + "</ul>\n";
}

std::vector<Colour> model_palette() {
  std::vector<Colour> palette{{255, 255, 255}};
  for (const Colour& colour : material_palette()) {
    for (int level = 0; level < light_levels; ++level)
      palette.push_back(mixed({30, 36, 48}, colour, 0.4 + 0.6 * level / (light_levels - 1)));
  }
  return palette;
}

Image model_picture(const Scene& scene, const MaterialColours& colours, bool cut_open) {
  Sight sight(oblique_view(scene));
  if (cut_open) {
    const auto is_east = [&](const Point& p) { return p[0] > scene.cuts[0].at; };
    const auto is_south = [&](const Point& p) { return p[1] < scene.cuts[1].at; };
    sight.draw(scene.cuts[0].facets, is_south);
    sight.draw(scene.cuts[1].facets, is_east);
    sight.draw(scene.skin, [&](const Point& p) { return !is_east(p) || !is_south(p); });
  } else {
    sight.draw(scene.skin);
  }

  Image image{sight.view().width, sight.view().height, model_palette(),
              std::vector<std::uint8_t>(sight.size())};
  for (std::size_t p = 0; p < sight.size(); ++p) {
    if (sight[p].facet == nullptr) continue;
    image.pixels[p] =
        1 + light_levels * colours.material_to_colour[sight[p].facet->material] + light_level(sight, p);
  }
  return image;
}

std::string model_picture_html(const Scene& scene, const MaterialColours& colours, bool cut_open) {
  const Image image = model_picture(scene, colours, cut_open);
  return fmt::format(R"(<img alt="The model{}" width="{}" height="{}" src="{}">)",
                     cut_open ? ", cut open" : "", image.width, image.height, png_address(image));
}

}  // namespace kaname::report
