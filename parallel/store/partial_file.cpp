#include "parallel/store/partial_file.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cerrno>

#include "parallel/store/plain_file.hpp"

namespace kaname::store {
namespace {

/// What HDF5 adds for one dataset or attribute, as a rule and when an index grows.
constexpr std::int64_t usual_overhead = 4 << 10, most_overhead = 256 << 10;

}  // namespace

PartialFile::PartialFile(const std::filesystem::path& path, Start start)
    : path_(path), kept_(start == Start::as_kept) {
  if (!kept_) unlink(temporary_name(path).c_str());
  descriptor_ =
      open(temporary_name(path).c_str(), O_WRONLY | O_CLOEXEC | (kept_ ? 0 : O_CREAT | O_EXCL), 0666);
  if (descriptor_ < 0) refuse_write(path_, errno);
  end_ = lseek(descriptor_, 0, SEEK_END);
}

PartialFile::~PartialFile() {
  if (!kept_) unlink(temporary_name(path_).c_str());
  close(descriptor_);
}

void PartialFile::reserve(std::int64_t bytes) {
  rlimit limit{};
  if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && end_ + bytes + most_overhead > limit.rlim_cur)
    refuse_write(path_, EFBIG);
  int status = 0;
  do {
    status = fallocate(descriptor_, FALLOC_FL_KEEP_SIZE, end_, bytes + most_overhead);
  } while (status != 0 && errno == EINTR);
  if (status != 0) {
    if (errno != EOPNOTSUPP && errno != ENOSYS) refuse_write(path_, errno);
    // Some network file systems cannot set space aside, but can say what is left. Others report no blocks.
    std::error_code unknown;
    const auto space = std::filesystem::space(published_ ? path_ : temporary_name(path_), unknown);
    if (space.capacity > 0 && space.available < bytes + most_overhead) refuse_write(path_, ENOSPC);
  }
  end_ += bytes + usual_overhead;
}

std::int64_t PartialFile::keep() {
  if (fsync(descriptor_) != 0) refuse_write(path_, errno);
  end_ = lseek(descriptor_, 0, SEEK_END);
  if (ftruncate(descriptor_, end_) != 0) refuse_write(path_, errno);
  kept_ = true;
  return end_;
}

void PartialFile::publish() {
  keep();
  if (!published_) move_file(temporary_name(path_), path_);
  published_ = true;
}

}  // namespace kaname::store
