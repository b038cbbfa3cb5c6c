#include "core/file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <fstream>

#include "core/error.hpp"
#include "core/input_files.hpp"

namespace kaname {
namespace {

/// Gives the `errno`, or 0. Some file systems cannot do this, and a folder may be closed to reading.
int sync_to_disk(const std::filesystem::path& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return 0;
  const int error = fsync(descriptor) == 0 || errno == EINVAL || errno == ENOTSUP ? 0 : errno;
  close(descriptor);
  return error;
}

}  // namespace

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

int rename_durably(const std::filesystem::path& from, const std::filesystem::path& to) {
  if (std::rename(from.c_str(), to.c_str()) != 0) return errno;
  return sync_to_disk(to.has_parent_path() ? to.parent_path() : ".");
}

void write_file(const std::filesystem::path& path, std::string_view content) {
  const std::filesystem::path partial = path.string().append(partial_suffix);
  std::ofstream file(partial, std::ios::binary);
  file << content;
  file.close();
  int error = file ? sync_to_disk(partial) : errno;
  if (file && error == 0) error = rename_durably(partial, path);
  if (file && error == 0) return;
  std::error_code ignored;
  std::filesystem::remove(partial, ignored);
  throw OutputError("{}: cannot be written: {}. Free some space or choose another place.", path.string(),
                    std::strerror(error));
}

}  // namespace kaname
