#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "io/results/folder.hpp"
#include "parallel/store/growing_texts.hpp"

namespace kaname::results {

/// Numbers by file, and then by column.
using Rows = std::vector<std::vector<double>>;

/// CSV files of one kind that gain a row at a time. Only the root's names and rows count. Collective; throws
/// OutputError on all ranks. No file is touched before `begin` or `serialize`.
class Histories {
 public:
  /// A file for each stem in the kind's folder.
  Histories(const parallel::Communicator& comm, const std::filesystem::path& folder, const OutputKind& kind,
            std::span<const std::string> stems);
  /// The kind's one file.
  Histories(const parallel::Communicator& comm, const std::filesystem::path& folder, const OutputKind& kind);

  /// `header_end` follows the kind's beginning.
  void begin(std::string_view header_end = "");
  /// Each row follows `first`, which is mostly the time.
  void add(double first, const Rows& rows);
  void serialize(store::Archive& archive) { texts_.serialize(archive, std::string(kind_.name)); }
  /// Gives the files their final names.
  void commit() { texts_.commit(); }

 private:
  parallel::Communicator comm_;
  OutputKind kind_;
  std::vector<std::filesystem::path> paths_;
  store::GrowingTexts texts_;
  int pending_rows_ = 0;
};

/// A line of such a file.
std::string history_row(double first, std::span<const double> values);

/// The file stems of receivers, sections or rackings.
template <class Item>
std::vector<std::string> stems_of(const std::vector<Item>& items) {
  std::vector<std::string> stems;
  stems.reserve(items.size());
  for (const Item& item : items) stems.push_back(item.file_stem);
  return stems;
}

/// The files of such items in the folders of `kinds`, and the table of them all if there are any.
template <class Item>
std::vector<std::string> files_of(const std::vector<Item>& items, std::initializer_list<OutputKind> kinds,
                                  const OutputKind& table) {
  std::vector<std::string> names;
  for (const Item& item : items) {
    for (const OutputKind& kind : kinds) names.push_back(kind.file(item.file_stem));
  }
  if (!items.empty()) names.emplace_back(table.name);
  return names;
}

}  // namespace kaname::results
