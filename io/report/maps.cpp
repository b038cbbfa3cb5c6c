#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "io/report/chapters.hpp"
#include "io/report/map_frame.hpp"
#include "io/report/markup.hpp"
#include "io/report/triangles.hpp"

namespace kaname::report {
namespace {

constexpr std::size_t max_markers = 200;

/// What a map has besides its values. These follow the shades in its palette.
enum class Ink : std::uint8_t { outside, roof, outline, unknown, ground };
const std::vector<Colour> ink_colours{{255, 255, 255}, {205, 212, 220}, {44, 54, 66}, {246, 244, 238}};

/// The materials, other than layers, with a wall that rises above the lowest ground in sight.
std::set<int> standing_materials(const Scene& scene, const Sight& top) {
  float lowest = HUGE_VALF;
  for (std::size_t p = 0; p < top.size(); ++p) {
    if (top[p].facet != nullptr) lowest = std::min(lowest, top[p].nearness);
  }
  std::set<int> materials;
  for (const Facet& facet : scene.skin) {
    const Point middle = 1.0 / 3 * (facet.corners[0] + facet.corners[1] + facet.corners[2]);
    const bool is_wall =
        std::abs(facet.normal()[2]) < 0.2 && !scene.is_at_end(middle, 0) && !scene.is_at_end(middle, 1);
    if (is_wall && middle[2] > lowest && !scene.layer_tops.contains(facet.material))
      materials.insert(facet.material);
  }
  return materials;
}

/// The name of a buried receiver tells its depth, since the map is not of its motion.
Marker marker_of(const Entry& receiver, const Sight& top) {
  const Point at{receiver.number("at.0"), receiver.number("at.1"), receiver.number("at.2")};
  const double depth = top.at(at).nearness - at[2];
  return {receiver.text("name") + (depth >= 1 ? fmt::format(", {:.0f} m down", depth) : ""), at};
}

/// The model from above: footprints in outline, and the cavities below the ground in dashes.
class Plan {
 public:
  Plan(const Run& run, const Scene& scene, std::vector<Marker> buildings)
      : frame_(scene.bounds, 0, 1), top_(frame_.view()), buildings_(std::move(buildings)) {
    top_.draw(scene.skin);
    std::vector<Facet> ceilings;
    for (Facet facet : scene.skin) {
      if (facet.normal()[2] >= 0 || scene.is_at_end(facet.corners[0], 2)) continue;
      std::swap(facet.corners[1], facet.corners[2]);
      ceilings.push_back(facet);
    }
    Sight hidden(frame_.view());
    hidden.draw(ceilings);
    const std::set<int> standing = standing_materials(scene, top_);
    const auto ends = [](const auto& a, const auto& b) {
      return (a.facet == nullptr) != (b.facet == nullptr);
    };
    const std::size_t width = frame_.view().width;
    inks_.assign(top_.size(), Ink::ground);
    for (std::size_t p = 0; p < top_.size(); ++p) {
      if (top_[p].facet == nullptr) {
        inks_[p] = Ink::outside;
      } else if (top_.at_outline(p)) {
        inks_[p] = Ink::outline;
      } else if (standing.contains(top_[p].facet->material)) {
        inks_[p] = Ink::roof;
      } else if (p > width && hidden.at_border(p, ends) && (p / width / 9 + p % width / 9) % 2 == 0) {
        inks_[p] = inks_[p - 1] = inks_[p - width] = Ink::outline;
      }
    }
    if (run.receivers.size() > max_markers) return;
    for (const Entry& receiver : run.receivers) markers_.push_back(marker_of(receiver, top_));
  }

  const MapFrame& frame() const { return frame_; }

  /// For each pixel, the facets' value on open ground, and NaN elsewhere.
  std::vector<float> ground_values(const std::vector<Facet>& facets) const {
    Sight sight(frame_.view());
    sight.draw(facets);
    std::vector<float> values(sight.size(), NAN);
    for (std::size_t p = 0; p < values.size(); ++p) {
      if (inks_[p] == Ink::ground && sight[p].facet != nullptr) values[p] = sight[p].value;
    }
    return values;
  }

  /// For each pixel, `factor` times the value of the building whose roof it is, and NaN elsewhere.
  std::vector<float> roof_values(const Drifts& drifts, double factor) const {
    std::vector<float> values(top_.size(), NAN);
    for (std::size_t p = 0; p < values.size(); ++p) {
      const auto found = inks_[p] == Ink::roof ? drifts.find(top_[p].facet->material) : drifts.end();
      if (found != drifts.end()) values[p] = static_cast<float>(factor * found->second);
    }
    return values;
  }

  std::string map_html(const std::string& title, const std::vector<float>& values,
                       const Shades& shades) const {
    Image image{frame_.view().width, frame_.view().height, shades.colours,
                std::vector<std::uint8_t>(values.size())};
    image.palette.insert(image.palette.end(), ink_colours.begin(), ink_colours.end());
    for (std::size_t p = 0; p < values.size(); ++p) {
      image.pixels[p] = std::isfinite(values[p])
                            ? shades.band(values[p])
                            : shades.colours.size() + static_cast<int>(std::min(inks_[p], Ink::unknown));
    }
    return figure_html(frame_.svg(title, image, shades, markers_, buildings_), "");
  }

 private:
  MapFrame frame_;
  Sight top_;
  std::vector<Marker> buildings_;
  std::vector<Ink> inks_;
  std::vector<Marker> markers_;
};

/// The least and the greatest finite value; the first is the greater if there is none.
std::array<double, 2> range_of(const std::vector<float>& values) {
  std::array range{HUGE_VAL, -HUGE_VAL};
  for (const double value : values) {
    if (std::isfinite(value)) range = {std::min(range[0], value), std::max(range[1], value)};
  }
  return range;
}

struct Quantity {
  const char* name;
  const char* short_name;
  const char* unit;  ///< Empty for the intensity.
  const char* dataset;
};

// Runs of the first version have no surface, and their peaks include the vertical motion.
const std::vector<Quantity> surface_quantities{
    {"Peak ground velocity", "Ground PGV", "m/s", "surface/pgv"},
    {"Peak ground acceleration", "Ground PGA", "m/s²", "surface/pga"},
    {"JMA seismic intensity", "JMA intensity", "", "surface/jma_intensity"},
    {"Estimated settlement of sand", "Settlement", "m", "surface/settlement"}};
const std::vector<Quantity> volume_quantities{
    {"Peak ground velocity", "Ground PGV", "m/s", "peak_velocity"},
    {"Peak ground acceleration", "Ground PGA", "m/s²", "peak_acceleration"}};

std::string quantity_html(const Plan& plan, const Quantity& quantity, const std::vector<float>& values,
                          Headlines& headlines) {
  const auto [least, most] = range_of(values);
  if (least > most) return "";
  if (*quantity.unit == '\0') {
    headlines.push_back(
        {quantity.short_name, fmt::format("{:.2f}", most), "", "class " + intensity_class(most)});
    return plan.map_html(quantity.name, values, intensity_shades(least, most));
  }
  headlines.push_back(
      {quantity.short_name, number_text(most), quantity.unit, "lowest " + number_text(least)});
  return plan.map_html(quantity.name, values, linear_shades(quantity.unit, least, most));
}

}  // namespace

std::string maps_html(const Run& run, const store::File& fields, const Scene& scene, const Drifts& drifts,
                      const std::vector<Marker>& buildings, Headlines& headlines) {
  const Plan plan(run, scene, buildings);
  const bool has_surface = fields.contains("surface");
  const std::vector<Triangle> triangles =
      has_surface ? triangles_of(fields.read<std::int64_t>("surface/faces", 6)) : scene.skin_nodes;
  std::vector<Facet> facets =
      has_surface ? read_facets(fields, "surface/coordinates", triangles) : scene.skin;
  std::string maps;
  if (const Drifts damage = read_damage(run, scene); !damage.empty())
    maps = plan.map_html("Damage, in the median", plan.roof_values(damage, 1), damage_shades());
  for (const Quantity& quantity : has_surface ? surface_quantities : volume_quantities) {
    if (!fields.contains(quantity.dataset)) continue;
    read_values(fields, quantity.dataset, triangles, facets);
    maps += quantity_html(plan, quantity, plan.ground_values(facets), headlines);
  }
  const std::vector<float> roofs = plan.roof_values(drifts, 100);
  if (const auto [least, most] = range_of(roofs); least <= most) {
    maps += plan.map_html("Drift ratio of buildings", roofs, linear_shades("%", 0, most));
  }
  // Three maps fill one row, and two or four fill rows of two.
  return grid_html(maps, !has_surface || !drifts.empty()) +
         note_html(fmt::format(
             "Peaks are {}. What stands on the ground is grey, cavities below it are dashed, and triangles "
             "are receivers.{}{}",
             has_surface ? "horizontal, in any direction"
                         : "of the whole vector, the vertical motion included",
             buildings.empty()
                 ? ""
                 : " The first buildings have the numbers of their ranking, where there is room.",
             plan.frame().is_stretched() ? " The two axes are not to one scale." : ""));
}

}  // namespace kaname::report
