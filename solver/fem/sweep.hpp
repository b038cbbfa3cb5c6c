#pragma once

#include <vector>

#include "precision/array.hpp"
#include "precision/lanes.hpp"
#include "solver/fem/schedule.hpp"

namespace kaname::fem {

/// Elements lie in batches of this many slots, one a lane; spare slots repeat an element, with no weight.
inline constexpr int batch_size = precision::gpu_shape ? 32 : precision::native_lanes<float>;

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
enum class ElementSet { interface, interior };

/// An order in which to visit elements or faces so that no two threads add to one node at once. With lanes,
/// each launch gives every thread batches whose nodes are its own. Without, each slot is a thread.
class Sweep {
 public:
  struct Range {
    int first = 0;
    int last = 0;
  };

  Sweep() = default;
  Sweep(const std::vector<int>& slot_to_nodes, int nodes_each, int interface_slots);
  /// For a kernel that keeps its own nodes.
  Sweep(const Batches& batches, int interface_slots);

  const Batched<int>& nodes() const { return nodes_; }

  /// Runs `kernel(slot)` for every `Step`th slot of a set.
  template <int Step, class Kernel>
  void run(const char* label, ElementSet set, const Kernel& kernel) const {
    launch<Step, false>(label, set, kernel);
  }

  /// Runs `kernel(slot, other)` for them two at a time. One that is left over is paired with itself.
  template <int Step, class Kernel>
  void run_pairs(const char* label, ElementSet set, const Kernel& kernel) const {
    launch<Step, true>(label, set, kernel);
  }

  template <class Kernel>
  struct Paired {
    Kernel kernel;
    int distance;
    KANAME_INLINE void operator()(int slot) const { kernel(slot, slot + distance); }
  };

 private:
  template <int Step, bool InPairs, class Kernel>
  void launch(const char* label, ElementSet set, const Kernel& kernel) const {
    for (const Range& all : launches_[static_cast<int>(set)]) {
      if constexpr (!precision::gpu_shape) {
        const Range* tasks = tasks_.data();
        const Range* blocks = blocks_.data();
        // By value, as the arrays in Kokkos' copy of it count no references, which threads would fight over.
        precision::for_range(label, all.first, all.last, [=](int t) KANAME_FLATTEN {
          // A copy of its own lets the compiler keep the kernel's pointers in registers.
          const Kernel own = kernel;  // NOLINT(performance-unnecessary-copy-initialization)
          for (int b = tasks[t].first; b < tasks[t].last; ++b) {
            const auto [first, last] = blocks[b];
            for (int slot = first; slot < last; slot += InPairs ? 2 * Step : Step) {
              if constexpr (InPairs) {
                own(slot, slot + Step < last ? slot + Step : slot);
              } else {
                own(slot);
              }
            }
          }
        });
      } else if constexpr (InPairs) {
        const int half = (all.last - all.first) / 2;
        precision::for_range(label, all.first, all.first + half, Paired<Kernel>{kernel, half});
      } else {
        precision::for_range(label, all.first, all.last, kernel);
      }
    }
  }

  /// Returns their launches.
  std::vector<Range> add_rounds(const Batches& batches, Range slots);
  void add_task(const std::vector<int>& batches);

  Batched<int> nodes_;
  std::vector<Range> blocks_;       ///< Of slots.
  std::vector<Range> tasks_;        ///< Of blocks: what one thread does in a launch.
  std::vector<Range> launches_[2];  ///< Of tasks, or of slots where there are no lanes.
};

}  // namespace kaname::fem
