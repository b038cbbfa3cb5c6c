#include <fmt/core.h>

#include <algorithm>

#include "io/report/chapters.hpp"
#include "io/report/markup.hpp"
#include "io/report/plot.hpp"
#include "io/text/csv.hpp"

namespace kaname::report {

std::string profiles_html(const Run& run) {
  constexpr std::size_t most_shown = 8;
  if (run.profiles.empty()) return "";
  struct Peak {
    const char* key;
    const char* title;
    const char* unit;
    double factor;
  };
  std::string html;
  for (const auto& [key, title, unit, factor] :
       {Peak{"pga", "Peak acceleration", "m/s²", 1}, Peak{"pgv", "Peak velocity", "m/s", 1},
        Peak{"peak_strain", "Peak shear strain", "%", 100},
        Peak{"peak_stress", "Peak shear stress", "kPa", 1e-3}}) {
    Plot plot{title, {.label = unit, .min = 0}, {.label = "Metres from the surface", .max = 0}};
    for (std::size_t k = 0; k < std::min(run.profiles.size(), most_shown); ++k) {
      const text::Csv table(run.file(run.profiles[k], "file"));
      plot.lines.push_back({run.profiles.size() > 1 ? run.profiles[k].text("name") : "",
                            table.numbers(key, factor), table.numbers("depth", -1)});
    }
    html += figure_html(plot_svg(plot), "");
  }
  return grid_html(html, true) +
         note_html(fmt::format("The greatest values at any time. Motion is horizontal, in any direction.{}",
                               run.profiles.size() > most_shown
                                   ? fmt::format(" Only the first {} profiles are shown.", most_shown)
                                   : ""));
}

}  // namespace kaname::report
