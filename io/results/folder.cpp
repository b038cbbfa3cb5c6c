#include "io/results/folder.hpp"

#include <algorithm>
#include <fstream>
#include <vector>

#include "core/error.hpp"
#include "core/file.hpp"
#include "io/cases/case.hpp"

namespace kaname::results {
namespace {

namespace fs = std::filesystem;

constexpr std::array folder_kinds{receiver_motions, receiver_spectra, receiver_stresses, section_histories,
                                  racking_histories};
constexpr std::array file_kinds{OutputKind{case_file, cases::as_run_heading},
                                input_motion,
                                input_spectra,
                                energy_history,
                                steps_history,
                                measures_table,
                                buildings_table,
                                buildings_map,
                                sections_table,
                                racking_table,
                                piles_table};

bool begins_with(const fs::path& file, std::string_view text) {
  std::string beginning(text.size(), '\0');
  return fs::is_regular_file(file) && std::ifstream(file).read(beginning.data(), std::ssize(beginning)) &&
         beginning == text;
}

/// The summary is first, so that a clearing cut short leaves nothing that claims to be a whole result.
std::vector<fs::path> earlier_results(const fs::path& folder) {
  std::vector<fs::path> files;
  const auto add = [&](std::string_view name) {
    for (const fs::path& file : {folder / name, (folder / name) += partial_suffix}) {
      if (fs::is_regular_file(file)) files.push_back(file);
    }
  };
  for (const std::string_view name : {summary_file, report_file, fields_file, fields_index_file,
                                      surface_index_file, profile_table_file, profile_file}) {
    add(name);
  }
  for (const OutputKind& kind : file_kinds) add(kind.name);
  for (const OutputKind& kind : folder_kinds) {
    if (!fs::is_directory(folder / kind.name)) continue;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder / kind.name)) {
      const fs::path& file = entry.path();
      const bool named_so = file.extension() == ".csv" || file.extension() == partial_suffix;
      if (named_so && begins_with(file, kind.beginning)) files.push_back(file);
    }
  }
  return files;
}

}  // namespace

void check_folder(const fs::path& folder, bool overwrite) {
  if (fs::exists(folder) && !fs::is_directory(folder)) {
    throw InputError("{}: is a file, but results need a folder. Choose another --out.", folder.string());
  }
  for (const OutputKind& kind : file_kinds) {
    if (!fs::exists(folder / kind.name) || begins_with(folder / kind.name, kind.beginning)) continue;
    throw InputError("{}: was not written by kaname, and the results would replace it. Choose another --out.",
                     (folder / kind.name).string());
  }
  const bool has_histories = std::ranges::any_of(folder_kinds, [&](const OutputKind& kind) {
    return fs::is_directory(folder / kind.name) && !fs::is_empty(folder / kind.name);
  });
  if (!overwrite && (has_histories || !earlier_results(folder).empty())) {
    throw InputError("{}: holds earlier results. Choose another --out, or replace them with --overwrite.",
                     folder.string());
  }
}

void clear_folder(const fs::path& folder) {
  make_folder(folder / receiver_motions.name);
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
