#include "app/ensemble/dealing.hpp"

#include <unistd.h>

#include <algorithm>
#include <cmath>

#include "parallel/backend.hpp"
#include "parallel/group.hpp"

namespace kaname::ensemble {

std::vector<std::vector<double>> share_out(const parallel::Communicator& comm, std::size_t count,
                                           const std::function<std::vector<double>(std::size_t)>& work) {
  parallel::PerRank<double> mail;
  comm.agree([&] {
    for (std::size_t k = comm.rank(); k < count; k += comm.size()) {
      const std::vector<double> values = work(k);
      mail[0].push_back(static_cast<double>(values.size()));
      mail[0].insert(mail[0].end(), values.begin(), values.end());
    }
  });
  std::vector<std::vector<double>> all(comm.is_root() ? count : 0);
  for (const auto& [rank, values] : comm.exchange(mail)) {
    auto next = values.begin();
    for (std::size_t k = rank; k < count; k += comm.size()) {
      const auto size = static_cast<std::ptrdiff_t>(*next++);
      all[k].assign(next, next + size);
      next += size;
    }
  }
  return all;
}

int group_size(const parallel::Communicator& comm, double bytes, double unknowns, int runs) {
  constexpr double usable_share = 0.6, least_unknowns_a_rank = 200e3;
  const double node =
      static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  double memory = node / parallel::Group::on_this_node(comm).comm().size();
  if (const auto device = parallel::device()) memory = std::min(memory, 1.0 * device->bytes);
  const double needed = std::ceil(bytes / (usable_share * comm.min(memory)));
  const double useful = std::min(1.0 * comm.size() / std::max(runs, 1), unknowns / least_unknowns_a_rank);
  return static_cast<int>(std::clamp(std::max(needed, useful), 1.0, 1.0 * comm.size()));
}

int Tickets::take() {
  std::error_code error;
  std::filesystem::create_directories(folder_, error);
  while (!error && !std::filesystem::create_directory(path_of(next_), error)) ++next_;
  if (error) throw OutputError("{}: cannot be written: {}.", folder_.string(), error.message());
  return next_++;
}

void Tickets::clear() const {
  std::error_code ignored;
  if (!std::filesystem::is_directory(folder_)) return;
  for (const auto& entry : std::filesystem::directory_iterator(folder_)) {
    if (entry.is_directory() && entry.path().filename().string().starts_with(name_))
      std::filesystem::remove(entry, ignored);
  }
  std::filesystem::remove(folder_, ignored);
}

}  // namespace kaname::ensemble
