#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace kaname::text {

/// A CSV file of a result folder, as kaname writes it. Throws InputError for anything else.
class Csv {
 public:
  explicit Csv(const std::filesystem::path& path, std::uintmax_t max_bytes = 2'000'000'000);

  std::size_t rows() const { return (starts_.size() - 1) / columns_ - 1; }

  std::vector<std::string> columns() const;
  /// Whether its first cell is quoted, as every text is.
  bool has_texts(std::string_view column) const;

  /// An empty cell gives NaN.
  std::vector<double> numbers(std::string_view column, double factor = 1) const;
  /// Without their quotes, or the mark that keeps a spreadsheet from taking them for formulas.
  std::vector<std::string> texts(std::string_view column) const;

 private:
  std::string_view cell(std::size_t index) const;
  std::size_t find(std::string_view column) const;

  std::string name_;
  std::string text_;
  std::vector<std::size_t> starts_;  ///< Of every cell, the header's too, and then the text's end.
  std::size_t columns_ = 0;
};

}  // namespace kaname::text
