#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace kaname::meshes {

/// An input file of Abaqus, CalculiX or FrontISTR: keyword lines with parameters, each followed by lines of
/// comma-separated data. Skips comments and blank lines, and reads included files in their place.
/// A misfit throws InputError with the file and line.
class Deck {
 public:
  /// `marker` starts a keyword line: '*' or '!'.
  Deck(const std::filesystem::path& path, char marker);

  /// The keyword of a line, spelled out in upper case without blanks; empty if it is not a keyword line.
  static std::string keyword_of(std::string_view line, char marker);

  /// Moves to the next keyword, past any data. False at the end. Throws InputError if that data is elements,
  /// cut off by a mistyped keyword or comment.
  bool next_keyword();
  /// Moves to the next line that starts or lists elements, and opens no file for it. False if there is none.
  bool skip_to_elements();
  char marker() const { return marker_; }
  const std::string& keyword() const { return keyword_; }
  /// The value without quotes, empty if there is none. `name` is in upper case.
  std::optional<std::string> parameter(const std::string& name) const;
  std::string required_parameter(const std::string& name) const;

  /// Moves to this keyword's next line of data. False if there is no more.
  bool next_data();
  /// Of that line, trimmed and without quotes, less any empty ones at its end.
  const std::vector<std::string_view>& fields() const { return fields_; }
  std::int64_t integer(std::size_t field) const;
  /// Zero if the field is empty or absent.
  double real(std::size_t field) const;

  std::string place() const;
  [[noreturn]] void fail(std::string_view message) const;

 private:
  struct Source {
    std::size_t file = 0;  ///< Index into `file_names_`.
    std::string content;
    std::size_t position = 0;
    std::int64_t line = 0;

    void pass_line();
  };
  using Parameters = std::map<std::string, std::string>;

  void open(const std::filesystem::path& path);
  void include(const Parameters& parameters);
  std::string_view peek_in_source();
  /// The next line that counts; empty at the end.
  std::string_view peek();
  void take_line();
  Parameters take_parameters();
  void check_unread_data();

  char marker_;
  std::vector<Source> sources_;          ///< The main file, then those being included.
  std::vector<std::string> file_names_;  ///< Of all that were opened.
  std::size_t last_file_ = 0;            ///< With `last_line_`, the place of the line last taken.
  std::int64_t last_line_ = 0;
  std::uintmax_t bytes_read_ = 0;
  std::string keyword_;
  bool follows_elements_ = false;  ///< Whether no other data has come since the keyword ELEMENT.
  Parameters parameters_;
  std::vector<std::string_view> fields_;
};

}  // namespace kaname::meshes
