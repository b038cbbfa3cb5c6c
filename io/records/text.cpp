#include "io/records/text.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "io/records/limits.hpp"

namespace kaname::records {
namespace {

char lower_letter(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

}  // namespace

std::string lower(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = lower_letter(c);
  return result;
}

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  for (std::size_t place = text.find(from); place < text.size(); place = text.find(from)) {
    result.append(text.substr(0, place)).append(to);
    text.remove_prefix(place + from.size());
  }
  return result.append(text);
}

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

std::optional<std::string_view> after(std::string_view text, std::string_view key) {
  const std::size_t place = lower(text).find(key);
  if (place == std::string::npos) return {};
  return trimmed(text.substr(place + key.size()));
}

std::vector<std::string_view> words(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> result;
  for (std::size_t first = text.find_first_not_of(separators); first < text.size();) {
    const std::size_t end = text.find_first_of(separators, first);
    result.push_back(text.substr(first, end - first));
    first = text.find_first_not_of(separators, end);
  }
  return result;
}

std::optional<double> to_number(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  std::array<char, 64> digits{};
  if (text.size() > digits.size() || text.ends_with(',')) return {};
  const char* end = std::transform(text.begin(), text.end(), digits.data(), [](char c) {
    if (c == ',') return '.';
    return lower_letter(c) == 'd' ? 'e' : c;  // Fortran's double-precision exponent.
  });
  double value = 0;
  const auto [stop, error] = std::from_chars(digits.data(), end, value);
  if (error != std::errc() || stop != end) return {};
  return value;
}

std::optional<double> leading_number(std::string_view text) {
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(" \t=:")));
  double value = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), value).ec != std::errc()) return {};
  return value;
}

std::string excerpt(std::string_view text) {
  std::string result(trimmed(text).substr(0, 60));
  for (char& c : result) {
    if (c < ' ' || c > '~') c = '?';
  }
  return result;
}

Text::Text(std::string file, std::string_view bytes) : file_(std::move(file)) {
  bytes = without_byte_order_mark(bytes);
  bytes = bytes.substr(0, bytes.find_last_not_of("\x1A \t\r\n") + 1);  // DOS pads files with its end mark.
  while (!bytes.empty()) {
    const std::size_t length = std::min(bytes.find_first_of("\r\n"), bytes.size());
    if (size() == max_lines || length > max_line_bytes) {
      fail(size(), "a file may have at most {} lines of {} bytes each.", max_lines, max_line_bytes);
    }
    lines_.push_back(bytes.substr(0, length));
    bytes.remove_prefix(length);
    bytes.remove_prefix(bytes.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, bytes.size()));
  }
}

std::string_view Text::operator[](std::size_t line) const {
  if (line >= size()) fail(size(), "the file ends too early. Get a complete copy.");
  return lines_[line];
}

std::optional<std::size_t> Text::find(std::string_view key, std::size_t begin, std::size_t end) const {
  for (std::size_t line = begin; line < std::min(end, size()); ++line) {
    if (mentions(lines_[line], key)) return line;
  }
  return {};
}

std::size_t Text::require(std::string_view key, std::size_t begin, std::size_t end) const {
  if (const auto line = find(key, begin, end)) return *line;
  fail(begin, "the header that starts here lacks '{}'. Get a complete, unedited copy.", key);
}

double Text::number(std::size_t line, std::string_view piece) const {
  const auto value = to_number(trimmed(piece));
  if (value && std::isfinite(*value)) return *value;
  if (trimmed(piece).empty()) fail(line, "a value is missing. Fill it in.");
  fail(line, "'{}' is not a finite number. Put a plain number in its place.", excerpt(piece));
}

double Text::number_after(std::size_t line, std::string_view key) const {
  const auto value = leading_number(after((*this)[line], key).value_or(""));
  if (value && std::isfinite(*value)) return *value;
  fail(line, "'{}' has no number after '{}'. Get an unedited copy.", excerpt(lines_[line]), key);
}

std::vector<double> Text::numbers(std::size_t begin, std::size_t end) const {
  std::vector<double> values;
  for (std::size_t line = begin; line < end; ++line) {
    for (const std::string_view word : words((*this)[line])) {
      std::size_t first = 0;
      for (std::size_t i = 1; i < word.size(); ++i) {
        if (word[i] != '-' || word[i - 1] < '0' || word[i - 1] > '9') continue;
        values.push_back(number(line, word.substr(first, i - first)));
        first = i;
      }
      values.push_back(number(line, word.substr(first)));
    }
  }
  return values;
}

std::vector<double> Text::fields(std::size_t begin, std::size_t end, std::size_t width) const {
  std::vector<double> values;
  for (std::size_t line = begin; line < end; ++line) {
    const std::string_view row = (*this)[line];
    const std::size_t length = row.find_last_not_of(" \t") + 1;
    if (length % width != 0) {
      fail(line, "the values do not fill fields of {} characters. Get a complete, unedited copy.", width);
    }
    for (std::size_t i = 0; i < length; i += width) values.push_back(number(line, row.substr(i, width)));
  }
  return values;
}

}  // namespace kaname::records
