#pragma once

#include <Kokkos_Core.hpp>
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

namespace kaname::precision {

/// Memory that kernels can reach. Copies share it.
template <class T>
using Array = Kokkos::View<T*>;

template <class T>
using HostSpan = Kokkos::View<T*, Kokkos::HostSpace, Kokkos::MemoryUnmanaged>;

template <class T>
Array<T> upload(const std::string& label, const std::vector<T>& values) {
  Array<T> array(Kokkos::view_alloc(label, Kokkos::WithoutInitializing), values.size());
  Kokkos::deep_copy(array, HostSpan<const T>(values.data(), values.size()));
  return array;
}

template <class T>
std::vector<T> download(const Array<T>& array) {
  std::vector<T> values(array.size());
  Kokkos::deep_copy(HostSpan<T>(values.data(), values.size()), array);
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
  if (first < last) Kokkos::parallel_for(label, range_policy(first, last), kernel);
}

/// Does not wait for a GPU. Each thread clears the part that it is given in a loop over the array.
template <class T>
void set_zero(const Array<T>& array) {
#ifdef KANAME_CUDA
  Kokkos::deep_copy(Kokkos::DefaultExecutionSpace(), array, T{});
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
