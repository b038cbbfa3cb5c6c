#include "io/run/run.hpp"
#include "python/native/ranks.hpp"
#include "python/native/values.hpp"

namespace kaname::native {
namespace {

/// Holds back what a callback or a signal raises, until all ranks can stop together.
class Interruption {
 public:
  void call(const py::function& callback, const py::object& argument) {
    try {
      callback(argument);
    } catch (py::error_already_set& error) {
      if (!error_) error_ = std::move(error);
    }
  }

  std::optional<std::string> reason(const parallel::Communicator& comm) {
    if (!error_ && PyErr_CheckSignals() != 0) error_.emplace();
    return comm.max(error_ ? 1 : 0) > 0 ? std::optional("on an interrupt") : std::nullopt;
  }

  void raise() const {
    if (error_) throw py::error_already_set(*error_);
  }

 private:
  std::optional<py::error_already_set> error_;
};

void run_here(const std::string& text, const std::string& file, const cases::Overrides& overrides,
              const std::string& request, std::optional<int> handle, const std::string& folder,
              const std::map<std::string, bool>& flags, const py::function& tell, const py::function& warn) {
  const Ranks ranks(handle, request);
  const parallel::Communicator comm = ranks.comm();
  Interruption interruption;
  run::Options options{folder, flags.at("resume"), flags.at("overwrite"), flags.at("profile")};
  options.stop = [&](double, double) { return interruption.reason(comm); };
  if (comm.is_root()) {
    options.tell = [&](const std::string& line) { interruption.call(tell, text_of(line)); };
    options.warn = [&](const std::vector<std::string>& all) { interruption.call(warn, texts_of(all)); };
  }
  const std::optional<results::Summary> summary =
      run::run(comm, file.empty() ? cases::CaseText{text} : cases::load_case(comm, file), overrides, options);
  interruption.raise();
  if (summary) run::check_finished(*summary, folder);
}

}  // namespace

void add_runs(py::module_& module) { module.def("run", run_here); }

}  // namespace kaname::native
