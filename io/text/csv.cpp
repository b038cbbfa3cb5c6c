#include "io/text/csv.hpp"

#include <cmath>

#include "core/error.hpp"
#include "core/file.hpp"
#include "io/text/cells.hpp"
#include "io/text/number.hpp"
#include "io/text/words.hpp"

namespace kaname::text {

Csv::Csv(const std::filesystem::path& path, std::uintmax_t max_bytes)
    : name_(path.string()), text_(read_file(path, max_bytes)) {
  if (!text_.ends_with('\n')) throw InputError("{}: is cut short.", name_);
  Cells row;
  std::size_t count = 0;
  for (std::string_view rest = text_; !rest.empty();) {
    take_row(rest, ',', row);
    if (++count == 1) columns_ = row.size();
    if (row.size() != columns_)
      throw InputError("{}: row {} does not have the header's {} cells.", name_, count, columns_);
    for (const std::string_view written : row) {
      if (written.starts_with('"') && unquoted(written) == written)
        throw InputError("{}: a quote in row {} is never closed.", name_, count);
      starts_.push_back(written.data() - text_.data());
    }
  }
  starts_.push_back(text_.size());
}

std::string_view Csv::cell(std::size_t index) const {
  std::string_view written =
      std::string_view(text_).substr(starts_[index], starts_[index + 1] - starts_[index] - 1);
  if (written.ends_with('\r')) written.remove_suffix(1);
  return written;
}

std::size_t Csv::find(std::string_view column) const {
  for (std::size_t k = 0; k < columns_; ++k) {
    if (unquoted(cell(k)) == column) return k;
  }
  throw InputError("{}: has no column '{}', so it is not as kaname wrote it.", name_, column);
}

std::vector<std::string> Csv::columns() const {
  std::vector<std::string> names(columns_);
  for (std::size_t k = 0; k < columns_; ++k) names[k] = unquoted(cell(k));
  return names;
}

bool Csv::has_texts(std::string_view column) const {
  return rows() > 0 && cell(columns_ + find(column)).starts_with('"');
}

std::vector<double> Csv::numbers(std::string_view column, double factor) const {
  const std::size_t first = columns_ + find(column);
  std::vector<double> values(rows());
  for (std::size_t row = 0; row < values.size(); ++row) {
    const std::string_view digits = unquoted(cell(first + row * columns_));
    const std::optional<double> value = digits.empty() ? NAN : parse<double>(digits);
    if (!value)
      throw InputError("{}: row {} has '{}' for {}, which is not a number.", name_, row + 2, excerpt(digits),
                       column);
    values[row] = factor * *value;
  }
  return values;
}

std::vector<std::string> Csv::texts(std::string_view column) const {
  const std::size_t first = columns_ + find(column);
  std::vector<std::string> values(rows());
  for (std::size_t row = 0; row < values.size(); ++row) {
    std::string& value = values[row] = cell_text(cell(first + row * columns_));
    const std::size_t sign = value.find_first_not_of(" \t\r\n", 1);
    if (value.starts_with('\'') && sign < value.size() && value.find_first_of("=+-@", sign) == sign)
      value.erase(0, 1);
  }
  return values;
}

}  // namespace kaname::text
