#include "ann/network.hpp"

#include <algorithm>

#include "ann/evaluator.hpp"
#include "core/random.hpp"
#include "precision/target.hpp"

namespace kaname::ann {

std::vector<int> Network::widths() const {
  std::vector<int> all{static_cast<int>(inputs.size())};
  all.insert(all.end(), hidden.begin(), hidden.end());
  all.push_back(1);
  return all;
}

Network random_network(std::vector<std::string> inputs, std::vector<std::int32_t> hidden,
                       std::uint64_t seed) {
  Network network{std::move(inputs), std::move(hidden)};
  Random random(seed);
  const std::vector<int> widths = network.widths();
  for (std::size_t l = 1; l < widths.size(); ++l) {
    const double bound = 1 / std::sqrt(widths[l - 1]);
    std::generate_n(std::back_inserter(network.parameters), widths[l] * (widths[l - 1] + 1),
                    [&] { return static_cast<float>(random.uniform(-bound, bound)); });
  }
  return network;
}

std::vector<double> predict(const Network& network, std::span<const float> rows) {
  constexpr int rows_at_once = precision::gpu_shape ? 32768 : 2048;
  Evaluator evaluator(network.widths(), rows_at_once);
  if (precision::gpu_shape) evaluator.split = possible_splits().back();
  evaluator.set_parameters(std::vector<double>(network.parameters.begin(), network.parameters.end()));
  std::vector<double> outputs;
  while (!rows.empty()) {
    const std::size_t taken = std::min(rows.size(), rows_at_once * network.inputs.size());
    std::ranges::copy(evaluator.outputs(rows.first(taken)), std::back_inserter(outputs));
    rows = rows.subspan(taken);
  }
  return outputs;
}

}  // namespace kaname::ann
