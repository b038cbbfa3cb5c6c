#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>
#include <exception>
#include <vector>

namespace kaname::precision {

/// The threads that set-up can use, also where kernels run on a GPU.
inline int set_up_threads() { return Kokkos::DefaultHostExecutionSpace().concurrency(); }

/// Runs `work(thread, first, last)` on each thread's stretch of `count` items. It may throw.
template <class Work>
void for_each_stretch(const char* label, std::int64_t count, const Work& work) {
  const int threads = set_up_threads();
  if (threads == 1) return work(0, 0, static_cast<int>(count));
  std::vector<std::exception_ptr> failures(threads);
  Kokkos::parallel_for(label, Kokkos::RangePolicy<Kokkos::DefaultHostExecutionSpace>(0, threads), [&](int t) {
    try {
      work(t, static_cast<int>(count * t / threads), static_cast<int>(count * (t + 1) / threads));
    } catch (...) {
      failures[t] = std::current_exception();
    }
  });
  for (const std::exception_ptr& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
}

}  // namespace kaname::precision
