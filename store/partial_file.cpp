#include "store/partial_file.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "core/error.hpp"

namespace kaname::store {
namespace {

/// What HDF5 adds for one dataset or attribute, as a rule and when an index grows.
constexpr std::int64_t usual_overhead = 4 << 10, most_overhead = 256 << 10;

}  // namespace

PartialFile::PartialFile(const std::filesystem::path& path) : path_(path) {
  unlink(temporary_name(path).c_str());
  descriptor_ = open(temporary_name(path).c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (descriptor_ < 0) fail(errno);
}

PartialFile::~PartialFile() {
  if (!published_) unlink(temporary_name(path_).c_str());
  close(descriptor_);
}

void PartialFile::reserve(std::int64_t bytes) {
  rlimit limit{};
  if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && end_ + bytes + most_overhead > limit.rlim_cur) fail(EFBIG);
  int status = 0;
  do {
    status = fallocate(descriptor_, FALLOC_FL_KEEP_SIZE, end_, bytes + most_overhead);
  } while (status != 0 && errno == EINTR);
  if (status != 0) {
    if (errno != EOPNOTSUPP && errno != ENOSYS) fail(errno);
    // Some network file systems cannot set space aside, but can say what is left.
    std::error_code unknown;
    const std::uintmax_t left =
        std::filesystem::space(published_ ? path_ : temporary_name(path_), unknown).available;
    if (left < bytes + most_overhead) fail(ENOSPC);
  }
  end_ += bytes + usual_overhead;
}

void PartialFile::publish() {
  if (fsync(descriptor_) != 0) fail(errno);
  end_ = lseek(descriptor_, 0, SEEK_END);
  if (ftruncate(descriptor_, end_) != 0) fail(errno);
  if (!published_ && rename(temporary_name(path_).c_str(), path_.c_str()) != 0) fail(errno);
  published_ = true;
}

void PartialFile::fail(int error) const {
  throw OutputError("{}: cannot be written: {}. Free some space or choose another place.", path_.string(),
                    std::strerror(error));
}

}  // namespace kaname::store
