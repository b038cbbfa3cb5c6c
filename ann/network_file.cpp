#include <algorithm>
#include <bit>

#include "ann/evaluator.hpp"
#include "ann/network.hpp"
#include "core/error.hpp"
#include "core/random.hpp"
#include "store/file.hpp"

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

}  // namespace

void write_network(const parallel::Communicator& comm, const std::filesystem::path& path,
                   const Network& network) {
  comm.on_root([&] {
    store::File file = store::File::create(parallel::Communicator::self(), path, network_format());
    file.write_texts("inputs", network.inputs);
    file.write("hidden", network.hidden);
    file.write("parameters", network.parameters);
    file.set_attribute("checksum", checksum(network));
    file.commit();
  });
}

Network read_network(const parallel::Communicator& comm, const std::filesystem::path& path,
                     const std::vector<std::string>& inputs) {
  Network network{inputs};
  comm.on_root([&] {
    const auto require = [&](bool holds, std::string_view fault) {
      if (!holds)
        throw InputError("{}: {}. Copy it again, or make another with kaname train.", path.string(), fault);
    };
    const store::File file = store::File::open(parallel::Communicator::self(), path, network_format());
    require(file.rows("inputs") == inputs.size() && file.read_texts("inputs") == inputs,
            "this network was trained on other inputs than this program gives it");
    const std::string too_large = fmt::format("a network may have up to {} hidden layers of 1 to {} units",
                                              max_hidden_layers, max_width);
    require(file.rows("hidden") <= max_hidden_layers, too_large);
    network.hidden = file.read<std::int32_t>("hidden");
    require(std::ranges::all_of(network.hidden, [](int width) { return width >= 1 && width <= max_width; }),
            too_large);
    require(file.rows("parameters") == layer_starts(network.widths()).back(),
            "this network is damaged: its parameters do not fit its layers");
    network.parameters = file.read<float>("parameters");
    require(file.attribute<std::int64_t>("checksum") == checksum(network),
            "this network is damaged: its checksum is wrong");
    require(std::ranges::all_of(network.parameters, [](float value) { return std::isfinite(value); }),
            "this network is damaged: a parameter is not finite");
  });
  comm.broadcast(network.hidden);
  comm.broadcast(network.parameters);
  return network;
}

}  // namespace kaname::ann
