#include "io/results/histories.hpp"

#include <fmt/format.h>

#include "io/results/csv.hpp"

namespace kaname::results {
namespace {

constexpr int rows_per_batch = 50;

std::vector<std::filesystem::path> history_paths(const std::filesystem::path& folder, const OutputKind& kind,
                                                 std::span<const std::string> stems) {
  std::vector<std::filesystem::path> paths;
  for (const std::string& stem : stems) paths.push_back(folder / kind.file(stem));
  return paths;
}

}  // namespace

Histories::Histories(const parallel::Communicator& comm, const std::filesystem::path& folder,
                     const OutputKind& kind, std::span<const std::string> stems)
    : comm_(comm), kind_(kind), paths_(history_paths(folder, kind, stems)), texts_(comm, paths_) {}

Histories::Histories(const parallel::Communicator& comm, const std::filesystem::path& folder,
                     const OutputKind& kind)
    : comm_(comm), kind_(kind), paths_{folder / kind.name}, texts_(comm, paths_) {}

void Histories::begin(std::string_view header_end) {
  comm_.on_root([&] {
    if (!paths_.empty()) make_folder(paths_.front().parent_path());
    for (std::size_t k = 0; k < paths_.size(); ++k)
      texts_.append(k, std::string(kind_.beginning).append(header_end));
  });
}

void Histories::add(double first, const Rows& rows) {
  for (std::size_t k = 0; k < rows.size(); ++k) texts_.append(k, history_row(first, rows[k]));
  if (++pending_rows_ % rows_per_batch == 0) texts_.flush();
}

std::string history_row(double first, std::span<const double> values) {
  return fmt::format("{:.12g}{}\n", first, csv_numbers(values));
}

}  // namespace kaname::results
