#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/text.hpp"

namespace kaname::text {

/// Only ASCII letters change.
std::string lower(std::string_view text);
std::string upper(std::string_view text);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);
bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words);

/// What follows the first `key` (given in lower case) in `text`, in any letter case, trimmed.
std::optional<std::string_view> after(std::string_view text, std::string_view key);
inline bool mentions(std::string_view text, std::string_view key) { return after(text, key).has_value(); }

/// The non-empty pieces of `text` between any of the `separators`.
std::vector<std::string_view> words(std::string_view text, std::string_view separators = " \t");

/// With the full-width letters, digits, signs and blanks of East Asian keyboards as ASCII's.
std::string narrowed(std::string_view text);

/// The first `most` items with the separator between them, and then how many more there are.
std::string shortened(const std::vector<std::string>& items, std::size_t most, std::string_view separator);

bool is_utf8(std::string_view text);

/// The start of `text`, safe to print: with `?` for a control character, or a byte that is not UTF-8.
std::string excerpt(std::string_view text);

}  // namespace kaname::text
