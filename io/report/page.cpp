#include "io/report/page.hpp"

#include <algorithm>
#include <type_traits>

#include "core/error.hpp"
#include "core/file.hpp"
#include "io/report/chapters.hpp"
#include "io/report/markup.hpp"
#include "io/report/paths.hpp"
#include "io/results/folder.hpp"
#include "io/results/progress.hpp"

namespace kaname::report {
namespace {

constexpr std::size_t max_plotted_receivers = 150;
/// Shared by the lines of all receivers, so that the page stays small.
constexpr int receiver_points = 30'000;

class Page {
 public:
  Page(const std::filesystem::path& folder, std::int64_t max_elements) : run_(read_run(folder)) {
    const std::string profiles = attempt([&] { return profiles_html(run_); });
    const bool is_column = !run_.has(results::buildings_table.name) && run_.racking.empty() &&
                           !run_.has(results::piles_table.name) && !run_.has(results::linings_table.name);
    if (is_column) shell_.add("Profiles", profiles);
    shell_.add("Case", case_html(run_));
    const bool has_pictures = attempt([&] {
      if (run_.summary.number("elements") > max_elements) {
        throw InputError(
            "the pictures of so large a model would keep the job waiting. kaname report draws them.");
      }
      draw_model();
      return true;
    });
    if (!has_pictures) shell_.add("Soils", soils_html(run_, {}));
    if (!is_column) shell_.add("Profiles", profiles);
    shell_.add("Liquefaction",
               attempt([&] { return liquefaction_html(run_, pore_pressure_, shell_.headlines); }));
    shell_.add("Damage", attempt([&] { return damage_html(run_, shell_.headlines); }));
    shell_.add("Buildings", attempt([&] { return buildings_html(run_, shell_.headlines); }));
    shell_.add("Structures", attempt([&] { return structures_html(run_, shell_.headlines); }));
    shell_.add("Receivers", receivers());
    shell_.add("Solver", attempt([&] { return solver_html(run_); }) + region_);
  }

  const std::vector<std::string>& gaps() const { return gaps_; }

  std::string html() const {
    return shell_.html(run_.summary.text("title"), outline(), verdict_html(run_, shown_gaps()),
                       run_.summary.text("version"));
  }

 private:
  /// A file that is missing or damaged costs only its own part of the page.
  template <class Part>
  std::invoke_result_t<Part> attempt(const Part& part) {
    try {
      return part();
    } catch (const Error& error) {
      if (std::ranges::count(gaps_, error.what()) == 0) gaps_.emplace_back(error.what());
      return std::invoke_result_t<Part>();
    }
  }

  /// With files by their names from the result folder.
  std::vector<std::string> shown_gaps() const {
    const std::string folder = (run_.folder / "").string();
    std::vector<std::string> shown(gaps_.size());
    std::ranges::transform(gaps_, shown.begin(), [&](const std::string& gap) {
      return without_folders(gap.substr(gap.starts_with(folder) ? folder.size() : 0));
    });
    return shown;
  }

  void draw_model() {
    const store::File fields =
        store::File::open(parallel::Communicator::self(), run_.folder / results::fields_file,
                          {results::fields_kind, results::fields_format_version});
    Scene scene = read_scene(fields);
    const std::vector<Stratum> column = corner_column(scene);
    merge_materials(scene, [&](const std::string& band) { return run_.whole_name(band); });
    Drifts drifts;
    attempt([&] { drifts = read_drifts(run_, scene); });
    shell_.add("Model", model_html(run_, scene, drifts));
    shell_.add("Soils", soils_html(run_, column));
    const std::vector<Marker> labels = attempt([&] { return read_building_labels(run_); });
    shell_.add("Shaking",
               attempt([&] { return maps_html(run_, fields, scene, drifts, labels, shell_.headlines); }));
    shell_.add("Strain", strain_html(run_, scene, shell_.headlines));
    if (run_.has_sand()) pore_pressure_ = pore_pressure_html(scene);
    region_ = region_html(scene);
  }

  std::string receivers() {
    std::string html = attempt([&] { return measures_html(run_, shell_.headlines); });
    html += attempt([&] { return input_html(run_); });
    const std::size_t count = std::min(run_.receivers.size(), max_plotted_receivers);
    for (std::size_t k = 0; k < count; ++k) {
      const int points = std::min(1600, receiver_points / static_cast<int>(count));
      html += attempt([&] { return receiver_html(run_, run_.receivers[k], points); });
    }
    if (count == run_.receivers.size()) return html;
    return html + note_html(fmt::format("Only the first {} of {} receivers are plotted.", count,
                                        run_.receivers.size()));
  }

  std::string outline() const {
    const Entry& summary = run_.summary;
    const double ranks = summary.number("ranks");
    return fmt::format("{} unknowns · {} steps · {} after {} on {} rank{} ({})",
                       count_text(summary.number("dofs")), count_text(summary.number("steps")),
                       summary.text("status"), results::duration_text(summary.number("seconds.total")),
                       count_text(ranks), ranks == 1 ? "" : "s", summary.text("backend"));
  }

  Run run_;
  Shell shell_;
  std::vector<std::string> gaps_;
  std::string pore_pressure_;
  std::string region_;
};

}  // namespace

std::vector<std::string> write_report(const std::filesystem::path& folder, std::int64_t max_elements) {
  const Page page(folder, max_elements);
  results::check_replaceable(folder / results::report_file, results::report_page, InputFiles());
  write_file(folder / results::report_file, page.html());
  std::vector<std::string> warnings = page.gaps();
  for (std::string& gap : warnings) gap.insert(0, "left out of the report: ");
  return warnings;
}

}  // namespace kaname::report
