#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <vector>

/// A kernel that uses a copy of its object's members. Kokkos 3 has this only if it was built as C++17.
#ifdef KOKKOS_CLASS_LAMBDA
#define KANAME_MEMBER_LAMBDA KOKKOS_CLASS_LAMBDA
#else
#define KANAME_MEMBER_LAMBDA [ =, *this ]
#endif

// A GPU cannot follow `this`. Compilers warn of its capture only if the macro is not a system header's.
#ifndef KANAME_CUDA
#undef KOKKOS_LAMBDA
#define KOKKOS_LAMBDA [=]
#endif

namespace kaname::precision {

/// What this process has asked of a GPU, or would have.
struct DeviceCalls {
  std::int64_t launches = 0;  ///< Kernels, and copies that the host does not wait for.
  std::int64_t waits = 0;
};
inline DeviceCalls device_calls;

inline void wait_for_kernels() {
  ++device_calls.waits;
  Kokkos::DefaultExecutionSpace().fence();
}

/// Later kernels see the copy. The host does not wait for it.
template <class To, class From>
void launch_copy(const To& to, const From& from) {
  ++device_calls.launches;
  Kokkos::deep_copy(Kokkos::DefaultExecutionSpace(), to, from);
}

template <class To, class From>
void copy_and_wait(To&& to, const From& from) {
  ++device_calls.waits;
  Kokkos::deep_copy(to, from);
}

/// Memory that kernels can reach. Copies share it.
template <class T>
using Array = Kokkos::View<T*>;

template <class T>
using HostSpan = Kokkos::View<T*, Kokkos::HostSpace, Kokkos::MemoryUnmanaged>;

/// Host memory that a GPU can copy to and from while the host goes on.
template <class T>
#ifdef KANAME_CUDA
using PinnedArray = Kokkos::View<T*, Kokkos::CudaHostPinnedSpace>;
#else
using PinnedArray = Kokkos::View<T*, Kokkos::HostSpace>;
#endif

template <class T>
Array<T> upload(const std::string& label, const std::vector<T>& values) {
  Array<T> array(Kokkos::view_alloc(label, Kokkos::WithoutInitializing), values.size());
  copy_and_wait(array, HostSpan<const T>(values.data(), values.size()));
  return array;
}

template <class T>
std::vector<T> download(const Array<T>& array) {
  std::vector<T> values(array.size());
  copy_and_wait(HostSpan<T>(values.data(), values.size()), array);
  return values;
}

/// The hint has a GPU take a large kernel as the launch's argument, and not wait for its constant memory.
inline auto range_policy(int first, int last) {
  return Kokkos::Experimental::require(Kokkos::RangePolicy<Kokkos::IndexType<int>>(first, last),
                                       Kokkos::Experimental::WorkItemProperty::HintLightWeight);
}

/// Runs `kernel(i)` for i from `first` to before `last`, in any order or at once.
template <class Kernel>
void for_range(const char* label, int first, int last, const Kernel& kernel) {
  if (first >= last) return;
  ++device_calls.launches;
  Kokkos::parallel_for(label, range_policy(first, last), kernel);
}

template <class T>
concept IsReducer = requires {
  typename T::reducer;
};

/// Runs `kernel(i, partial)` over a policy. The host waits unless `result` is a view, or a reducer of one.
template <class Policy, class Kernel, class Result>
void reduce(const char* label, const Policy& policy, const Kernel& kernel, Result&& result) {
  using Target = std::remove_cvref_t<Result>;
  ++device_calls.launches;
  if constexpr (!Kokkos::is_view<Target>::value && !IsReducer<Target>) ++device_calls.waits;
  Kokkos::parallel_reduce(label, policy, kernel, std::forward<Result>(result));
}

/// Does not wait for a GPU. Each thread clears the part that it is given in a loop over the array.
template <class T>
void set_zero(const Array<T>& array) {
#ifdef KANAME_CUDA
  launch_copy(array, T{});
#else
  const int threads = Kokkos::DefaultExecutionSpace().concurrency();
  for_range("set zero", 0, array.size() > 0 ? threads : 0, [&](int t) {
    const std::size_t first = array.size() * t / threads;
    std::memset(array.data() + first, 0, sizeof(T) * (array.size() * (t + 1) / threads - first));
  });
#endif
}

/// Each page lies in the memory of the thread that will use it. Kokkos would have one thread touch them all.
template <class T>
Array<T> zeros(const std::string& label, std::size_t size) {
  Array<T> array(Kokkos::view_alloc(label, Kokkos::WithoutInitializing), size);
  set_zero(array);
  return array;
}

}  // namespace kaname::precision
