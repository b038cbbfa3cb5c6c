#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.hpp"
#include "core/text.hpp"

namespace kaname::records {

std::string lower(std::string_view text);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);
bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words);

/// What follows the first `key` (given in lower case) in `text`, in any letter case, trimmed.
std::optional<std::string_view> after(std::string_view text, std::string_view key);
inline bool mentions(std::string_view text, std::string_view key) { return after(text, key).has_value(); }

/// The non-empty pieces of `text` between any of the `separators`.
std::vector<std::string_view> words(std::string_view text, std::string_view separators = " \t");

/// The number that is the whole of `text`, NaN and infinity included. The decimal mark may be a comma.
std::optional<double> to_number(std::string_view text);

/// The number with which `text` starts, after any blanks, `=` or `:`, as in "= 100Hz".
std::optional<double> leading_number(std::string_view text);

/// The start of `text` in a form that is safe to print in a message.
std::string excerpt(std::string_view text);

/// The lines of a file, counted from 0, and the errors that name them. Refers to the caller's bytes.
class Text {
 public:
  Text(std::string file, std::string_view bytes);

  const std::string& file() const { return file_; }
  std::size_t size() const { return lines_.size(); }

  /// Throws InputError if the file ends before that line.
  std::string_view operator[](std::size_t line) const;

  /// The first line in [begin, end) that mentions `key`. `require` throws InputError if there is none.
  std::optional<std::size_t> find(std::string_view key, std::size_t begin, std::size_t end) const;
  std::size_t require(std::string_view key, std::size_t begin, std::size_t end) const;

  /// The finite number that `piece`, a part of `line`, is. Throws InputError.
  double number(std::size_t line, std::string_view piece) const;

  /// The finite number that follows `key` on `line`. Throws InputError.
  double number_after(std::size_t line, std::string_view key) const;

  /// The numbers of the lines [begin, end): parted by blanks or a minus sign, or in fields of `width`.
  std::vector<double> numbers(std::size_t begin, std::size_t end) const;
  std::vector<double> fields(std::size_t begin, std::size_t end, std::size_t width) const;

  template <class... Values>
  [[noreturn]] void fail(std::size_t line, fmt::format_string<Values...> text, Values&&... values) const {
    throw InputError("{}: line {}: {}", file_, line + 1, fmt::format(text, std::forward<Values>(values)...));
  }

 private:
  std::string file_;
  std::vector<std::string_view> lines_;
};

}  // namespace kaname::records
