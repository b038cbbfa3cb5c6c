
#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "app/checker/report.hpp"
#include "core/error.hpp"
#include "io/text/number.hpp"
#include "parallel/environment.hpp"

namespace {

constexpr const char* usage = R"(Checks this build's kernels against FP64 references, and times them.
Usage: kaname-kernels [UNKNOWNS]
  UNKNOWNS  The size of the mesh for timing, up to 1e8; 0 only checks. Default: 1e6, or 1e7 on a GPU.
)";

}  // namespace

int main(int argc, char** argv) {
  using namespace kaname;
  if (argc > 1 && (std::string_view(argv[1]) == "--help" || std::string_view(argv[1]) == "-h"))
    return std::fputs(usage, stdout) < 0 ? 1 : 0;
  // Open MPI would start a daemon, which needs its launcher.
  setenv("OMPI_MCA_ess_singleton_isolated", "1", 0);
  bool passed = true;
  const int status = parallel::Environment::run([&](const parallel::Environment& /*environment*/) {
    if (argc > 2) throw InputError("one argument at most is expected. See kaname-kernels --help.");
    const double unknowns = argc > 1 ? text::parse<double>(argv[1]).value_or(-1) : checker::default_unknowns;
    if (!(unknowns >= 0 && unknowns <= 1e8))
      throw InputError("'{}' is not a number of unknowns from 0 to 1e8. See kaname-kernels --help.", argv[1]);
    passed = checker::report_errors();
    if (unknowns > 0) checker::report_times(unknowns);
  });
  return passed ? status : static_cast<int>(ExitStatus::other);
}
