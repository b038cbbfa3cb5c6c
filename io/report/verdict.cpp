#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "io/report/chapters.hpp"
#include "io/report/markup.hpp"

namespace kaname::report {
namespace {

constexpr std::size_t open_warnings = 6;
constexpr std::size_t max_warnings = 500;

std::string alert_html(std::string_view kind, std::string_view label, std::string_view text) {
  return fmt::format("<p class=\"alert {}\"><b>{}</b> {}</p>\n", kind, label, escaped(text));
}

std::string ending_html(const Entry& summary) {
  const std::string status = summary.text("status");
  if (status == "finished") return "";
  const std::string extent =
      fmt::format("Everything below covers only the first {} of {} steps.",
                  count_text(summary.number("steps")), count_text(summary.number("planned_steps")));
  if (status == "stopped") {
    return alert_html("warning", "The run was stopped.", extent + " Run it with --resume to go on.");
  }
  return alert_html("failure", "The solution failed.", summary.text("error") + " " + extent);
}

std::string checks_html(const Entry& summary) {
  if (std::isnan(summary.number("checks.energy.passed"))) {
    return note_html(
        "This run recorded no checks of its resolved frequencies, its strains or its energy balance.");
  }
  const auto value = [&](const std::string& key, double factor = 1) {
    return number_text(factor * summary.number("checks." + key));
  };
  const auto check = [&](const std::string& key, std::string_view name, const std::string& text) {
    const bool passed = summary.number("checks." + key + ".passed") == 1;
    return fmt::format("<li class=\"{}\"><b>{}: {}</b>{}", passed ? "passed" : "doubtful", name,
                       passed ? "passed" : "not passed", text);
  };
  std::string frequency =
      fmt::format("The mesh resolves {} Hz, or {} Hz at the peak strains, and the time step {} Hz.",
                  value("frequency.mesh"), value("frequency.softened"), value("frequency.step"));
  if (const double share = summary.number("checks.frequency.acceleration_above"); share >= 0) {
    frequency += fmt::format(" Of the input's squared acceleration, {:.1f} % is unresolved.", 100 * share);
  }
  std::string html = check("frequency", "Frequencies", frequency);
  if (!std::isnan(summary.number("checks.buildings.passed"))) {
    html += check(
        "buildings", "Buildings",
        fmt::format("They sway at {} to {} Hz, and the mesh, the step and the filters keep {} to {} Hz.",
                    value("buildings.lowest"), value("buildings.highest"), value("buildings.kept_from"),
                    value("buildings.kept_to")));
  }
  if (!std::isnan(summary.number("checks.sides.passed"))) {
    html +=
        check("sides", "Sides",
              fmt::format("They are {} across x and {} across y, and must not hold the motion back.",
                          escaped(summary.text("checks.sides.x")), escaped(summary.text("checks.sides.y"))));
  }
  html += check(
      "strain", "Strains",
      fmt::format("The greatest shear strain is {} %. Each material is checked against its model's range.",
                  value("strain.peak", 100)));
  if (!std::isnan(summary.number("checks.gravity.passed"))) {
    html += check(
        "gravity", "Gravity",
        fmt::format("The base carries {} of {} MN. Before the shaking, the model settles by up to {} mm "
                    "and rises by up to {} mm, and soil is strained by up to {} %.",
                    value("gravity.base_reaction", 1e-6), value("gravity.weight", 1e-6),
                    value("gravity.settlement", 1e3), value("gravity.heave", 1e3),
                    value("gravity.peak_strain", 100)));
  }
  html += check("energy", "Energy",
                fmt::format("The greatest imbalance is {:.2g} of the model's energy.",
                            summary.number("checks.energy.relative_imbalance")));
  return "<ul class=\"checks\">" + html + "</ul>\n";
}

std::string scope_html(const Run& run) {
  return fmt::format(
      "<p class=\"scope\"><b>Scope.</b> The analysis is in {}small strain, with bonded interfaces{} {} "
      "Motions are "
      "total, not relative to the base.</p>\n",
      run.has_sand() ? "" : "total stress and ",
      run.has_sand() ? ". Sand is undrained, and cannot flow: see Liquefaction." : " and no liquefaction.",
      run.has_gravity()
          ? "Structures are in place before they carry any load, and displacements count from the "
            "end of gravity."
          : "Stresses exclude self-weight.");
}

}  // namespace

std::string warnings_html(const std::vector<std::string>& warnings, std::string_view label) {
  std::string open;
  std::string folded;
  for (std::size_t k = 0; k < std::min(warnings.size(), max_warnings); ++k) {
    (k < open_warnings ? open : folded) += alert_html("warning", label, warnings[k]);
  }
  if (folded.empty()) return open;
  return fmt::format("{}<details><summary>And {} more</summary>{}</details>\n", open,
                     warnings.size() - open_warnings, folded);
}

std::string verdict_html(const Run& run, const std::vector<std::string>& gaps) {
  return ending_html(run.summary) + warnings_html(run.warnings) +
         warnings_html(gaps, "Left out of this page:") + checks_html(run.summary) + scope_html(run);
}

}  // namespace kaname::report
