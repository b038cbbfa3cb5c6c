#include "io/meshes/text.hpp"

#include <algorithm>

namespace kaname::meshes {

std::string_view unquoted(std::string_view text) {
  const bool quoted = text.starts_with('"') && text.find('"', 1) == text.size() - 1;
  return quoted ? text.substr(1, text.size() - 2) : text;
}

std::string_view first_line(std::string_view text) {
  return {text.begin(), std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; })};
}

std::size_t line_length(std::string_view text) {
  const std::size_t end = first_line(text).size();
  return std::min(text.size(), end + (text.substr(end).starts_with("\r\n") ? 2 : 1));
}

std::string upper_case(std::string_view text) {
  std::string upper(text);
  for (char& c : upper) {
    if (c >= 'a' && c <= 'z') c = static_cast<char>(c - 'a' + 'A');
  }
  return upper;
}

std::string quote(std::string_view text) {
  constexpr std::size_t longest = 60;
  std::string start(text.substr(0, longest));
  std::ranges::replace_if(
      start, [](char c) { return c < ' ' || c > '~'; }, '?');
  return '"' + start + (text.size() > longest ? "...\"" : "\"");
}

}  // namespace kaname::meshes
