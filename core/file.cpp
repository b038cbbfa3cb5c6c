#include "core/file.hpp"

#include <cerrno>
#include <cstring>
#include <fstream>

#include "core/error.hpp"
#include "core/input_files.hpp"

namespace kaname {

std::string read_file(const std::filesystem::path& path, std::uintmax_t limit) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (error) throw InputError("{}: cannot be read: {}. Check the path.", path.string(), error.message());
  if (size > limit) {
    throw InputError("{}: has {} bytes, but a file of this kind may have at most {}.", path.string(), size,
                     limit);
  }
  InputFiles::note(path);
  std::string content(size, '\0');
  if (!std::ifstream(path, std::ios::binary).read(content.data(), static_cast<std::streamsize>(size))) {
    throw InputError("{}: cannot be read: {}.", path.string(), std::strerror(errno));
  }
  return content;
}

std::string read_start(const std::filesystem::path& path, std::size_t count) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return {};
  std::string start(count, '\0');
  start.resize(std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start)).gcount());
  return start;
}

void write_file(const std::filesystem::path& path, std::string_view content) {
  const std::filesystem::path partial = path.string().append(partial_suffix);
  std::ofstream file(partial, std::ios::binary);
  file << content;
  file.close();
  std::error_code error(file ? 0 : errno, std::generic_category());
  if (file) std::filesystem::rename(partial, path, error);
  if (file && !error) return;
  std::error_code ignored;
  std::filesystem::remove(partial, ignored);
  throw OutputError("{}: cannot be written: {}. Free some space or choose another place.", path.string(),
                    error.message());
}

}  // namespace kaname
