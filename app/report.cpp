#include "app/report.hpp"

#include <exception>

#include "app/commands.hpp"
#include "core/error.hpp"
#include "io/report/page.hpp"
#include "io/results/folder.hpp"

namespace kaname::app {
namespace {

/// One rank draws the pictures while all others wait.
constexpr std::int64_t max_elements_after_run = 20'000'000;

void warn_of_gaps(const std::vector<std::string>& gaps) {
  for (const std::string& gap : gaps) warn({"left out of the report: " + gap});
}

class Report : public Command {
 public:
  Usage usage() override {
    return {"report",
            "Writes report.html afresh from a result folder",
            "kaname report results/half",
            {{.name = "DIR", .target = &folder_, .help = "The result folder of a run", .required = true}}};
  }

  void run(const parallel::Communicator& comm) const override {
    comm.on_root([&] { warn_of_gaps(report::write_report(folder_)); });
    say(fmt::format("Wrote {}\n", (std::filesystem::path(folder_) / results::report_file).string()));
  }

 private:
  std::string folder_;
};

}  // namespace

void write_report_after_run(const parallel::Communicator& comm, const std::filesystem::path& folder) {
  comm.on_root([&] {
    try {
      warn_of_gaps(report::write_report(folder, max_elements_after_run));
    } catch (const std::exception& error) {
      warn({fmt::format("the results are whole, but have no report: {} Then run kaname report.",
                        error.what())});
    }
  });
}

std::unique_ptr<Command> make_report() { return std::make_unique<Report>(); }

}  // namespace kaname::app
