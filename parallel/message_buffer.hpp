#pragma once

#include <string>

#include "precision/array.hpp"

namespace kaname::parallel {

/// Bytes that kernels and MPI take turns to use. Where MPI cannot reach a GPU's memory, it works on a copy in
/// the host's. Copies of this object share the bytes.
class MessageBuffer {
 public:
  MessageBuffer() = default;
  MessageBuffer(const std::string& label, std::size_t capacity);

  const precision::Array<unsigned char>& for_kernels() const { return device_; }
  unsigned char* for_mpi() const { return staging_.size() > 0 ? staging_.data() : device_.data(); }

  /// Lets MPI see the first bytes. Waits for all kernels, so that any buffer is then free to receive.
  void hand_to_mpi(std::size_t bytes) const;
  /// Lets later kernels see the first bytes.
  void hand_to_kernels(std::size_t bytes) const;

 private:
  precision::Array<unsigned char> device_;
  precision::PinnedArray<unsigned char> staging_;  ///< Empty if MPI works on `device_`.
};

}  // namespace kaname::parallel
