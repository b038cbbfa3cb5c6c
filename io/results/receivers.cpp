#include "io/results/receivers.hpp"

#include <cerrno>
#include <cstring>
#include <fstream>

#include "core/error.hpp"
#include "io/results/folder.hpp"

namespace kaname::results {
namespace {

constexpr std::size_t rows_per_batch = 50;

std::filesystem::path while_written(std::filesystem::path path) { return path += partial_suffix; }

[[noreturn]] void refuse_write(const std::filesystem::path& path, const std::string& reason) {
  throw OutputError("{}: cannot be written: {}. Free some space or choose another place.", path.string(),
                    reason);
}

}  // namespace

std::filesystem::path receiver_file(const cases::Receiver& receiver) {
  return std::filesystem::path(receivers_folder) / (receiver.file_stem + ".csv");
}

ReceiverFiles::ReceiverFiles(const parallel::Communicator& comm, const std::filesystem::path& folder,
                             std::span<const cases::Receiver> receivers)
    : comm_(comm) {
  if (!comm.is_root()) return;
  for (const cases::Receiver& receiver : receivers) paths_.push_back(folder / receiver_file(receiver));
  pending_.assign(paths_.size(), std::string(receiver_header));
}

void ReceiverFiles::add(double time, std::span<const dynamics::Motion> motions) {
  for (std::size_t k = 0; k < pending_.size(); ++k) {
    pending_[k] += fmt::format("{:.12g}", time);
    for (const Point& p : {motions[k].displacement, motions[k].velocity, motions[k].acceleration}) {
      pending_[k] += fmt::format(",{:.12g},{:.12g},{:.12g}", p[0], p[1], p[2]);
    }
    pending_[k] += '\n';
  }
  if (++pending_rows_ == rows_per_batch) flush();
}

void ReceiverFiles::commit() {
  flush();
  comm_.on_root([&] {
    for (const std::filesystem::path& path : paths_) {
      std::error_code error;
      std::filesystem::rename(while_written(path), path, error);
      if (error) refuse_write(path, error.message());
    }
  });
}

// One file is open at a time, since there may be more receivers than a process may hold open.
void ReceiverFiles::flush() {
  comm_.on_root([&] {
    for (std::size_t k = 0; k < paths_.size(); ++k) {
      std::ofstream file(while_written(paths_[k]), begun_ ? std::ios::app : std::ios::trunc);
      file << pending_[k];
      file.close();
      if (!file) refuse_write(paths_[k], std::strerror(errno));
      pending_[k].clear();
    }
  });
  pending_rows_ = 0;
  begun_ = true;
}

}  // namespace kaname::results
