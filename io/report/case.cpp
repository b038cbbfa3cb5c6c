#include <fmt/format.h>

#include <cmath>

#include "io/report/chapters.hpp"
#include "io/report/markup.hpp"

namespace kaname::report {
namespace {

/// The `case` of a summary, in words. What the case does not have gives an empty text.
class CaseWords {
 public:
  explicit CaseWords(const Run& run) : run_(run) {}

  std::string record() const {
    if (has("motion.synthetic.pga")) {
      return fmt::format("synthetic, seed {:.0f}: {:g} m/s² for {:g} s, from {:g} to {:g} Hz",
                         number("motion.synthetic.seed"), number("motion.synthetic.pga"),
                         number("motion.synthetic.duration"), number("motion.synthetic.band.0"),
                         number("motion.synthetic.band.1"));
    }
    return joined({text("motion.file"), named("x: {}", "motion.x"), named("y: {}", "motion.y"),
                   named("z: {}", "motion.z"), named("taken to be in {}", "motion.units")});
  }

  std::string kind() const {
    const std::string kind = run_.input ? run_.input->text("kind") : "";
    if (kind.empty()) return "";
    if (kind == "surface") return "surface motion, taken down to a compliant base";
    return joined(
        {kind + (kind == "within" ? " motion, on a rigid base" : " motion, through a compliant base"),
         valued("recorded {:g} m down", "motion.depth")});
  }

  std::string treatment() const {
    if (!has("motion.scale")) return "";
    const std::string filters = joined(
        {valued("high-pass at {:g} Hz", "motion.highpass"), valued("low-pass at {:g} Hz", "motion.lowpass")});
    return joined({valued("brought to a peak of {:g} m/s²", "motion.pga"),
                   valued("scale {:g}", "motion.scale"), valued("turned by {:g}°", "motion.azimuth"),
                   filters.empty() ? "no filter" : filters,
                   number("motion.baseline") == 1 ? "baseline corrected" : "no baseline correction"});
  }

  std::string sources() const {
    int count = 0;
    while (has(fmt::format("source.{}.at.0", count))) ++count;
    if (count == 0) return "";
    return fmt::format("{} at ({:g}, {:g}, {:g}) m, a Gaussian of σ = {:g} s about {:g} s",
                       count == 1 ? "one" : fmt::format("{}, the first", count), number("source.0.at.0"),
                       number("source.0.at.1"), number("source.0.at.2"), number("source.0.gaussian.sigma"),
                       number("source.0.gaussian.centre"));
  }

  std::string window() const {
    if (!has("time.step")) return "";
    const double start = number("time.start");
    const double length = run_.input ? run_.input->number("record_length") : NAN;
    return fmt::format("from {:g} to {:g} s{}", start,
                       start + run_.summary.number("steps") * number("time.step"),
                       std::isnan(length) ? "" : fmt::format(", of a motion of {:.4g} s", length));
  }

  std::string step() const {
    return joined({valued("{:g} s", "time.step"), valued("spectral radius {:g}", "time.spectral_radius")});
  }

  std::string cut_off() const {
    const double frequency = run_.summary.number("cutoff");
    return frequency > 0 ? fmt::format("cut off at {:.3g} Hz", frequency) : "";
  }

  std::string sides() const {
    const std::string x = run_.summary.text("checks.sides.x"), y = run_.summary.text("checks.sides.y");
    if (x.empty()) return text("boundary.sides");
    return x == y ? x : fmt::format("x: {}; y: {}", x, y);
  }

  std::string halfspace() const {
    const double vs = run_.summary.number("halfspace.vs");
    if (std::isnan(vs) || (run_.input && run_.input->text("kind") == "within")) return "";
    return fmt::format("{}, with Vs = {} m/s", run_.summary.text("halfspace.name"), number_text(vs));
  }

  std::string ground() const {
    return joined(
        {named("the log {}", "ground.profile"), named("the terrain {}", "ground.terrain"),
         valued("water table {:g} m down", "ground.water_table"),
         number("gravity.acceleration") > 0 ? valued("gravity of {:g} m/s²", "gravity.acceleration") : "",
         valued("the soils' Vs times {:g}", "ground.vs_factor")});
  }

  std::string buildings() const {
    std::vector<std::string> files{text("buildings.file")};
    for (int k = 0; k == 0 || !files.back().empty(); ++k)
      files.push_back(text(fmt::format("buildings.file.{}", k)));
    if (has_sticks(run_)) files.emplace_back("as yielding sticks");
    return joined(files);
  }

  std::string mesh() const {
    const bool is_tiled = number("mesh.tile.0") * number("mesh.tile.1") > 1;
    return joined(
        {text("mesh.file"), valued("elements of {:g} m", "mesh.size"),
         valued("sized for {:g} Hz", "mesh.max_frequency"),
         number("mesh.refine") > 0 ? valued("refine = {:g}", "mesh.refine") : "",
         valued("refined to {:g} Hz", "mesh.refine_to"),
         is_tiled ? fmt::format("{:g} × {:g} tiles", number("mesh.tile.0"), number("mesh.tile.1")) : ""});
  }

  std::string damping() const {
    if (!has("damping.band.0")) return "";
    return fmt::format("constant from {:g} to {:g} Hz at small strain", number("damping.band.0"),
                       number("damping.band.1"));
  }

 private:
  double number(const std::string& key) const { return run_.summary.number("case." + key); }
  std::string text(const std::string& key) const { return run_.summary.text("case." + key); }
  bool has(const std::string& key) const { return !std::isnan(number(key)); }

  std::string valued(fmt::format_string<double> form, const std::string& key) const {
    return has(key) ? fmt::format(form, number(key)) : "";
  }
  std::string named(fmt::format_string<std::string> form, const std::string& key) const {
    return text(key).empty() ? "" : fmt::format(form, text(key));
  }
  static std::string joined(std::vector<std::string> parts) {
    std::erase(parts, "");
    return fmt::format("{}", fmt::join(parts, "; "));
  }

  const Run& run_;
};

}  // namespace

std::string case_html(const Run& run) {
  const CaseWords words(run);
  const std::vector<std::array<std::string, 2>> facts{{"Record", words.record()},
                                                      {"Applied as", words.kind()},
                                                      {"Treatment", words.treatment()},
                                                      {"Sources", words.sources()},
                                                      {"Window", words.window()},
                                                      {"Time step", words.step()},
                                                      {"Sides", words.sides()},
                                                      {"Half-space", words.halfspace()},
                                                      {"Ground", words.ground()},
                                                      {"Buildings", words.buildings()},
                                                      {"Mesh", words.mesh()},
                                                      {"Damping", words.damping()},
                                                      {"Accelerations", words.cut_off()}};
  std::string html;
  for (const auto& [label, text] : facts) {
    if (!text.empty()) html += fmt::format("<div><dt>{}<dd>{}</div>\n", label, escaped(text));
  }
  return html.empty() ? html : "<dl>" + html + "</dl>\n";
}

}  // namespace kaname::report
