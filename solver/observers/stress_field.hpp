#pragma once

#include <array>
#include <memory>
#include <span>
#include <vector>

#include "parallel/sharing.hpp"

namespace kaname::store {
class Archive;
}
namespace kaname::dynamics {
struct State;
}

namespace kaname::observers {

/// The mean stress, with that of any gravity, and strain in some of this rank's elements. Stress remembers
/// the past through relaxation, so it is true only if `update` is called once at the start and once after
/// each step.
class StressField {
 public:
  /// The state must outlive it.
  StressField(const dynamics::State& state, const std::vector<int>& elements);
  ~StressField();

  void update();
  /// The stresses and the strains at the last update: six for each element, in the order of
  /// `materials::Tensor`.
  std::array<std::vector<float>, 2> read() const;
  /// `keys` name the elements. Collective.
  void serialize(store::Archive& archive, std::span<const parallel::Key> keys);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace kaname::observers
