#include "parallel/processor_time.hpp"

#include <ctime>

namespace kaname::parallel {
namespace {

ProcessorTime* running_clock = nullptr;

double thread_seconds() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

}  // namespace

ProcessorTime::ProcessorTime() : start_(thread_seconds()) { running_clock = this; }

ProcessorTime::~ProcessorTime() { running_clock = nullptr; }

double ProcessorTime::seconds() const { return thread_seconds() - start_; }

void ProcessorTime::begin_wait() {
  if (running_clock != nullptr) running_clock->waiting_ -= running_clock->seconds();
}

void ProcessorTime::end_wait() {
  if (running_clock != nullptr) running_clock->waiting_ += running_clock->seconds();
}

}  // namespace kaname::parallel
