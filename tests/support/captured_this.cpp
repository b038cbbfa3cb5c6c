// Must not compile: on a GPU, this kernel would read its object in the host's memory.

#include "precision/array.hpp"

struct Vector {
  void clear() const {
    kaname::precision::for_range(
        "clear", 0, 1, KOKKOS_LAMBDA(int i) { values(i) = 0; });
  }

  kaname::precision::Array<double> values;
};
