#include "app/command.hpp"

#include <cstdio>

#include "core/error.hpp"
#include "core/file.hpp"
#include "core/text.hpp"
#include "io/results/folder.hpp"

namespace kaname::app {

std::vector<Option> CaseArguments::options(std::vector<Option> others) {
  others.insert(
      others.begin(),
      {{.name = "CASE", .target = &path, .help = "The case file, or - for standard input", .required = true},
       {"--set", &overrides, "Overrides a key of the case; may be repeated", "section.key=value"}});
  return others;
}

cases::Case CaseArguments::read(const parallel::Communicator& comm) const {
  return cases::read_case(comm, path, overrides);
}

Option OutputFile::overwrite_option() {
  return {"--overwrite", &overwrite, "Replaces the file if it exists"};
}

void OutputFile::check(const InputFiles& inputs) const {
  if (!std::filesystem::path(path).has_filename() ||
      (std::filesystem::exists(path) && !std::filesystem::is_regular_file(path))) {
    throw InputError("'{}' is not a file that can be written. Give a file's name.", path);
  }
  const std::string temporary = path + std::string(partial_suffix);
  for (const std::string& name : {path, temporary}) results::check_not_input(name, inputs);
  if (results::is_foreign(temporary, {"", results::hdf5_beginning, "kaname-"})) {
    throw InputError("{}: was not written by kaname, and would be replaced as {} is written. Move it away.",
                     temporary, path);
  }
  if (std::filesystem::exists(path) && !overwrite) {
    throw InputError("{}: already exists. Choose another name, or replace it with --overwrite.", path);
  }
}

std::filesystem::path OutputFile::prepare(const InputFiles& inputs) const {
  check(inputs);
  results::make_folder(std::filesystem::absolute(path).parent_path());
  return path;
}

Option json_option(bool& json) {
  return {"--json", &json, "Prints JSON, and nothing else, on standard output"};
}

void say(const std::string& text) {
  if (parallel::Communicator::world().is_root()) say_alone(text);
}

void say_alone(const std::string& text) {
  std::fwrite(text.data(), 1, text.size(), stdout);
  std::fflush(stdout);
}

void warn(const std::vector<std::string>& warnings) {
  if (!parallel::Communicator::world().is_root()) return;
  for (const std::string& warning : warnings)
    std::fprintf(stderr, "kaname: warning: %s\n", printable(warning).c_str());
}

}  // namespace kaname::app
