#include "parallel/store/openers.hpp"

#include <charconv>
#include <cstdlib>
#include <string_view>

#include "core/error.hpp"

namespace kaname::store {
namespace {

int most_openers() {
  const char* setting = std::getenv("KANAME_FILE_RANKS");
  const std::string_view text = setting == nullptr || *setting == '\0' ? "2048" : setting;
  int most = 0;
  if (std::from_chars(text.begin(), text.end(), most).ptr != text.end() || most < 1)
    throw InputError("the environment has KANAME_FILE_RANKS={:.40}. Set it to 1 or more, or unset it.", text);
  return most;
}

}  // namespace

Openers::Openers(const parallel::Communicator& comm) : all_(comm) {
  int team_size = 1;
  comm.on_root([&] { team_size = (comm.size() - 1) / most_openers() + 1; });
  comm.broadcast(team_size);
  if (team_size == 1) return;
  team_.emplace(comm, comm.rank() / team_size);
  openers_.emplace(comm, comm.rank() % team_size == 0 ? 0 : 1);
}

}  // namespace kaname::store
