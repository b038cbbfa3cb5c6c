#include "io/results/folder.hpp"

#include <fstream>
#include <vector>

#include "core/error.hpp"
#include "io/results/receivers.hpp"

namespace kaname::results {
namespace {

namespace fs = std::filesystem;

bool begins_with(const fs::path& file, std::string_view text) {
  std::string beginning(text.size(), '\0');
  return fs::is_regular_file(file) && std::ifstream(file).read(beginning.data(), std::ssize(beginning)) &&
         beginning == text;
}

/// The summary is first, so that a clearing cut short leaves nothing that claims to be a whole result.
std::vector<fs::path> earlier_results(const fs::path& folder) {
  std::vector<fs::path> files;
  for (const std::string_view name : {summary_file, report_file, case_file, fields_file, fields_index_file,
                                      profile_table_file, profile_file}) {
    for (const fs::path& file : {folder / name, (folder / name) += partial_suffix}) {
      if (fs::is_regular_file(file)) files.push_back(file);
    }
  }
  if (!fs::is_directory(folder / receivers_folder)) return files;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder / receivers_folder)) {
    const fs::path& file = entry.path();
    const bool named_so = file.extension() == ".csv" || file.extension() == partial_suffix;
    if (named_so && begins_with(file, receiver_header)) files.push_back(file);
  }
  return files;
}

}  // namespace

void check_folder(const fs::path& folder, bool overwrite) {
  if (fs::exists(folder) && !fs::is_directory(folder)) {
    throw InputError("{}: is a file, but results need a folder. Choose another --out.", folder.string());
  }
  if (fs::exists(folder / case_file) && !begins_with(folder / case_file, cases::as_run_heading)) {
    throw InputError("{}: was not written by kaname, and the results would replace it. Choose another --out.",
                     (folder / case_file).string());
  }
  const fs::path receivers = folder / receivers_folder;
  const bool has_receivers = fs::is_directory(receivers) && !fs::is_empty(receivers);
  if (!overwrite && (has_receivers || !earlier_results(folder).empty())) {
    throw InputError("{}: holds earlier results. Choose another --out, or replace them with --overwrite.",
                     folder.string());
  }
}

void clear_folder(const fs::path& folder) {
  make_folder(folder / receivers_folder);
  for (const fs::path& file : earlier_results(folder)) {
    std::error_code error;
    fs::remove(file, error);
    if (error) {
      throw OutputError("{}: cannot be removed: {}. Choose another --out.", file.string(), error.message());
    }
  }
}

void make_folder(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) {
    throw OutputError("{}: cannot be made: {}. Choose another place.", folder.string(), error.message());
  }
}

}  // namespace kaname::results
