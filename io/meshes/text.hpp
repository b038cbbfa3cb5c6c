#pragma once

#include <charconv>
#include <optional>
#include <string>
#include <string_view>

#include "core/text.hpp"

namespace kaname::meshes {

/// Without one pair of double quotes around it.
std::string_view unquoted(std::string_view text);

/// Up to the first line feed or carriage return.
std::string_view first_line(std::string_view text);

/// Of the first line with its line end.
std::size_t line_length(std::string_view text);

std::string upper_case(std::string_view text);

/// The start of a piece of a file, in quotes and fit to print.
std::string quote(std::string_view text);

/// The number that is all of `text`, if it is one.
template <class T>
std::optional<T> parse(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  T value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

}  // namespace kaname::meshes
