#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

/// Options whose one value is a list, such as `--presets gamera,auto`.
namespace kaname::app {

/// The words between separators, without blanks around them.
std::vector<std::string> split_words(const std::string& list, std::string_view separators);

/// Where each of an option's comma-separated words stands in `names`. Throws InputError.
std::vector<int> pick(std::string_view option, const std::string& list,
                      std::span<const std::string_view> names);

}  // namespace kaname::app
