#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace kaname::report {

/// A number for the top of the page. Its texts are plain.
struct Headline {
  std::string label;
  std::string value;
  std::string unit;
  std::string remark;
};
using Headlines = std::vector<Headline>;

/// A page around its chapters.
class Shell {
 public:
  /// Unless it is empty.
  void add(std::string_view title, const std::string& html);

  /// `top` is HTML, and the other texts are plain.
  std::string html(std::string_view title, std::string_view outline, std::string_view top,
                   std::string_view version) const;

  Headlines headlines;

 private:
  std::string links_;
  std::string chapters_;
};

/// The first few are open, and the others folded away.
std::string warnings_html(const std::vector<std::string>& warnings, std::string_view label = "Warning:");

}  // namespace kaname::report
