#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "app/study/scale_quantities.hpp"
#include "app/study/table.hpp"

namespace kaname::study {
namespace {

std::string runs_text(const ScaleResults& results) {
  Table table{
      .title = study_title(results),
      .columns = {
          {.heading = "preset"}, {.heading = "ranks"}, {.heading = "tiles"}, {.heading = "unknowns"}}};
  for (const Shown& quantity : shown_quantities) table.columns.push_back({.heading = quantity.heading});
  table.columns.push_back({.heading = "peak MB"});
  table.columns.push_back({.heading = "Gflop/s", .decimals = 1});
  for (const ScaleRow& row : results.rows) {
    std::vector<Table::Cell> cells{row.run.preset, 1.0 * row.run.ranks,
                                   fmt::format("{}x{}", row.run.tiles[0], row.run.tiles[1]), row.record.dofs};
    for (const Shown& quantity : shown_quantities) {
      const double value = quantity.value(row);
      std::string text = std::isnan(value) ? "" : fmt::format("{:.{}f}", value, quantity.decimals);
      if (quantity.is_timing) text += row.record.oversubscribed() ? '*' : ' ';
      cells.emplace_back(fmt::format("{:>{}}", text, std::string_view(quantity.heading).size()));
    }
    cells.emplace_back(1e-6 * row.record.peak_bytes);
    cells.emplace_back(1e-9 * row.record.flop / row.record.seconds);
    table.rows.push_back(std::move(cells));
  }
  return table_text(table) +
         (any_oversubscribed(results)
              ? "* Oversubscribed: with more ranks than cores, timings are meaningless. The counts hold.\n\n"
              : "");
}

std::string projection_text(const ScaleResults& results) {
  Table table{.title = fmt::format(
                  "Projection, not a measurement: assuming {:g} microseconds a message and {:g} GB/s a rank",
                  1e6 * results.interconnect.latency, 1e-9 * results.interconnect.bandwidth),
              .columns = {{.heading = "preset"},
                          {.heading = "ranks"},
                          {.heading = "unknowns", .decimals = -1},
                          {.heading = "seconds a step", .decimals = 3},
                          {.heading = "efficiency, %", .decimals = 1}}};
  for (const Projected& row : results.projection)
    table.rows.push_back({row.preset, 1.0 * row.ranks, row.dofs, row.seconds, 100 * row.efficiency});
  return table_text(table) +
         "Published for the original MOTHRA code: 89.5 % weak efficiency on Piz Daint, and 14.7 % of peak on "
         "4,096 Summit nodes.\n\n";
}

std::string hops_text(const ScaleResults& results) {
  Table table{.title = "Mean hops on the torus",
              .columns = {{.heading = "rank map"},
                          {.heading = "before", .decimals = 2},
                          {.heading = "after", .decimals = 2}}};
  for (const Hops& hops : results.hops) table.rows.push_back({hops.traffic, hops.before, hops.after});
  return table_text(table);
}

}  // namespace

std::string scale_text(const ScaleResults& results) {
  return (results.rows.empty() ? "" : runs_text(results)) +
         (results.projection.empty() ? "" : projection_text(results)) +
         (results.hops.empty() ? "" : hops_text(results));
}

}  // namespace kaname::study
