#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "io/report/chapters.hpp"
#include "io/report/markup.hpp"
#include "io/report/plot.hpp"
#include "io/results/folder.hpp"
#include "io/text/csv.hpp"

namespace kaname::report {
namespace {

using text::Csv;

constexpr std::string_view piles_file = results::piles_table.name;
constexpr std::size_t max_structure_plots = 6;

struct Column {
  std::string key;
  const char* heading;
  double factor = 1;
};

std::string entries_html(const std::vector<Entry>& entries, const std::vector<Column>& columns) {
  Table table{{"Name"}};
  for (const Column& column : columns) table.headings.emplace_back(column.heading);
  for (std::size_t k = 0; k < std::min(entries.size(), max_table_rows); ++k) {
    auto& row = table.rows.emplace_back(1, entries[k].text("name"));
    for (const Column& column : columns)
      row.push_back(number_text(column.factor * entries[k].number(column.key)));
  }
  return table_html(table);
}

/// The columns over time, for the first few entries.
std::string entry_plots_html(const Run& run, const std::vector<Entry>& entries, const std::string& label,
                             const std::vector<Column>& columns) {
  std::string html;
  for (std::size_t k = 0; k < std::min(entries.size(), max_structure_plots); ++k) {
    const Csv history(run.file(entries[k], "file"));
    Plot plot{entries[k].text("name"), {"Time (s)"}, {label}};
    for (const Column& column : columns) {
      plot.lines.push_back(
          {column.heading, history.numbers("time"), history.numbers(column.key, column.factor)});
    }
    html += figure_html(plot_svg(plot), "");
  }
  return grid_html(html);
}

std::string racking_html(const Run& run, Headlines& headlines) {
  if (run.racking.empty()) return "";
  const Entry& worst =
      *std::ranges::max_element(run.racking, {}, [](const Entry& e) { return e.number("ratio"); });
  headlines.push_back(
      {"Greatest racking", number_text(100 * worst.number("ratio")), "%", worst.text("name")});
  return heading_html("Racking") + note_html("How far the roof moves from the base slab.") +
         entries_html(run.racking, {{"height", "Height\nm"},
                                    {"across", "Across\nmm", 1000},
                                    {"along", "Along\nmm", 1000},
                                    {"ratio", "Across / height\n%", 100}}) +
         entry_plots_html(run, run.racking, "Racking (mm)",
                          {{"across", "across", 1000}, {"along", "along", 1000}});
}

/// That of the columns which are plotted, and of their titles.
std::string total_prefix(const Run& run, char space) {
  return run.has_gravity() ? std::string("total") + space : "";
}

std::string forces_html(const Run& run) {
  if (run.sections.empty()) return "";
  const auto table = [&](const std::string& prefix, std::string_view note) {
    return note_html(note) + entries_html(run.sections, {{prefix + "axial", "Axial\nkN", 1e-3},
                                                         {prefix + "shear_1", "Shear 1\nkN", 1e-3},
                                                         {prefix + "shear_2", "Shear 2\nkN", 1e-3},
                                                         {prefix + "torsion", "Torsion\nkN m", 1e-3},
                                                         {prefix + "moment_1", "Moment 1\nkN m", 1e-3},
                                                         {prefix + "moment_2", "Moment 2\nkN m", 1e-3}});
  };
  std::string html = heading_html("Section forces");
  if (run.has_gravity()) {
    html += table("total_", "The greatest absolute values, from gravity and the shaking together.") +
            table("static_", "From gravity alone. Tension is positive.");
  }
  return html + table("", "The greatest absolute values, from the shaking alone.") +
         entry_plots_html(run, run.sections, "Bending moment (kN m)",
                          {{"moment_1", "moment 1", 1e-3}, {"moment_2", "moment 2", 1e-3}});
}

std::string piles_html(const Run& run) {
  if (!run.has(piles_file)) return "";
  const Csv piles(run.folder / piles_file);
  const std::vector<std::string> names = piles.texts("pile");
  const std::vector<double> z = piles.numbers("z");
  std::vector<std::string> worst;
  for (const std::size_t row : ranking(piles.numbers(total_prefix(run, '_') + "moment"))) {
    if (worst.size() < max_structure_plots && std::ranges::count(worst, names[row]) == 0)
      worst.push_back(names[row]);
  }
  std::string html;
  for (const Column& column : {Column{"moment", "Bending moment (kN m)"}, Column{"shear", "Shear force (kN)"},
                               Column{"axial", "Axial force (kN)"}}) {
    const std::vector<double> values = piles.numbers(total_prefix(run, '_') + column.key, 1e-3);
    Plot plot{fmt::format("Peak {}{}", total_prefix(run, ' '), column.key),
              {.label = column.heading, .min = 0},
              {"z (m)"}};
    for (const std::string& name : worst) {
      Line& line = plot.lines.emplace_back(Line{name});
      for (std::size_t row = 0; row < names.size(); ++row) {
        if (names[row] != name) continue;
        line.x.push_back(values[row]);
        line.y.push_back(z[row]);
      }
    }
    html += figure_html(plot_svg(plot), "");
  }
  return heading_html("Piles") + note_html("Those with the greatest bending moments. All are in piles.csv.") +
         grid_html(html);
}

std::string linings_html(const Run& run) {
  if (!run.files || !run.has(results::linings_table.name)) return "";
  const Csv linings(run.folder / results::linings_table.name);
  const std::vector<std::string> names = linings.texts("tunnel");
  const std::vector<double> chainages = linings.numbers("chainage"), angles = linings.numbers("angle");
  std::map<std::string, double> name_to_worst_ring;
  for (const std::size_t row : ranking(linings.numbers(total_prefix(run, '_') + "moment"))) {
    if (name_to_worst_ring.size() < max_structure_plots)
      name_to_worst_ring.emplace(names[row], chainages[row]);
  }
  std::string html;
  for (const Column& column : {Column{"moment", "Bending moment (kN m/m)"}, Column{"thrust", "Thrust (kN/m)"},
                               Column{"shear", "Shear force (kN/m)"}}) {
    const std::vector<double> values = linings.numbers(total_prefix(run, '_') + column.key, 1e-3);
    Plot plot{fmt::format("Peak {}{}", total_prefix(run, ' '), column.key),
              {.label = "Degrees from the crown", .ticks = {0, 90, 180, 270, 360}, .min = 0, .max = 360},
              {.label = column.heading, .min = 0}};
    for (const auto& [name, chainage] : name_to_worst_ring) {
      Line& line = plot.lines.emplace_back(Line{fmt::format("{}, {:.0f} m", name, chainage)});
      for (std::size_t row = 0; row < names.size(); ++row) {
        if (names[row] != name || chainages[row] != chainage) continue;
        line.x.push_back(angles[row]);
        line.y.push_back(values[row]);
      }
      if (line.y.empty()) continue;
      line.x.push_back(360);
      line.y.push_back(line.y.front());
    }
    html += figure_html(plot_svg(plot), "");
  }
  return heading_html("Linings") +
         note_html(
             "Each tunnel's ring with the greatest moment, clockwise as seen along its axis. All are in "
             "linings.csv.") +
         grid_html(html);
}

}  // namespace

std::string structures_html(const Run& run, Headlines& headlines) {
  return racking_html(run, headlines) + forces_html(run) + linings_html(run) + piles_html(run);
}

}  // namespace kaname::report
