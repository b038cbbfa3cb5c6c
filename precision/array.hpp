#pragma once

#include <Kokkos_Core.hpp>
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
  Array<T> array(label, values.size());
  Kokkos::deep_copy(array, HostSpan<const T>(values.data(), values.size()));
  return array;
}

template <class T>
std::vector<T> download(const Array<T>& array) {
  std::vector<T> values(array.size());
  Kokkos::deep_copy(HostSpan<T>(values.data(), values.size()), array);
  return values;
}

/// Runs `kernel(i)` for i from `first` to before `last`, in any order or at once.
template <class Kernel>
void for_range(const char* label, int first, int last, const Kernel& kernel) {
  if (first < last)
    Kokkos::parallel_for(label, Kokkos::RangePolicy<Kokkos::IndexType<int>>(first, last), kernel);
}

}  // namespace kaname::precision
