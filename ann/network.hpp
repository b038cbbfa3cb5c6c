#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "parallel/communicator.hpp"

namespace kaname::ann {

/// A multilayer perceptron with one linear output. Hidden units apply x / (1 + |x|).
struct Network {
  std::vector<std::string> inputs;   ///< Their names, which tie a network to the program that feeds it.
  std::vector<std::int32_t> hidden;  ///< The widths of those layers.
  std::vector<float> parameters;     ///< Layer by layer and unit by unit: its weights, then its bias.

  /// Of all layers, from the inputs to the output.
  std::vector<int> widths() const;
};

/// An untrained one.
Network random_network(std::vector<std::string> inputs, std::vector<std::int32_t> hidden, std::uint64_t seed);

/// The output for each row of inputs.
std::vector<double> predict(const Network& network, std::span<const float> rows);

/// `others` go in the same file, by name. Throws OutputError. Collective.
void write_network(const parallel::Communicator& comm, const std::filesystem::path& path,
                   const Network& network, const std::map<std::string, Network>& others = {});

/// Throws InputError unless the file holds an undamaged network of these `inputs`. Collective.
Network read_network(const parallel::Communicator& comm, const std::filesystem::path& path,
                     const std::vector<std::string>& inputs);

/// Likewise for one of its `others`; nothing if the file has none of that name.
std::optional<Network> read_other_network(const parallel::Communicator& comm,
                                          const std::filesystem::path& path, const std::string& name,
                                          const std::vector<std::string>& inputs);

}  // namespace kaname::ann
