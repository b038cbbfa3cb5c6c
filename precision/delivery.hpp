#pragma once

#include "precision/array.hpp"

namespace kaname::precision {

/// Numbers that kernels write and the host then reads. All that were sent before one wait arrive with it.
class Delivery {
 public:
  Delivery(const std::string& label, std::size_t size)
      : values_(label, size), on_host_(label + " on the host", size) {}

  const Array<double>& for_kernels() const { return values_; }

  void send() {
    if (values_.size() == 0) return;
    launch_copy(on_host_, values_);
    waits_when_sent_ = device_calls.waits;
  }

  /// What was last sent.
  std::vector<double> receive() const {
    if (device_calls.waits == waits_when_sent_) wait_for_kernels();
    return {on_host_.data(), on_host_.data() + on_host_.size()};
  }

 private:
  Array<double> values_;
  PinnedArray<double> on_host_;
  std::int64_t waits_when_sent_ = -1;
};

}  // namespace kaname::precision
