#pragma once

namespace kaname::parallel {

/// The time for which this thread has had a processor since the object was made. Unlike the time on the wall,
/// it does not grow when the machine is busy. There is one at a time, and it makes each `Wait` a little
/// dearer.
class ProcessorTime {
 public:
  ProcessorTime();
  ProcessorTime(const ProcessorTime&) = delete;
  ProcessorTime& operator=(const ProcessorTime&) = delete;
  ~ProcessorTime();

  double seconds() const;
  /// Less those spent spinning in a `Wait`.
  double working_seconds() const { return seconds() - waiting_; }

  static void begin_wait();
  static void end_wait();

 private:
  double start_;
  double waiting_ = 0;
};

}  // namespace kaname::parallel
