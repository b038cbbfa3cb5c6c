#include "parallel/store/plain_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "core/error.hpp"
#include "core/file.hpp"
#include "parallel/store/partial_file.hpp"

namespace kaname::store {

PlainFile::PlainFile(const std::filesystem::path& path)
    : path_(path), descriptor_(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666)) {
  if (descriptor_ < 0) refuse_write(path_, errno);
}

PlainFile::~PlainFile() { close(descriptor_); }

std::string PlainFile::read(std::int64_t first, std::int64_t count) const {
  std::string bytes(count, '\0');
  std::int64_t done = 0;
  for (ssize_t got = 1; done < count && got > 0; done += got) {
    got = pread(descriptor_, bytes.data() + done, count - done, first + done);
    if (got < 0) throw OutputError("{}: cannot be read: {}.", path_.string(), std::strerror(errno));
  }
  bytes.resize(done);
  return bytes;
}

void PlainFile::write(std::int64_t first, std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t written = pwrite(descriptor_, bytes.data(), bytes.size(), first);
    if (written < 0) refuse_write(path_, errno);
    first += written;
    bytes.remove_prefix(written);
  }
}

void PlainFile::resize(std::int64_t length) const {
  if (ftruncate(descriptor_, length) != 0) refuse_write(path_, errno);
}

void PlainFile::sync() const {
  if (fsync(descriptor_) != 0) refuse_write(path_, errno);
}

void refuse_write(const std::filesystem::path& path, int error) {
  throw OutputError("{}: cannot be written: {}. Free some space or choose another place.", path.string(),
                    std::strerror(error));
}

std::filesystem::path find_grown(const std::filesystem::path& path,
                                 const std::function<bool(const PlainFile&)>& holds_its_start) {
  for (const std::filesystem::path& place : {PartialFile::temporary_name(path), path}) {
    if (std::filesystem::is_regular_file(place) && holds_its_start(PlainFile(place))) return place;
  }
  throw InputError(
      "{}: was removed or changed after the checkpoint, so the run cannot go on without a gap. Put it back, "
      "or start again with --overwrite in place of --resume.",
      path.string());
}

void move_file(const std::filesystem::path& from, const std::filesystem::path& to) {
  if (const int error = rename_durably(from, to); error != 0) refuse_write(to, error);
}

}  // namespace kaname::store
