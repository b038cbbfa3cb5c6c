#include "io/cases/side_files.hpp"

#include <algorithm>
#include <array>
#include <span>

#include "core/input_files.hpp"
#include "io/text/words.hpp"

namespace kaname::cases {
namespace {

using Paths = std::vector<std::filesystem::path>;

constexpr auto content_endings =
    std::to_array<std::string_view>({".shp", ".shx", ".dbf", ".prj", ".cpg", ".tfw", ".tifw", ".wld"});
constexpr auto index_endings = std::to_array<std::string_view>({".qix", ".sbn", ".sbx", ".tab", ".aux"});
constexpr auto added_endings = std::to_array<std::string_view>({".aux.xml", ".ovr", ".msk", "-wal", "-shm"});

/// Those that exist of `start` and an ending, in small letters or in capitals.
Paths with_endings(const std::filesystem::path& start, std::span<const std::string_view> endings) {
  Paths found;
  for (const std::string_view ending : endings) {
    for (const std::string& name : {start.string().append(ending), start.string() + text::upper(ending)}) {
      std::error_code ignored;
      if (!std::filesystem::is_regular_file(name, ignored)) continue;
      found.emplace_back(name);
      break;
    }
  }
  return found;
}

void note_files_beside(const std::filesystem::path& file) {
  if (file.empty()) return;
  for (const Paths& some : {side_files(file), with_endings(file.parent_path() / file.stem(), index_endings),
                            with_endings(file, added_endings)}) {
    std::ranges::for_each(some, InputFiles::note);
  }
}

}  // namespace

Paths side_files(const std::filesystem::path& file) {
  // The first three endings are a Shapefile's own; one of the same name may lie beside another kind of file.
  const std::span<const std::string_view> all = content_endings;
  const std::filesystem::path stem = file.parent_path() / file.stem();
  const bool is_shapefile = std::ranges::count(with_endings(stem, all.first(3)), file) > 0;
  Paths found = with_endings(stem, is_shapefile ? all : all.subspan(3));
  std::erase(found, file);
  return found;
}

void note_side_files(const city::Plan& plan) {
  note_files_beside(plan.terrain);
  for (const city::Layer& layer : plan.layers) note_files_beside(layer.bottom_grid);
  if (plan.buildings) std::ranges::for_each(plan.buildings->files, note_files_beside);
}

}  // namespace kaname::cases
