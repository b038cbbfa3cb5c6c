#include "app/lists.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/error.hpp"

namespace kaname::app {

std::vector<std::string> split_words(const std::string& list, std::string_view separators) {
  std::vector<std::string> words;
  for (std::size_t first = 0, last = 0; last != std::string::npos; first = last + 1) {
    last = list.find_first_of(separators, first);
    std::string& word = words.emplace_back(list.substr(first, last - first));
    word.erase(word.find_last_not_of(' ') + 1).erase(0, word.find_first_not_of(' '));
  }
  return words;
}

std::vector<int> pick(std::string_view option, const std::string& list,
                      std::span<const std::string_view> names) {
  std::vector<int> places;
  for (const std::string& word : split_words(list, ",")) {
    const auto found = std::ranges::find(names, word);
    if (found == names.end()) {
      throw InputError("{} names \"{}\", but takes some of {}.", option, word, fmt::join(names, ","));
    }
    places.push_back(static_cast<int>(found - names.begin()));
  }
  return places;
}

}  // namespace kaname::app
