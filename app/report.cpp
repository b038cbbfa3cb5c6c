#include "app/commands.hpp"
#include "core/error.hpp"
#include "io/report/page.hpp"
#include "io/results/folder.hpp"

namespace kaname::app {
namespace {

class Report : public Command {
 public:
  Usage usage() override {
    return {"report",
            "Writes report.html afresh from a result folder",
            "kaname report results/half",
            {{.name = "DIR", .target = &folder_, .help = "The result folder of a run", .required = true}}};
  }

  void run(const parallel::Communicator& comm) const override {
    comm.on_root([&] { warn(report::write_report(folder_)); });
    say(fmt::format("Wrote {}\n", (std::filesystem::path(folder_) / results::report_file).string()));
  }

 private:
  std::string folder_;
};

}  // namespace

std::unique_ptr<Command> make_report() { return std::make_unique<Report>(); }

}  // namespace kaname::app
