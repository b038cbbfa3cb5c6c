#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/signal/series.hpp"
#include "io/report/chapters.hpp"
#include "io/report/markup.hpp"
#include "io/report/plot.hpp"
#include "io/report/shades.hpp"
#include "io/text/csv.hpp"

namespace kaname::report {
namespace {

using text::Csv;

constexpr std::size_t max_receiver_rows = 5000;
constexpr std::array<std::string_view, 3> axis_names{"x", "y", "z"};

bool is_left_out(double value) { return std::isnan(value); }

/// The length of the horizontal vector in the columns whose names are `prefix` and then x or y.
std::vector<double> horizontal(const Csv& table, const std::string& prefix) {
  std::vector<double> x = table.numbers(prefix + "x");
  const std::vector<double> y = table.numbers(prefix + "y");
  for (std::size_t k = 0; k < x.size(); ++k) x[k] = std::hypot(x[k], y[k]);
  return x;
}

/// A line for each axis, but none for one that would lie flat on zero beside the others.
std::vector<Line> component_lines(const Csv& table, std::string_view abscissa, std::string_view prefix) {
  const std::vector<double> x = table.numbers(abscissa);
  std::vector<Line> lines;
  double peak = 0;
  for (int k = 0; k < 3; ++k) {
    lines.push_back({.name = std::string(axis_names[k]),
                     .x = x,
                     .y = table.numbers(fmt::format("{}{}", prefix, axis_names[k])),
                     .colour = k});
    peak = std::max(peak, signal::peak(lines.back().y));
  }
  std::erase_if(lines, [&](const Line& line) { return signal::peak(line.y) < 0.002 * peak; });
  return lines;
}

std::string histories_html(const Csv& motion, int max_points) {
  std::string html;
  for (const auto& [prefix, title, unit] :
       {std::array{"a", "Acceleration", "m/s²"}, {"v", "Velocity", "m/s"}, {"u", "Displacement", "m"}}) {
    const Plot plot{.title = title,
                    .x = {"Time (s)"},
                    .y = {unit},
                    .lines = component_lines(motion, "time", prefix),
                    .max_points = max_points};
    html += figure_html(plot_svg(plot), "");
  }
  return html;
}

/// Over the periods, with those that the mesh or the step does not resolve shaded.
Plot period_plot(const Run& run, const std::string& title, const std::string& label) {
  const double resolved =
      std::fmin(run.summary.number("checks.frequency.mesh"), run.summary.number("checks.frequency.step"));
  return {.title = title,
          .x = {.label = "Period (s)", .log = true, .min = 0.01, .max = 10},
          .y = {.label = label, .min = 0},
          .shaded_below = 1 / resolved};
}

std::string spectrum_html(const Run& run, const Csv& spectra, const std::optional<Csv>& input) {
  Plot plot = period_plot(run, "Response spectrum, 5 % damping", "Pseudo-acceleration (m/s²)");
  plot.lines = component_lines(spectra, "period", "");
  const char* caption =
      std::ranges::any_of(spectra.numbers("rotd50"), is_left_out)
          ? "The run covers only a part of the shaking. Periods that this makes wrong are left out."
          : "";
  if (!input) return figure_html(plot_svg(plot), caption);
  plot.lines.push_back({.name = "input", .dashed = true, .colour = grey});
  for (Line& line : component_lines(*input, "period", "")) {
    line.name.clear();
    line.dashed = true;
    plot.lines.push_back(std::move(line));
  }
  return figure_html(plot_svg(plot), caption);
}

/// Left out where the input is too weak for a ratio to mean anything.
std::vector<double> ratio(std::vector<double> values, const std::vector<double>& input, double least_share) {
  const double least = least_share * signal::peak(input);
  values.resize(input.size());
  for (std::size_t k = 0; k < input.size(); ++k) values[k] = input[k] > least ? values[k] / input[k] : NAN;
  return values;
}

std::string amplification_html(const Run& run, const Csv& spectra, const Csv& input, double duration) {
  const bool vertical = signal::peak(input.numbers("rotd50")) == 0;
  const auto response = [&](const Csv& table) { return table.numbers(vertical ? "z" : "rotd50"); };
  const auto fourier = [&](const Csv& table) {
    return vertical ? table.numbers("fourier_z") : horizontal(table, "fourier_");
  };
  Plot plot =
      period_plot(run, vertical ? "Vertical amplification" : "Horizontal amplification", "Receiver / input");
  std::vector<double> periods = input.numbers("period");
  // A run that is shorter than two periods says more about its own abrupt end than about the site.
  std::erase_if(periods, [&](double period) { return period > duration / 2; });
  plot.lines = {
      {vertical ? "response" : "response, RotD50", periods, ratio(response(spectra), response(input), 0)},
      {.name = "Fourier", .x = periods, .y = ratio(fourier(spectra), fourier(input), 0.03), .colour = 4},
      {.x = {0.01, 10}, .y = {1, 1}, .dashed = true, .colour = grey}};
  return figure_html(plot_svg(plot), "");
}

/// In the plane of the greatest shear strain.
std::string loops_html(const Csv& stresses, int max_points) {
  if (stresses.rows() > 0 && std::isnan(stresses.numbers("gzx")[0])) return "";  // A receiver in a stick.
  const std::string plane =
      std::ranges::max(std::array<std::string, 3>{"zx", "yz", "xy"}, {},
                       [&](const std::string& p) { return signal::peak(stresses.numbers("g" + p)); });
  const Plot plot{.title = "Stress and strain in " + plane,
                  .x = {"Shear strain (%)"},
                  .y = {"Shear stress (kPa)"},
                  .lines = {{"", stresses.numbers("g" + plane, 100), stresses.numbers("s" + plane, 1e-3)}},
                  .max_points = 2 * max_points};
  return figure_html(plot_svg(plot), "");
}

/// Runs of the first version have no peaks in their summary.
Entry with_peaks(const Run& run, Entry entry) {
  if (entry.numbers.contains("pga") || !run.has(entry.text("file"))) return entry;
  const Csv motion(run.file(entry, "file"));
  for (const auto& [key, prefix] : {std::array{"pga", "a"}, {"pgv", "v"}, {"pgd", "u"}}) {
    entry.numbers[key] = signal::peak(horizontal(motion, prefix));
  }
  return entry;
}

std::vector<std::string> measures_row(const std::string& name, const Entry& entry) {
  std::vector<std::string> row{name};
  for (const char* key : {"pga", "pgv", "pgd", "arias"}) row.push_back(number_text(entry.number(key)));
  const double intensity = entry.number("jma_intensity");
  row.push_back(std::isfinite(intensity) ? fmt::format("{:.2f} ({})", intensity, intensity_class(intensity))
                                         : "–");
  return row;
}

std::optional<Csv> optional_csv(const Run& run, const std::optional<Entry>& entry, std::string_view key) {
  if (!entry || entry->text(key).empty()) return std::nullopt;
  return Csv(run.file(*entry, key));
}

}  // namespace

std::string measures_html(const Run& run, Headlines& headlines) {
  Table table{{"", "PGA\nm/s²", "PGV\nm/s", "PGD\nm", "Arias\nm/s", "JMA\n(class)"}};
  if (run.input) {
    table.rows.push_back(measures_row("Input, " + run.input->text("kind"), *run.input));
    headlines.insert(headlines.begin(), {"Input PGA", number_text(run.input->number("pga")), "m/s²",
                                         fmt::format("{}; PGV {} m/s", run.input->text("kind"),
                                                     number_text(run.input->number("pgv")))});
  }
  for (std::size_t k = 0; k < std::min(run.receivers.size(), max_receiver_rows); ++k) {
    table.rows.push_back(measures_row(run.receivers[k].text("name"), with_peaks(run, run.receivers[k])));
  }
  if (table.rows.empty()) return "";
  return table_html(table) +
         note_html(
             "Peaks are horizontal, in any direction. Plots leave out a component that is all but zero. In "
             "spectra, the shaded periods are shorter than the mesh and the time step resolve.");
}

std::string input_html(const Run& run) {
  const std::optional<Csv> motion = optional_csv(run, run.input, "file");
  if (!motion) return "";
  return heading_html("The input motion") + grid_html(histories_html(*motion, Plot().max_points));
}

std::string receiver_html(const Run& run, const Entry& receiver, int max_points) {
  const Csv motion(run.file(receiver, "file"));
  const std::vector<double> times = motion.numbers("time");
  std::string plots = histories_html(motion, max_points);
  const std::optional<Csv> spectra = optional_csv(run, receiver, "spectra");
  if (spectra && !std::ranges::all_of(spectra->numbers("rotd50"), is_left_out)) {
    const std::optional<Csv> input = optional_csv(run, run.input, "spectra");
    plots += spectrum_html(run, *spectra, input);
    if (input && !times.empty()) plots += amplification_html(run, *spectra, *input, times.back() - times[0]);
  }
  if (const std::optional<Csv> stresses = optional_csv(run, receiver, "stresses")) {
    plots += loops_html(*stresses, max_points);
  }
  return fmt::format("<article><h3>{} <small>at {:.8g}, {:.8g}, {:.5g} m</small></h3>{}</article>\n",
                     escaped(receiver.text("name")), receiver.number("at.0"), receiver.number("at.1"),
                     receiver.number("at.2"), grid_html(plots));
}

}  // namespace kaname::report
