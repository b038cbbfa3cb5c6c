#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "parallel/communicator.hpp"

/// Sharing out work that needs no other.
namespace kaname::ensemble {

/// `work(k)` for each k under `count`, on the ranks in turn. The root gets all their lists. Collective.
std::vector<std::vector<double>> share_out(const parallel::Communicator& comm, std::size_t count,
                                           const std::function<std::vector<double>(std::size_t)>& work);

/// The fewest ranks that have the memory for a run; more if there are few runs and each is large. Collective.
int group_size(const parallel::Communicator& comm, double bytes, double unknowns, int runs);

/// Numbers that each go to one rank, by making folders. That needs no rank to be listening.
class Tickets {
 public:
  Tickets(std::filesystem::path folder, std::string name)
      : folder_(std::move(folder)), name_(std::move(name)) {}

  /// The least that no rank has taken. Throws OutputError.
  int take();

  /// Removes those of this name, and the folder if that empties it.
  void clear() const;

 private:
  std::filesystem::path path_of(int number) const { return folder_ / (name_ + std::to_string(number)); }

  std::filesystem::path folder_;
  std::string name_;
  int next_ = 0;
};

}  // namespace kaname::ensemble
