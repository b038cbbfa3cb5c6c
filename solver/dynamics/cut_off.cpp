#include "solver/dynamics/cut_off.hpp"

#include <fmt/core.h>

#include <Eigen/Cholesky>
#include <complex>
#include <numbers>

#include "precision/loops.hpp"
#include "solver/dynamics/node_serializer.hpp"
#include "solver/dynamics/state.hpp"
#include "solver/dynamics/stick_serializer.hpp"

namespace kaname::dynamics {
namespace {

using Complex = std::complex<double>;
using Filter = Kokkos::Array<CutOff::Resonance, CutOff::resonances>;

/// Weighs the resonances, by least squares, to a pure delay with the gain 1 / (1 + f^10), where f counts in
/// cut-off frequencies. The poles are those that fit best with a delay of one such period.
Filter fit_filter(double cycles_per_step, int delay) {
  constexpr std::array<Complex, CutOff::resonances> poles{{{-0.62, 0.23}, {-0.51, 0.69}, {-0.27, 0.97}}};
  constexpr int samples = 241;
  const double turn = 2 * std::numbers::pi * cycles_per_step;
  using Row = Eigen::Vector<Complex, 2 * CutOff::resonances>;
  Eigen::Matrix<double, Row::SizeAtCompileTime, Row::SizeAtCompileTime> normal = decltype(normal)::Zero();
  Eigen::Vector<double, Row::SizeAtCompileTime> right = decltype(right)::Zero();
  for (int i = 0; i < samples; ++i) {
    const double f = std::min(0.5 / cycles_per_step, 6.0) * i / (samples - 1);
    const Complex back = std::polar(1.0, -turn * f);
    Row row;
    for (int r = 0; r < CutOff::resonances; ++r) {
      const Complex pole = std::exp(turn * poles[r]);
      const Complex own = 0.5 / (1.0 - pole * back), mirrored = 0.5 / (1.0 - std::conj(pole) * back);
      row[2 * r] = own + mirrored;
      row[2 * r + 1] = Complex(0, 1) * (own - mirrored);
    }
    // Low frequencies count most, and a steady acceleration must pass as it is.
    const double weight = (i == 0 ? 1e4 : 1) * std::pow(0.003 + std::pow(std::min(f, 1.0), 4), -1.5);
    normal += weight * (row.conjugate() * row.transpose()).real();
    right += weight * (row.conjugate() * std::polar(1 / (1 + std::pow(f, 10)), -turn * f * delay)).real();
  }
  const decltype(right) weights = normal.ldlt().solve(right);
  Filter filter{};
  for (int r = 0; r < CutOff::resonances; ++r) {
    const Complex pole = std::exp(turn * poles[r]);
    filter[r] = {{pole.real(), pole.imag()}, {weights[2 * r], weights[2 * r + 1]}};
  }
  return filter;
}

CutOff::Channel make_channel(int items) {
  CutOff::Channel channel{.output = {"reported acceleration", items}};
  for (int m = 0; m < 2 * CutOff::resonances; ++m) channel.memories[m] = {"cut-off memory", items};
  return channel;
}

/// Takes in `input` plus `offset`. The output is multiplied by `shown`.
void pass_through(const Filter& filter, const precision::Field<double>& input, const Point& offset,
                  double shown, const CutOff::Channel& channel) {
  const auto base = precision::bit_cast<precision::Triple<double>>(offset);
  const auto memories = channel.memories;
  const precision::Field<double> output = channel.output;
  precision::for_lanes<double>(
      "cut off", input.items(), KOKKOS_LAMBDA(int i) {
        auto total = input.load(i);
        for (int c = 0; c < 3; ++c) total[c] += base[c];
        decltype(total) sum{};
        for (int r = 0; r < CutOff::resonances; ++r) {
          const CutOff::Resonance& one = filter[r];
          const auto last_real = memories[2 * r].load(i), last_imaginary = memories[2 * r + 1].load(i);
          const auto real = last_real * one.pole[0] - last_imaginary * one.pole[1] + total;
          const auto imaginary = last_real * one.pole[1] + last_imaginary * one.pole[0];
          memories[2 * r].store(i, real);
          memories[2 * r + 1].store(i, imaginary);
          sum = sum + real * one.weight[0] - imaginary * one.weight[1];
        }
        output.store(i, sum * shown);
      });
}

}  // namespace

CutOff::CutOff(const State& state, std::optional<double> frequency) : state_(state) {
  constexpr double least_cycles = 1e-3, most_cycles = 0.45;
  const double step = state.model.problem.step;
  if (!frequency || *frequency * step > most_cycles) return;
  frequency_ = std::max(*frequency, least_cycles / step);
  delay_ = static_cast<int>(std::lround(1 / (*frequency_ * step)));
  filter_ = fit_filter(*frequency_ * step, delay_);
  nodes_ = make_channel(state.model.level.nodes());
  if (state.sticks) floors_ = make_channel(state.sticks->rows());
}

const precision::Field<double>& CutOff::field() const {
  return frequency_ ? nodes_.output : state_.acceleration;
}
Point CutOff::base() const { return frequency_ ? Point{} : state_.base.acceleration; }

const precision::Field<double>& CutOff::floors() const {
  return frequency_ ? floors_.output : state_.sticks->motion(2);
}

void CutOff::take() {
  ++taken_;
  if (!frequency_) return;
  const double shown = step() < 0 ? 0 : 1;
  pass_through(filter_, state_.acceleration, state_.base.acceleration, shown, nodes_);
  if (state_.sticks) pass_through(filter_, state_.sticks->motion(2), {}, shown, floors_);
}

void CutOff::serialize(store::Archive& archive) {
  taken_ = state_.steps_done + 1;
  if (!frequency_) return;
  NodeSerializer nodes(archive, state_.model);
  for (int m = 0; m < 2 * resonances; ++m)
    nodes.serialize_whole(fmt::format("cut_off/memory_{}", m), nodes_.memories[m]);
  if (!state_.sticks) return;
  StickSerializer rows(archive, state_.model, *state_.sticks);
  for (int m = 0; m < 2 * resonances; ++m)
    rows.serialize_field(fmt::format("cut_off/floors_{}", m), floors_.memories[m]);
}

}  // namespace kaname::dynamics
