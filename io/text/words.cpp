#include "io/text/words.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace kaname::text {
namespace {

/// Of the UTF-8 character with which `text` starts, or 0 if it starts with none (RFC 3629, section 4).
std::size_t character_length(std::string_view text) {
  const auto byte = [&](std::size_t i) { return i < text.size() ? static_cast<unsigned char>(text[i]) : 0; };
  const int lead = byte(0);
  if (lead < 0x80) return 1;
  const int low = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
  const int high = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
  if (lead < 0xC2 || lead > 0xF4 || byte(1) < low || byte(1) > high) return 0;
  const std::size_t length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
  for (std::size_t i = 2; i < length; ++i) {
    if ((byte(i) & 0xC0) != 0x80) return 0;
  }
  return length;
}

}  // namespace

std::string lower(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return result;
}

std::string upper(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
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

std::string narrowed(std::string_view text) {
  std::string result;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const auto low_bits = [&](std::size_t k) { return text[i + k] & 0x3F; };
    const bool candidate = text[i] == '\xEF' && character_length(text.substr(i)) == 3;
    const int code = candidate ? 0xF000 + (low_bits(1) << 6) + low_bits(2) : 0;
    const bool wide = code >= 0xFF01 && code <= 0xFF5E;  // In the order of '!' to '~'.
    result += wide ? static_cast<char>(code - 0xFF01 + '!') : text[i];
    if (wide) i += 2;
  }
  return replace_all(replace_all(result, "\u3000", " "), "\u00A0", " ");
}

std::string shortened(const std::vector<std::string>& items, std::size_t most, std::string_view separator) {
  if (items.size() <= most) return fmt::to_string(fmt::join(items, separator));
  return fmt::format("{}{}and {} more", fmt::join(items.begin(), items.begin() + most, separator), separator,
                     items.size() - most);
}

bool is_utf8(std::string_view text) {
  while (!text.empty()) {
    const std::size_t length = character_length(text);
    if (length == 0) return false;
    text.remove_prefix(length);
  }
  return true;
}

std::string excerpt(std::string_view text) {
  constexpr int longest = 60;
  text = trimmed(text);
  std::string result;
  for (int count = 0; count < longest && !text.empty(); ++count) {
    const std::string_view character = text.substr(0, character_length(text));
    const bool is_safe = character >= " " && (character < "\x7F" || character >= "\u00A0");
    result += is_safe ? character : character == "\t" ? " " : "?";
    text.remove_prefix(std::max<std::size_t>(1, character.size()));
  }
  return result;
}

}  // namespace kaname::text
