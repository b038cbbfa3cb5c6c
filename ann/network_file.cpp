#include <algorithm>
#include <bit>

#include "ann/evaluator.hpp"
#include "ann/network.hpp"
#include "core/error.hpp"
#include "core/random.hpp"
#include "parallel/store/file.hpp"

namespace kaname::ann {
namespace {

constexpr int max_hidden_layers = 8;
constexpr int max_width = 512;

store::Format network_format() { return {"kaname-network", 1}; }

std::int64_t checksum(const Network& network) {
  std::uint64_t sum = 0;
  for (const std::int32_t width : network.hidden) sum = Random::mix(sum + width);
  for (const float value : network.parameters) sum = Random::mix(sum + std::bit_cast<std::uint32_t>(value));
  return static_cast<std::int64_t>(sum >> 1);
}

void write_one(store::File& file, const std::string& prefix, const Network& network) {
  file.write_texts(prefix + "inputs", network.inputs);
  file.write(prefix + "hidden", network.hidden);
  file.write(prefix + "parameters", network.parameters);
  file.set_attribute(prefix + "checksum", checksum(network));
}

/// Fills in a network that has its inputs.
void read_one(const store::File& file, const std::filesystem::path& path, const std::string& prefix,
              Network& network) {
  const auto require = [&](bool holds, std::string_view fault) {
    if (!holds)
      throw InputError("{}: {}. Copy it again, or make another with kaname train.", path.string(), fault);
  };
  require(file.rows(prefix + "inputs") == network.inputs.size() &&
              file.read_texts(prefix + "inputs") == network.inputs,
          "this network was trained on other inputs than this program gives it");
  const std::string too_large =
      fmt::format("a network may have up to {} hidden layers of 1 to {} units", max_hidden_layers, max_width);
  require(file.rows(prefix + "hidden") <= max_hidden_layers, too_large);
  network.hidden = file.read<std::int32_t>(prefix + "hidden");
  require(std::all_of(network.hidden.begin(), network.hidden.end(),
                      [](int width) { return width >= 1 && width <= max_width; }),
          too_large);
  require(file.rows(prefix + "parameters") == layer_starts(network.widths()).back(),
          "this network is damaged: its parameters do not fit its layers");
  network.parameters = file.read<float>(prefix + "parameters");
  require(!file.has_attribute(prefix + "checksum") ||
              file.attribute<std::int64_t>(prefix + "checksum") == checksum(network),
          "this network is damaged: its checksum is wrong. If its weights were changed on purpose, delete "
          "that attribute");
  require(std::all_of(network.parameters.begin(), network.parameters.end(),
                      [](float value) { return std::isfinite(value); }),
          "this network is damaged: a parameter is not finite");
}

/// With no parameters if it is one of the others, and absent.
Network read_for_all(const parallel::Communicator& comm, const std::filesystem::path& path,
                     const std::string& prefix, const std::vector<std::string>& inputs) {
  Network network{inputs};
  comm.on_root([&] {
    const store::File file = store::File::open(parallel::Communicator::self(), path, network_format());
    if (prefix.empty() || file.contains(prefix + "parameters")) read_one(file, path, prefix, network);
  });
  comm.broadcast(network.hidden);
  comm.broadcast(network.parameters);
  return network;
}

}  // namespace

void write_network(const parallel::Communicator& comm, const std::filesystem::path& path,
                   const Network& network, const std::map<std::string, Network>& others) {
  comm.on_root([&] {
    store::File file = store::File::create(parallel::Communicator::self(), path, network_format());
    write_one(file, "", network);
    for (const auto& [name, other] : others) write_one(file, name + "_", other);
    file.commit();
  });
}

Network read_network(const parallel::Communicator& comm, const std::filesystem::path& path,
                     const std::vector<std::string>& inputs) {
  return read_for_all(comm, path, "", inputs);
}

std::optional<Network> read_other_network(const parallel::Communicator& comm,
                                          const std::filesystem::path& path, const std::string& name,
                                          const std::vector<std::string>& inputs) {
  Network network = read_for_all(comm, path, name + "_", inputs);
  return network.parameters.empty() ? std::nullopt : std::optional(std::move(network));
}

}  // namespace kaname::ann
