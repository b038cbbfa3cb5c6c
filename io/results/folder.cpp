#include "io/results/folder.hpp"

#include <algorithm>
#include <cassert>
#include <optional>
#include <set>

#include "core/error.hpp"
#include "core/file.hpp"
#include "io/cases/case.hpp"
#include "io/results/json.hpp"

namespace kaname::results {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view xdmf_mark = R"(<Grid Name="model" GridType="Uniform">)";

constexpr std::array folder_kinds{receiver_motions,  receiver_spectra,   receiver_stresses, section_histories,
                                  racking_histories, foundation_motions, building_demands,  depth_profiles};
constexpr std::array file_kinds{OutputKind{summary_file, "{", R"("native_fp16")"},
                                report_page,
                                OutputKind{fields_file, hdf5_beginning, fields_kind},
                                OutputKind{fields_index_file, xdmf_beginning, xdmf_mark},
                                OutputKind{peaks_index_file, xdmf_beginning, xdmf_mark},
                                OutputKind{surface_index_file, xdmf_beginning, xdmf_mark},
                                OutputKind{profile_table_file, "phase,seconds_min,seconds_mean,seconds_max,"},
                                OutputKind{profile_file, "{\n  \"format_version\": ", R"("halo_bytes": {)"},
                                OutputKind{case_file, cases::as_run_heading},
                                input_motion,
                                input_spectra,
                                energy_history,
                                steps_history,
                                measures_table,
                                buildings_table,
                                buildings_map,
                                sections_table,
                                racking_table,
                                piles_table,
                                storeys_table,
                                linings_table};

/// Tells a run's own histories from the copies that a user keeps beside them. A run that was killed has no
/// summary, and its own are unfinished.
class ListedHistories {
 public:
  explicit ListedHistories(const fs::path& folder) {
    if (!is_of_kind(folder / summary_file, kind_of(summary_file))) return;
    const Json summary = read_summary(folder / summary_file);
    if (summary.empty()) return;
    names_.emplace();
    for (const Json& list : summary) {
      for (const Json& entry : list) {
        for (const Json& value : entry) {
          if (value.is_string()) names_->insert(value.get<std::string>());
        }
      }
    }
  }

  bool has_summary() const { return names_.has_value(); }
  bool holds(const std::string& name) const { return names_ && names_->contains(name); }

 private:
  std::optional<std::set<std::string>> names_;
};

}  // namespace

const OutputKind& kind_of(std::string_view name) {
  const std::size_t slash = name.find('/');
  const auto kinds = slash == std::string_view::npos ? std::span<const OutputKind>(file_kinds) : folder_kinds;
  const auto found = std::ranges::find(kinds, name.substr(0, slash), &OutputKind::name);
  assert(found != kinds.end());
  return *found;
}

std::vector<fs::path> earlier_results(const fs::path& folder, const InputFiles& inputs) {
  std::vector<fs::path> files;
  const auto add = [&](const fs::path& file, const OutputKind& kind) {
    if (is_of_kind(file, kind) && !inputs.find(file)) files.push_back(file);
  };
  for (const OutputKind& kind : file_kinds) {
    add(folder / kind.name, kind);
    add((folder / kind.name) += partial_suffix, kind);
  }
  const ListedHistories listed(folder);
  for (const OutputKind& kind : folder_kinds) {
    if (!fs::is_directory(folder / kind.name)) continue;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder / kind.name)) {
      const fs::path& file = entry.path();
      const bool is_unfinished = file.extension() == partial_suffix && file.stem().extension() == ".csv";
      if (is_unfinished || (file.extension() == ".csv" && listed.holds(kind.file(file.stem().string()))))
        add(file, kind);
    }
  }
  return files;
}

void check_results(const fs::path& folder, std::span<const std::string> names, const InputFiles& inputs,
                   bool may_replace) {
  const ListedHistories listed(folder);
  for (const std::string& name : names) {
    check_replaceable(folder / name, kind_of(name), inputs);
    if (name.find('/') == std::string::npos || listed.holds(name) || !fs::exists(folder / name)) continue;
    if (may_replace && !listed.has_summary()) continue;  // A run may be killed as it finishes its files.
    throw InputError(
        "{}: is no result of the run in that folder, and would be replaced. Move it away, or write to "
        "another place.",
        (folder / name).string());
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
