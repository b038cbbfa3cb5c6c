#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "solver/dynamics/motion_gauges.hpp"
#include "solver/observers/cut.hpp"

namespace kaname::store {
class Archive;
}

namespace kaname::observers {

/// Like `MotionGauges`, for true stresses. Those remember the past through relaxation, so `measure` and
/// `read` must be called once at the start and once after each step.
class StressGauges {
 public:
  /// At a point, the stress and then the strain, in the order of `materials::Tensor`. At a cut, the force and
  /// then the moment with which its front pulls on its back, each along its axis, across it and sideways.
  using Values = std::array<double, 12>;

  StressGauges(const dynamics::State& state, std::span<const Point> points);
  StressGauges(const dynamics::State& state, const std::vector<Cut>& cuts);
  ~StressGauges();

  bool is_inside(std::size_t point) const;
  /// Of the member in each cut.
  const std::vector<double>& areas() const;
  void measure();
  std::vector<Values> read();
  void serialize(store::Archive& archive, const std::string& name);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace kaname::observers
