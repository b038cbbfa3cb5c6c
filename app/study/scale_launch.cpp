#include "app/study/scale_launch.hpp"

#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cerrno>
#include <cstring>
#include <filesystem>

#include "core/error.hpp"
#include "io/text/words.hpp"

namespace kaname::study {
namespace {

// Copied before main: MPI_Init adds variables that would make a launcher take itself for a part of this job.
const std::vector<std::string> environment_at_start = [] {
  std::vector<std::string> variables;
  for (char** variable = environ; *variable != nullptr; ++variable) variables.emplace_back(*variable);
  return variables;
}();

/// For Open MPI 4 and 5, unless the user has chosen.
constexpr std::string_view allow_oversubscription =
    "export OMPI_MCA_rmaps_base_oversubscribe=\"${OMPI_MCA_rmaps_base_oversubscribe-1}\" "
    "PRTE_MCA_rmaps_default_mapping_policy=\"${PRTE_MCA_rmaps_default_mapping_policy-:oversubscribe}\"";

}  // namespace

std::string shell_word(const std::string& text) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || std::strchr("_-./=,:+", c) != nullptr;
  };
  if (!text.empty() && std::ranges::all_of(text, is_plain)) return text;
  return "'" + text::replace_all(text, "'", "'\\''") + "'";
}

std::string launch_line(std::string launcher, int ranks, const std::vector<std::string>& arguments) {
  constexpr std::string_view mark = "{ranks}";
  if (launcher.find(mark) == std::string::npos)
    launcher += launcher.ends_with(" -n") || launcher.ends_with(" -np") ? " {ranks}" : " -n {ranks}";
  std::string line = text::replace_all(launcher, mark, std::to_string(ranks)) + ' ' +
                     shell_word(std::filesystem::read_symlink("/proc/self/exe"));
  for (const std::string& argument : arguments) line += ' ' + shell_word(argument);
  return line;
}

int launch(const std::string& line) {
  const std::string script = fmt::format("exec >&2 </dev/null\n{}\n{}", allow_oversubscription, line);
  const std::array<const char*, 4> arguments{"sh", "-c", script.c_str(), nullptr};
  std::vector<const char*> environment(environment_at_start.size() + 1);
  std::ranges::transform(environment_at_start, environment.begin(),
                         [](const std::string& v) { return v.c_str(); });
  pid_t child = 0;
  const int error = posix_spawn(&child, "/bin/sh", nullptr, nullptr, const_cast<char**>(arguments.data()),
                                const_cast<char**>(environment.data()));
  if (error != 0) throw OutputError("the shell cannot be started: {}. Use --scripts.", std::strerror(error));
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

}  // namespace kaname::study
