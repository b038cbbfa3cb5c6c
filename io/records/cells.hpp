#pragma once

#include <string_view>
#include <vector>

#include "io/records/text.hpp"

namespace kaname::records {

using Cells = std::vector<std::string_view>;

/// All the pieces between separators that are not in quotes, trimmed and without their own quotes.
Cells split_at(std::string_view line, char separator);

/// Whether the line starts with `#`, `%`, `!`, `//` or a `;` that is not a separator.
bool is_comment(std::string_view line);
std::string_view without_comment_mark(std::string_view line);

/// The cells of a line, without quotes, a comment mark or empty cells at the end. They are parted by
/// semicolons, else tabs, else commas, else blanks; "Time (s)" is one cell even then.
Cells cells(const Text& text, std::size_t line);

/// Throws InputError unless the row has `width` cells.
void check_width(const Text& text, std::size_t line, const Cells& row, std::size_t width);

}  // namespace kaname::records
