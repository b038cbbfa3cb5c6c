#pragma once

#include <algorithm>
#include <string>
#include <string_view>

namespace kaname {

/// Without blanks and line ends at either end.
inline std::string_view trimmed(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(blanks)));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

inline std::string_view without_byte_order_mark(std::string_view text) {
  return text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
}

/// With `?` for each control character but those to `keep`, so that a file's text cannot steer the terminal.
inline std::string printable(std::string text, std::string_view keep = "") {
  for (char& c : text) {
    const bool is_control = static_cast<unsigned char>(c) < ' ' || c == 127;
    if (is_control && keep.find(c) == std::string_view::npos) c = '?';
  }
  return text;
}

}  // namespace kaname
