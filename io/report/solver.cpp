#include <fmt/core.h>

#include <algorithm>

#include "io/report/chapters.hpp"
#include "io/report/markup.hpp"
#include "io/report/plot.hpp"
#include "io/results/folder.hpp"
#include "io/text/csv.hpp"

namespace kaname::report {
namespace {

using text::Csv;

constexpr std::size_t max_phases = 12;

std::string facts_html(const Entry& summary) {
  const auto solver = [&](const std::string& key) { return summary.number("solver." + key); };
  const auto setting = [&](const std::string& key) { return summary.text("solver." + key); };
  const auto per_step = [&](const std::string& key) {
    return number_text(solver(key + "_iterations") / summary.number("steps"));
  };
  return table_html({{"Solver", ""},
                     {{"Preset and design", setting("preset") + ", " + setting("design")},
                      {"Storage, arithmetic, halo",
                       setting("storage") + ", " + setting("arithmetic") + ", " + setting("halo")},
                      {"Steps at once", count_text(solver("steps_at_once"))},
                      {"Region", fmt::format("{}, {} % of elements", setting("region"),
                                             number_text(100 * solver("region_fraction")))},
                      {"Newton iterations a step", per_step("newton")},
                      {"Outer iterations a step", per_step("outer")},
                      {"Fine, coarse, region a step",
                       per_step("fine") + ", " + per_step("coarse") + ", " + per_step("region")},
                      {"Tolerance", fmt::format("{:.3g}", solver("tolerance"))},
                      {"Greatest residual", fmt::format("{:.3g}", solver("max_residual"))},
                      {"Falls back to wider numbers", count_text(solver("precision_fallbacks"))},
                      {"Rate of stepping",
                       number_text(1e-9 * solver("flop") / summary.number("seconds.stepping")) + " Gflop/s"},
                      {"Peak memory of a rank",
                       number_text(1e-6 * summary.number("memory.peak_bytes_per_rank")) + " MB"}}});
}

std::vector<std::pair<double, std::string>> seconds_under(const Entry& summary, std::string_view prefix) {
  std::vector<std::pair<double, std::string>> parts;
  for (const auto& [key, seconds] : summary.numbers) {
    if (key.starts_with(prefix) && key != "seconds.total")
      parts.emplace_back(seconds, key.substr(prefix.size()));
  }
  std::ranges::sort(parts, std::greater());
  return parts;
}

std::string time_html(const Entry& summary) {
  auto parts = seconds_under(summary, "phases.");
  if (parts.empty()) parts = seconds_under(summary, "seconds.");
  for (; parts.size() > max_phases; parts.pop_back()) {
    parts[max_phases - 1] = {parts[max_phases - 1].first + parts.back().first, "the rest"};
  }
  double total = 0;
  for (const auto& part : parts) total += part.first;
  Table table{{"Time", "Seconds", "%"}};
  for (const auto& [seconds, name] : parts) {
    table.rows.push_back(
        {name, fmt::format("{:.2f}", seconds), fmt::format("{:.1f}", 100 * seconds / total)});
    table.bars.push_back(seconds / parts[0].first);
  }
  return table_html(table);
}

std::string iterations_html(const Csv& steps, const std::string& title,
                            const std::vector<std::string>& columns) {
  Plot plot{title, {"Time (s)"}, {.label = "Iterations a step", .min = 0}};
  for (const std::string& column : columns)
    plot.lines.push_back({column, steps.numbers("time"), steps.numbers(column)});
  return figure_html(plot_svg(plot), "");
}

std::string energy_html(const Csv& energy) {
  Plot plot{"Energy", {"Time (s)"}, {"MJ"}};
  const std::vector<double> time = energy.numbers("time");
  for (const char* column : {"kinetic", "strain", "dissipated", "imbalance"}) {
    plot.lines.push_back({column, time, energy.numbers(column, 1e-6)});
  }
  std::vector<double> net = energy.numbers("input", 1e-6);
  std::ranges::transform(net, energy.numbers("absorbed", 1e-6), net.begin(), std::minus());
  plot.lines.push_back({.name = "net input", .x = time, .y = net, .dashed = true, .colour = grey});
  return figure_html(plot_svg(plot), "");
}

}  // namespace

std::string solver_html(const Run& run) {
  std::string plots;
  if (run.has(results::steps_history.name)) {
    const Csv steps(run.folder / results::steps_history.name);
    plots += iterations_html(steps, "Outer iterations", {"outer", "newton"});
    plots += iterations_html(steps, "Inner iterations", {"fine", "coarse", "region"});
  }
  if (run.has(results::energy_history.name))
    plots += energy_html(Csv(run.folder / results::energy_history.name));
  return grid_html(plots) + grid_html(facts_html(run.summary) + time_html(run.summary), true);
}

}  // namespace kaname::report
