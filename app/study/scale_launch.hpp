#pragma once

#include <string>
#include <vector>

namespace kaname::study {

/// A line for the shell that starts this program with `arguments` on some ranks. `launcher` is shell text in
/// which {ranks} stands for their number; if it has none, -n and the number follow it.
std::string launch_line(std::string launcher, int ranks, const std::vector<std::string>& arguments);

/// As one word for the shell.
std::string shell_word(const std::string& text);

/// Runs a line with its output on standard error, letting Open MPI start more ranks than there are cores.
/// Gives its exit status.
int launch(const std::string& line);

}  // namespace kaname::study
