#include "parallel/message_buffer.hpp"

#include <utility>

#include "parallel/backend.hpp"

namespace kaname::parallel {
namespace {

template <class To, class From>
void copy_front(const To& to, const From& from, std::size_t bytes) {
  const std::pair<std::size_t, std::size_t> front(0, bytes);
  precision::launch_copy(Kokkos::subview(to, front), Kokkos::subview(from, front));
}

}  // namespace

MessageBuffer::MessageBuffer(const std::string& label, std::size_t capacity) : device_(label, capacity) {
  if (messages_are_staged())
    staging_ = precision::PinnedArray<unsigned char>(label + " on the host", capacity);
}

void MessageBuffer::hand_to_mpi(std::size_t bytes) const {
  if (staging_.size() > 0) copy_front(staging_, device_, bytes);
  precision::wait_for_kernels();
}

void MessageBuffer::hand_to_kernels(std::size_t bytes) const {
  if (staging_.size() > 0) copy_front(device_, staging_, bytes);
}

}  // namespace kaname::parallel
