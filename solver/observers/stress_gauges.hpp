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

  /// What gravity alone gives each gauge, and `read` leaves out. On the root; empty without gravity.
  const std::vector<Values>& at_rest() const;

  /// Of sand at a point.
  struct Pores {
    double ratio = 0;  ///< The excess pore pressure, over the effective stress at rest.
    double push = 0;   ///< With gravity, how far that has raised the horizontal compression; not in `read`.
  };
  /// At the last `read`.
  const std::vector<Pores>& pores() const;

  void serialize(store::Archive& archive, const std::string& name);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace kaname::observers
