#pragma once

#include <gmock/gmock.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>

#include "core/error.hpp"

/// Skips a test that needs the benchmark cases and real files beside the repository.
#define KANAME_NEED_SHARED()                                \
  if (!std::filesystem::exists(kaname::test::shared_dir())) \
  GTEST_SKIP() << "needs the folder ../shared beside the repository"

namespace kaname::test {

inline std::filesystem::path source_dir() { return KANAME_SOURCE_DIR; }
inline std::filesystem::path shared_dir() { return source_dir().parent_path() / "shared"; }

/// A new folder of this process, removed with all it holds at the end of the scope.
class Scratch {
 public:
  Scratch() {
    std::string name = (std::filesystem::temp_directory_path() / "kaname-XXXXXX").string();
    path_ = mkdtemp(name.data());
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path write(std::string_view name, std::string_view content) const {
    std::ofstream(path_ / name, std::ios::binary) << content;
    return path_ / name;
  }

 private:
  std::filesystem::path path_;
};

/// Matches a callable that throws an InputError whose message holds all the given pieces.
template <class... Pieces>
auto refuses(const Pieces&... pieces) {
  return testing::ThrowsMessage<InputError>(testing::AllOf(testing::HasSubstr(pieces)...));
}

}  // namespace kaname::test
