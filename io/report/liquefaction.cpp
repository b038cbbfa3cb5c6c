#include <fmt/core.h>

#include <algorithm>

#include "io/report/chapters.hpp"
#include "io/report/markup.hpp"
#include "io/report/plot.hpp"

namespace kaname::report {
namespace {

constexpr std::size_t max_sand_lines = 8;

constexpr std::string_view sand_limits =
    "Limits: no water flows, so there is no drainage during the shaking, and no boils. Settlement is "
    "estimated from the peak strains, for open ground and not under buildings. The sand always dilates and "
    "so cannot flow: lateral spreading and the uplift of buried structures are not predicted. ru stays under "
    "0.94, and is too low in dense sand. Where a thin layer only just liquefies, its peak strain can be "
    "several times too low. Spikes of acceleration after liquefaction depend on the time step. The model has "
    "been compared with PM4Sand, and not with recorded motions.";

std::string pore_histories_html(const Run& run) {
  constexpr std::size_t most_read = 200;
  Plot plot{"Pore pressure at receivers", {"Time (s)"}, {.label = "ru", .max = 1}};
  for (std::size_t k = 0; k < std::min(run.receivers.size(), most_read) && plot.lines.size() < max_sand_lines;
       ++k) {
    const text::Csv table(run.file(run.receivers[k], "stresses"));
    const std::vector<double> ratios = table.numbers("ru");
    if (std::ranges::any_of(ratios, [](double ratio) { return ratio > 0; }))
      plot.lines.push_back({run.receivers[k].text("name"), table.numbers("time"), ratios});
  }
  return plot.lines.empty() ? "" : figure_html(plot_svg(plot), "");
}

std::string pore_profiles_html(const Run& run) {
  Plot plot{"Peak pore pressure",
            {.label = "ru", .min = 0, .max = 1},
            {.label = "Metres from the surface", .max = 0}};
  for (std::size_t k = 0; k < std::min(run.profiles.size(), max_sand_lines); ++k) {
    const text::Csv table(run.file(run.profiles[k], "file"));
    plot.lines.push_back(
        {run.profiles[k].text("name"), table.numbers("peak_ru"), table.numbers("depth", -1)});
  }
  return plot.lines.empty() ? "" : figure_html(plot_svg(plot), "");
}

/// Of each sand's middle saturated band.
std::string resistances_html(const Run& run) {
  Plot plot{"Cyclic resistance",
            {.label = "Cycles to 3 % strain", .log = true},
            {.label = "Cyclic stress ratio", .min = 0}};
  for (const Material& material : run.materials) {
    std::vector<Entry> bands = material.bands;
    std::erase_if(bands, [](const Entry& band) { return band.number("saturated") != 1; });
    if (bands.empty() || plot.lines.size() == max_sand_lines) continue;
    const Entry& band = bands[bands.size() / 2];
    Line& line = plot.lines.emplace_back(
        Line{.name = band.text("name"), .y = band.list("stress_ratio"), .markers = true});
    line.x.resize(line.y.size());
    for (std::size_t k = 0; k < line.x.size(); ++k)
      line.x[k] = band.number(fmt::format("cycles_to_liquefaction.{}", k));
  }
  return plot.lines.empty() ? "" : figure_html(plot_svg(plot), "");
}

std::string settlements_html(const Run& run) {
  Table table{{"Receiver", "Estimated settlement\nmm"}};
  for (const Entry& receiver : run.receivers)
    table.rows.push_back({receiver.text("name"), number_text(1e3 * receiver.number("settlement"))});
  return table.rows.empty() ? "" : long_table_html(table);
}

}  // namespace

std::string liquefaction_html(const Run& run, const std::string& pictures, Headlines& headlines) {
  if (!run.has_sand()) return "";
  const auto figure = [&](const std::string& key) {
    return run.summary.number("checks.liquefaction." + key);
  };
  const double share = figure("liquefied_volume") / std::max(figure("saturated_volume"), 1e-300);
  headlines.push_back({"Sand liquefied", fmt::format("{:.0f}", 100 * share), "%",
                       fmt::format("peak ru {:.2f}", figure("peak_ru"))});
  return note_html(fmt::format(
             "ru is the excess pore pressure over the effective stress at rest. Sand counts as liquefied at "
             "an ru of 0.8 or a strain of 3 %, which {} of {} m³ of saturated sand reached.",
             number_text(figure("liquefied_volume")), number_text(figure("saturated_volume")))) +
         pictures + grid_html(pore_histories_html(run) + pore_profiles_html(run) + resistances_html(run)) +
         settlements_html(run) + note_html(sand_limits);
}

}  // namespace kaname::report
