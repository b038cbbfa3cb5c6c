#pragma once

#include <vector>

#include "precision/array.hpp"
#include "precision/lanes.hpp"

namespace kaname::fem {

/// Elements lie in batches of this many slots, one a lane; spare slots repeat an element, with no weight.
inline constexpr int batch_size = precision::vector_bytes == 0 ? 32 : precision::native_lanes<float>;

/// `Count` numbers for each slot, ordered so that a batch's slots are side by side for each.
template <class T>
struct Batched {
  precision::Array<T> values;
  int count = 0;

  Batched() = default;
  /// `by_slot` holds the first slot's numbers, then the second's, and so on.
  template <class From>
  Batched(const std::string& label, const std::vector<From>& by_slot, int count) : count(count) {
    std::vector<T> batched(by_slot.size());
    for (std::size_t i = 0; i < by_slot.size(); ++i) batched[index(i / count, i % count)] = by_slot[i];
    values = precision::upload(label, batched);
  }

  /// Number i of `slot`, followed by that of the next slots; number i + 1 lies `batch_size` further on.
  KANAME_INLINE const T* at(int slot, int i = 0) const { return values.data() + index(slot, i); }

 private:
  KANAME_INLINE std::size_t index(std::size_t slot, int i) const {
    return (slot / batch_size * count + i) * batch_size + slot % batch_size;
  }
};

/// Elements that touch a node of another rank, and the rest.
enum class Zone { interface, interior };

/// An order in which to visit elements or faces so that no two threads add to one node at once.
/// With lanes, runs of batches are coloured and a colour is one launch. Without, each slot is a thread.
class Sweep {
 public:
  Sweep() = default;
  Sweep(const std::vector<int>& slot_to_nodes, int nodes_each, int interface_slots);

  const Batched<int>& nodes() const { return nodes_; }

  /// Runs `kernel(slot)` for every `Step`th slot of a zone.
  template <int Step, class Kernel>
  void run(const char* label, Zone zone, const Kernel& kernel) const {
    const auto blocks = blocks_;
    for (const Range& launch : launches_[static_cast<int>(zone)]) {
      if constexpr (precision::vector_bytes == 0) {
        precision::for_range(label, launch.first, launch.last, kernel);
      } else {
        precision::for_range(
            label, launch.first, launch.last, KOKKOS_LAMBDA(int b) KANAME_FLATTEN {
              for (int slot = blocks(b).first; slot < blocks(b).last; slot += Step) kernel(slot);
            });
      }
    }
  }

  struct Range {
    int first = 0;
    int last = 0;
  };

 private:
  Batched<int> nodes_;
  precision::Array<Range> blocks_;  ///< Of slots.
  std::vector<Range> launches_[2];  ///< Of blocks, or of slots where there are no lanes.
};

}  // namespace kaname::fem
