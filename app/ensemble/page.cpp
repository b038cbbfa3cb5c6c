#include <fmt/format.h>

#include "app/ensemble/tables.hpp"
#include "io/cases/building_classes.hpp"
#include "io/report/map_frame.hpp"
#include "io/report/markup.hpp"
#include "io/report/plot.hpp"
#include "io/report/shell.hpp"
#include "io/report/triangles.hpp"
#include "mesh/city/plane.hpp"

namespace kaname::ensemble {
namespace {

using report::number_text;

/// The surface from above, with the buildings' footprints over it.
class Maps {
 public:
  explicit Maps(const Gathering& all) : all_(all), frame_(bounds_of(all.surface), 0, 1) {
    const report::View& view = frame_.view();
    pixel_to_building_.assign(std::size_t{1} * view.width * view.height, -1);
    const double width = (view.max[0] - view.min[0]) / view.width,
                 height = (view.max[1] - view.min[1]) / view.height;
    for (int k = 0; k < all.site.buildings.size(); ++k) {
      const mesh::Polygon& footprint = all.site.buildings[k].footprint;
      if (footprint.empty()) continue;
      const auto [min, max] = city::prism_bounds(footprint[0], 0, 0);
      const auto pixel = [](double at, int count) { return std::clamp(static_cast<int>(at), 0, count - 1); };
      for (int j = pixel((view.max[1] - max[1]) / height, view.height);
           j <= pixel((view.max[1] - min[1]) / height, view.height); ++j) {
        for (int i = pixel((min[0] - view.min[0]) / width, view.width);
             i <= pixel((max[0] - view.min[0]) / width, view.width); ++i) {
          if (city::encloses(footprint, {view.min[0] + (i + 0.5) * width, view.max[1] - (j + 0.5) * height}))
            pixel_to_building_[j * view.width + i] = k;
        }
      }
    }
    constexpr std::size_t most_markers = 200;
    if (all.site.receivers.size() > most_markers) return;
    for (const SiteReceiver& receiver : all.site.receivers) markers_.push_back({receiver.name, receiver.at});
  }

  /// An empty unit is the intensity's.
  std::string ground_html(const std::string& title, const std::string& unit, std::size_t measure,
                          double Statistics::*statistic) const {
    const Surface& surface = all_.surface;
    std::vector<float> at_nodes(surface.nodes.size());
    for (std::size_t n = 0; n < at_nodes.size(); ++n)
      at_nodes[n] = static_cast<float>(statistics_of(all_, at_surface, ground_measures.size() * n + measure).*
                                       statistic);
    std::vector<report::Facet> facets;
    for (const report::Triangle& nodes : report::triangles_of(surface.faces)) {
      report::Facet& facet = facets.emplace_back();
      for (int c = 0; c < 3; ++c) {
        facet.corners[c] = surface.nodes[nodes[c]];
        facet.values[c] = at_nodes[nodes[c]];
      }
    }
    report::Sight sight(frame_.view());
    sight.draw(facets);
    std::vector<double> values(sight.size(), NAN);
    double least = HUGE_VAL, most = -HUGE_VAL;
    for (std::size_t p = 0; p < values.size(); ++p) {
      if (sight[p].facet == nullptr || pixel_to_building_[p] >= 0) continue;
      values[p] = sight[p].value;
      least = std::fmin(least, values[p]);
      most = std::fmax(most, values[p]);
    }
    if (!std::isfinite(most - least)) return "";
    return html(
        title, values,
        unit.empty() ? report::intensity_shades(least, most) : report::linear_shades(unit, least, most));
  }

  std::string buildings_html(const std::string& title, const std::vector<double>& per_cent) const {
    std::vector<double> values(pixel_to_building_.size(), NAN);
    double most = 0;
    for (std::size_t p = 0; p < values.size(); ++p) {
      if (pixel_to_building_[p] >= 0) most = std::fmax(most, values[p] = per_cent[pixel_to_building_[p]]);
    }
    return most > 0 ? html(title, values, report::linear_shades("%", 0, most)) : "";
  }

 private:
  static mesh::Bounds bounds_of(const Surface& surface) {
    mesh::Ring plan(surface.nodes.size());
    std::ranges::transform(surface.nodes, plan.begin(), city::in_plan);
    return city::prism_bounds(plan, 0, 1);
  }

  std::string html(const std::string& title, const std::vector<double>& values,
                   const report::Shades& shades) const {
    const int width = frame_.view().width, outline = static_cast<int>(shades.colours.size());
    report::Image image{width, frame_.view().height, shades.colours};
    image.palette.insert(image.palette.end(), {{44, 54, 66}, {205, 212, 220}, {246, 244, 238}});
    for (std::size_t p = 0; p < values.size(); ++p) {
      const int own = pixel_to_building_[p];
      const bool is_edge =
          p >= width && (own != pixel_to_building_[p - 1] || own != pixel_to_building_[p - width]);
      image.pixels.push_back(is_edge                    ? outline
                             : std::isfinite(values[p]) ? shades.band(values[p])
                                                        : outline + (own >= 0 ? 1 : 2));
    }
    return report::figure_html(frame_.svg(title, image, shades, markers_), "");
  }

  const Gathering& all_;
  report::MapFrame frame_;
  std::vector<int> pixel_to_building_;
  std::vector<report::Marker> markers_;
};

/// Of sticks, the worst storey's; else the roof's.
std::size_t drift_of(const Site& site, std::size_t building) {
  return building * measures_of(site, at_buildings).size() +
         (site.buildings[building].limits.empty() ? 0 : 2);
}

std::string maps_chapter(const Gathering& all) {
  if (all.surface.nodes.empty()) return "";
  const Maps maps(all);
  std::vector<double> chances, drifts;
  for (std::size_t k = 0; k < all.site.buildings.size(); ++k) {
    chances.push_back(100 * mean_damage(all, k)[1]);
    drifts.push_back(100 * statistics_of(all, at_buildings, drift_of(all.site, k)).median);
  }
  return report::grid_html(
      maps.buildings_html("Probability of moderate damage or worse", chances) +
          maps.buildings_html("Median drift ratio", drifts) +
          maps.ground_html("Median peak ground velocity", "m/s", 1, &Statistics::median) +
          maps.ground_html("Its log deviation", "ln", 1, &Statistics::log_deviation) +
          maps.ground_html("Median peak ground acceleration", "m/s²", 0, &Statistics::median) +
          maps.ground_html("Median JMA intensity", "", 2, &Statistics::median),
      true);
}

/// One mark for each member.
std::string scatter_html(const Gathering& all, const std::string& title, const std::string& label, int part,
                         std::size_t value, double factor) {
  report::Line marks{.markers = true};
  for (const Reported& member : all.members) {
    if (!member.outcome || !(member.pga > 0)) continue;
    marks.x.insert(marks.x.end(), {member.pga, NAN});
    marks.y.insert(marks.y.end(), {factor * (*member.outcome)[part][value], NAN});
  }
  if (marks.x.empty()) return "";
  return report::figure_html(report::plot_svg({.title = title,
                                               .x = {"Input PGA (m/s²)", true},
                                               .y = {label, true},
                                               .lines = {marks},
                                               .max_points = 2 * static_cast<int>(all.members.size()) + 4}),
                             "");
}

constexpr std::size_t most_scatters = 6;

std::string receivers_chapter(const Gathering& all) {
  if (all.site.receivers.empty()) return "";
  report::Table table{{"Receiver", "Median PGA\nm/s²", "Deviation\nln", "Median PGV\nm/s", "Deviation\nln",
                       "PGV at 16 %\nm/s", "PGV at 84 %\nm/s", "Median JMA intensity"}};
  std::string plots;
  for (const SiteReceiver& receiver : all.site.receivers) {
    const std::size_t first = ground_measures.size() * table.rows.size();
    const Statistics pga = statistics_of(all, at_receivers, first),
                     pgv = statistics_of(all, at_receivers, first + 1);
    if (table.rows.size() < most_scatters)
      plots += scatter_html(all, receiver.name, "PGV (m/s)", at_receivers, first + 1, 1);
    table.rows.push_back({receiver.name});
    for (const double value : {pga.median, pga.log_deviation, pgv.median, pgv.log_deviation, pgv.p16, pgv.p84,
                               statistics_of(all, at_receivers, first + 2).median})
      table.rows.back().push_back(number_text(value));
  }
  return report::long_table_html(table) + report::grid_html(plots);
}

std::string buildings_chapter(const Gathering& all, report::Headlines& headlines) {
  const Site& site = all.site;
  if (site.buildings.empty()) return "";
  std::vector<Statistics> drifts;
  std::vector<double> keys;
  double expected = 0;
  for (std::size_t k = 0; k < site.buildings.size(); ++k) {
    drifts.push_back(statistics_of(all, at_buildings, drift_of(site, k)));
    keys.push_back(site.has_sticks() ? mean_damage(all, k)[1] : drifts[k].median);
    expected += std::isnan(keys[k]) ? 0 : keys[k];
  }
  report::Table table{{"Building", "Median drift\n%", "Deviation\nln", "Drift at 84 %\n%"}};
  if (site.has_sticks()) {
    for (const std::string_view state : cases::damage_state_names)
      table.headings.push_back(fmt::format("At least {}\n%", state));
    headlines.push_back({"Moderate damage or worse", fmt::format("{:.1f}", expected),
                         fmt::format("of {}", site.buildings.size()),
                         "buildings, in the mean of the members"});
  }
  std::string plots;
  for (const std::size_t k : report::ranking(keys)) {
    const std::string& name = site.buildings[k].name.empty() ? site.buildings[k].id : site.buildings[k].name;
    if (table.rows.size() < most_scatters)
      plots += scatter_html(all, name, "Drift ratio (%)", at_buildings, drift_of(site, k), 100);
    table.rows.push_back({name, number_text(100 * drifts[k].median), number_text(drifts[k].log_deviation),
                          number_text(100 * drifts[k].p84)});
    if (!site.has_sticks()) continue;
    for (const double chance : mean_damage(all, k))
      table.rows.back().push_back(std::isnan(chance) ? number_text(chance)
                                                     : fmt::format("{:.1f}", 100 * chance));
  }
  return report::note_html(site.has_sticks()
                               ? "A stick's drift is its worst storey's, without rocking. Every member "
                                 "counts alike, so the probabilities are those given one of these "
                                 "earthquakes. The built-in classes describe buildings in the United States."
                               : "A drift is the roof's, with rocking.") +
         report::long_table_html(table) + report::grid_html(plots);
}

/// Those with something to tell come first.
std::string members_chapter(const Gathering& all) {
  report::Table table{
      {"Member", "Input PGA\nm/s²", "Factor on Vs", "Status", all.band ? "Outside the training" : "Cause"}};
  for (const Reported& one : all.members)
    table.rows.push_back(
        {one.name, number_text(one.pga), number_text(one.vs_factor), one.status, one.message});
  std::stable_partition(table.rows.begin(), table.rows.end(),
                        [](const auto& row) { return !row.back().empty(); });
  return report::long_table_html(table);
}

}  // namespace

std::string gathering_html(const Gathering& all) {
  const auto known =
      std::ranges::count_if(all.members, [](const Reported& one) { return one.outcome.has_value(); });
  report::Shell shell;
  shell.headlines.push_back({all.band ? "Predicted" : "Finished", std::to_string(known),
                             fmt::format("of {}", all.members.size()), "members"});
  shell.add("Maps", maps_chapter(all));
  shell.add("Buildings", buildings_chapter(all, shell.headlines));
  shell.add("Receivers", receivers_chapter(all));
  shell.add("Members", members_chapter(all));
  std::string top = report::warnings_html(all.warnings);
  for (const std::string& note : all.notes) top += report::note_html(note);
  return shell.html(all.site.title,
                    all.band ? "A prediction, with no run of the model" : "An ensemble of runs", top,
                    KANAME_VERSION);
}

}  // namespace kaname::ensemble
