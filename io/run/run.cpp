#include "io/run/run.hpp"

#include "core/error.hpp"
#include "core/file.hpp"
#include "io/report/page.hpp"
#include "io/results/folder.hpp"
#include "io/results/profile.hpp"
#include "io/run/job.hpp"

namespace kaname::run {
namespace {

/// Whatever goes wrong is only a warning.
void add_report(const parallel::Communicator& comm, const Options& options) {
  if (!options.has_report) return;
  std::vector<std::string> warnings;
  comm.on_root([&] {
    try {
      warnings = report::write_report(options.folder, report::most_drawn_elements);
    } catch (const std::exception& error) {
      warnings = {
          fmt::format("the results are whole, but have no report: {} Then run kaname report.", error.what())};
    }
  });
  comm.broadcast(warnings);
  options.warn(warnings);
}

}  // namespace

std::optional<results::Summary> run(const parallel::Communicator& comm, const cases::CaseText& written,
                                    const cases::Overrides& overrides, const Options& options) {
  if (options.profile) parallel::time_phases_exactly();
  const parallel::PhaseCosts before = parallel::phase_costs();
  InputFiles inputs;
  cases::Case input = cases::parse_case(comm, written, overrides);
  RunFolder folder(comm, options, !overrides.empty(), inputs);
  Job job(comm, options, folder, std::move(input),
          [&](cases::Defaults defaults) { return cases::parse_case(comm, written, overrides, defaults); });
  if (!job.set_up()) {
    // A kill may have come between the summary and the report.
    bool has_report = std::filesystem::exists(options.folder / results::report_file);
    comm.broadcast(has_report);
    if (!has_report) add_report(comm, options);
    return std::nullopt;
  }
  job.solve();
  const results::Profile profile = results::gather_profile(comm, results::costs_since(before));
  if (options.profile) {
    options.tell(results::profile_text(profile, comm.size()));
    comm.on_root([&] { results::write_profile(options.folder, profile, comm.size()); });
  }
  results::Summary summary = job.summary();
  summary.profile = profile;
  comm.on_root([&] {
    write_file(options.folder / results::summary_file, results::summary_json(job.input(), summary));
  });
  add_report(comm, options);
  return summary;
}

void check_finished(const results::Summary& summary, const std::filesystem::path& folder) {
  if (summary.failure)
    throw SolutionError("{} The results up to that step are in {}", *summary.failure, folder.string());
  if (summary.stop) {
    throw ErrorOf<ExitStatus::stopped>(
        "stopped {}, after step {} of {}. Go on with --resume. The results so far are in {}", *summary.stop,
        summary.steps, summary.planned_steps, folder.string());
  }
}

}  // namespace kaname::run
