#include "io/report/csv.hpp"

#include <charconv>
#include <cmath>

#include "core/error.hpp"
#include "core/file.hpp"

namespace kaname::report {

Csv::Csv(const std::filesystem::path& path) : name_(path.string()), text_(read_file(path, 2'000'000'000)) {
  if (!text_.ends_with('\n')) throw InputError("{}: is cut short.", name_);
  bool quoted = false;
  std::size_t lines = 0;
  for (std::size_t at = 0; at < text_.size(); ++at) {
    const char c = text_[at];
    if (c == '"') quoted = !quoted;
    if (quoted || (c != ',' && c != '\n')) continue;
    starts_.push_back(at + 1);
    if (c != '\n') continue;
    if (++lines == 1) columns_ = starts_.size() - 1;
    if (starts_.size() - 1 != lines * columns_) {
      throw InputError("{}: row {} does not have the header's {} cells.", name_, lines, columns_);
    }
  }
  if (quoted) throw InputError("{}: a quote in row {} is never closed.", name_, lines + 1);
}

std::string_view Csv::cell(std::size_t index) const {
  std::string_view text =
      std::string_view(text_).substr(starts_[index], starts_[index + 1] - starts_[index] - 1);
  if (text.ends_with('\r')) text.remove_suffix(1);
  return text.size() >= 2 && text.starts_with('"') ? text.substr(1, text.size() - 2) : text;
}

std::size_t Csv::find(std::string_view column) const {
  for (std::size_t k = 0; k < columns_; ++k) {
    if (cell(k) == column) return k;
  }
  throw InputError("{}: has no column '{}', so it is not as kaname wrote it.", name_, column);
}

std::vector<double> Csv::numbers(std::string_view column, double factor) const {
  const std::size_t first = columns_ + find(column);
  std::vector<double> values(rows(), NAN);
  for (std::size_t row = 0; row < values.size(); ++row) {
    const std::string_view text = cell(first + row * columns_);
    const char* end = text.data() + text.size();
    if (std::from_chars(text.data(), end, values[row]).ptr != end) {
      throw InputError("{}: row {} has '{:.40}' for {}, which is not a number.", name_, row + 2, text,
                       column);
    }
    values[row] *= factor;
  }
  return values;
}

std::vector<std::string> Csv::texts(std::string_view column) const {
  const std::size_t first = columns_ + find(column);
  std::vector<std::string> values(rows());
  for (std::size_t row = 0; row < values.size(); ++row) {
    const std::string_view text = cell(first + row * columns_);
    const bool marked = text.starts_with('\'') && text.find_first_of("=+-@\t\r") == 1;
    for (std::size_t at = marked ? 1 : 0; at < text.size(); at += text[at] == '"' ? 2 : 1)
      values[row] += text[at];
  }
  return values;
}

}  // namespace kaname::report
