#pragma once

#include "precision/array.hpp"
#include "precision/lanes.hpp"

namespace kaname::precision {

/// A few numbers that kernels hand to each other without the host. Copies share them.
template <class T>
class Scalars {
 public:
  using View = Kokkos::View<T>;
  static constexpr bool on_host =
      Kokkos::SpaceAccessibility<Kokkos::HostSpace, typename View::memory_space>::accessible;

  /// For kernels.
  KANAME_INLINE T& operator*() const { return view_(); }
  KANAME_INLINE T* operator->() const { return view_.data(); }

  /// For a reduction to land in, which the host then does not wait for.
  const View& view() const { return view_; }

  /// These wait for a GPU's kernels. A CPU's have ended when they return.
  T fetch() const {
    if constexpr (on_host) {
      ++device_calls.waits;
      return view_();
    }
    T value{};
    copy_and_wait(value, view_);
    return value;
  }
  void put(const T& value) const {
    if constexpr (on_host) {
      ++device_calls.waits;
      view_() = value;
    } else {
      copy_and_wait(view_, value);
    }
  }

 private:
  View view_{"scalars"};
};

}  // namespace kaname::precision
