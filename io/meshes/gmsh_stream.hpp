#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace kaname::meshes {

/// The values of a Gmsh file, one after another, in text or binary. A misfit throws InputError with the
/// place.
class GmshStream {
 public:
  GmshStream(std::string_view content, std::string name) : content_(content), name_(std::move(name)) {}

  /// Whether numbers are read as bytes from here on.
  bool binary = false;

  bool at_end();
  /// The rest of this line or, if that is blank, the next line with text on it.
  std::string_view line();
  /// Moves to the first byte after this line, which must have no more text.
  void end_line();
  /// Moves past the next occurrence of `marker`.
  void skip_past(const std::string& marker);

  std::int64_t integer();  ///< 4 bytes in binary.
  std::int64_t size();     ///< 8 bytes in binary.
  double real();

  /// Returns `count` if the rest of the file could hold so many `things`.
  std::int64_t plausible(std::int64_t count, std::string_view things) const;

  /// The file's name with the line, or the byte in binary data.
  std::string place() const;
  [[noreturn]] void fail(std::string_view problem) const;

 private:
  template <class Stored>
  Stored number();

  std::string_view content_;
  std::string name_;
  std::size_t position_ = 0;
};

}  // namespace kaname::meshes
