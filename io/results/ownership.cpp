#include "io/results/ownership.hpp"

#include <fstream>

#include "core/error.hpp"
#include "core/file.hpp"

namespace kaname::results {
namespace {

namespace fs = std::filesystem;

/// Until its first flush, HDF5 leaves a hole for the root's header, and in parallel for the superblock too.
bool is_unflushed_hdf5(std::string_view bytes) {
  constexpr std::size_t superblock = 48, header = 128;
  return bytes.find_first_not_of('\0', bytes.starts_with(hdf5_beginning) ? superblock : 0) >=
         superblock + header;
}

}  // namespace

bool is_of_kind(const fs::path& file, const OutputKind& kind) {
  constexpr std::size_t reach_of_mark = 1 << 16;
  std::error_code ignored;
  if (!fs::is_regular_file(file, ignored) || !std::ifstream(file).is_open()) return false;
  const std::string bytes = read_start(file, kind.mark.empty() ? kind.beginning.size() : reach_of_mark);
  if (bytes.starts_with(kind.beginning) && bytes.find(kind.mark) != std::string::npos) return true;
  return file.extension() == partial_suffix &&
         (kind.beginning.starts_with(bytes) ||
          (kind.beginning == hdf5_beginning && is_unflushed_hdf5(bytes)));
}

bool is_foreign(const fs::path& file, const OutputKind& kind) {
  std::error_code ignored;
  if (!fs::exists(fs::symlink_status(file, ignored))) return false;
  const bool holds_nothing = fs::is_character_file(file, ignored) || fs::file_size(file, ignored) == 0;
  return !holds_nothing && !is_of_kind(file, kind);
}

void check_not_input(const fs::path& file, const InputFiles& inputs) {
  const std::optional<fs::path> input = inputs.find(file);
  if (!input) return;
  const bool is_alias = input->filename() != file.filename();
  throw InputError("{}: is an input of this command{}, and would be replaced. Write to another place.",
                   file.string(), is_alias ? ", as " + input->string() : "");
}

void check_replaceable(const fs::path& file, const OutputKind& kind, const InputFiles& inputs) {
  if (const fs::path folder = file.parent_path(); fs::exists(folder) && !fs::is_directory(folder)) {
    throw InputError("{}: is a file, but a folder is needed there. Move it away, or write to another place.",
                     folder.string());
  }
  for (const fs::path& name : {file, fs::path(file) += partial_suffix}) {
    check_not_input(name, inputs);
    if (!is_foreign(name, kind)) continue;
    throw InputError(
        "{}: was not written by kaname, or is damaged, and would be replaced. Move it away, or write to "
        "another place.",
        name.string());
  }
}

void remove_file(const fs::path& file) {
  std::error_code error;
  fs::remove(file, error);
  if (error)
    throw OutputError("{}: cannot be removed: {}. Choose another --out.", file.string(), error.message());
}

}  // namespace kaname::results
