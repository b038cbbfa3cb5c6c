#pragma once

#include <algorithm>
#include <filesystem>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "core/input_files.hpp"
#include "io/cases/case.hpp"
#include "parallel/communicator.hpp"

namespace kaname::app {

/// The numbers that an option takes, ends included. By default, any count.
struct Range {
  double least = 1;
  double most = std::numeric_limits<int>::max();
};
using Words = std::span<const std::string_view>;

/// An argument of a command: positional unless its name starts with `--`, and a flag if its target is a bool.
struct Option {
  std::string name;
  std::variant<bool*, int*, double*, std::string*, std::vector<int>*, std::vector<std::string>*> target;
  std::string help;
  std::string placeholder;  ///< Stands for the value in the help. The items of a LIST are parted by commas.
  std::variant<std::monostate, Range, Words> allowed;
  bool required = false;
};

struct Usage {
  std::string name;
  std::string summary;
  std::string example;
  std::vector<Option> options;  ///< Their targets are members of the command.
};

/// To add a command, derive from this in a file of its own and list its maker in `commands.hpp`.
class Command {
 public:
  virtual ~Command() = default;
  virtual Usage usage() = 0;

  /// Called on every rank, with the options filled in. Fails by throwing.
  virtual void run(const parallel::Communicator& comm) const = 0;
};

/// `CASE` and its `--set`.
struct CaseArguments {
  std::string path;
  cases::Overrides overrides;

  /// These two options, and then `others`.
  std::vector<Option> options(std::vector<Option> others);
  /// Collective.
  cases::Case read(const parallel::Communicator& comm) const;
};

/// A file that a command writes, and its `--overwrite`.
struct OutputFile {
  std::string path;
  bool overwrite = false;

  Option overwrite_option();
  /// Throws InputError if writing would replace a file unasked, or one of the inputs at all.
  void check(const InputFiles& inputs) const;
  /// The path, once its folder exists. Checks again, as more inputs may have been read.
  std::filesystem::path prepare(const InputFiles& inputs) const;
};

Option json_option(bool& json);

/// The value of an enumeration that has this word among its `names`.
template <class Enum>
Enum named(std::string_view word, Words names) {
  return static_cast<Enum>(std::ranges::find(names, word) - names.begin());
}

/// On the root alone, prints text to standard output, or warnings to standard error.
void say(const std::string& text);
void warn(const std::vector<std::string>& warnings);

/// On whichever rank calls it.
void say_alone(const std::string& text);

}  // namespace kaname::app
