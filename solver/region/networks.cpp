#include "solver/region/networks.hpp"

namespace kaname::region {

Networks load_networks(const parallel::Communicator& comm, const std::string& path) {
  Networks networks = built_in_networks();
  if (path.empty()) return networks;
  networks.region = ann::read_network(comm, path, networks.region.inputs);
  for (const auto& [name, member] : other_networks) {
    ann::Network& network = networks.*member;
    network = ann::read_other_network(comm, path, name, network.inputs).value_or(network);
  }
  return networks;
}

void save_networks(const parallel::Communicator& comm, const std::string& path, const Networks& networks) {
  std::map<std::string, ann::Network> others;
  for (const auto& [name, member] : other_networks) others[name] = networks.*member;
  ann::write_network(comm, path, networks.region, others);
}

}  // namespace kaname::region
