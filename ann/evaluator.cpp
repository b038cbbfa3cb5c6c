#include "ann/evaluator.hpp"

#include <cmath>

namespace kaname::ann {
namespace {

using precision::Array;
using precision::for_range;

int entries_for(std::size_t rows) { return static_cast<int>((rows + entry_rows - 1) / entry_rows); }

/// Of a unit's value for a row, in a layer of `width` units.
KOKKOS_INLINE_FUNCTION int place(int width, int row, int unit) {
  return (row / entry_rows * (width + 1) + unit) * entry_rows + row % entry_rows;
}

/// Runs `kernel(place)` for all units and rows of the first entries.
template <class Kernel>
void for_units(const char* label, int entries, int width, const Kernel& kernel) {
  for_range(
      label, 0, entries * width, KOKKOS_LAMBDA(int i) {
        const int first = place(width, i / width * entry_rows, i % width);
        for (int row = 0; row < entry_rows; ++row) kernel(first + row);
      });
}

void activate(int entries, int width, const Array<double>& values) {
  for_units(
      "activate", entries, width, KOKKOS_LAMBDA(int i) { values(i) /= 1 + fabs(values(i)); });
}

void scale_by_slope(int entries, int width, const Array<double>& values, const Array<double>& errors) {
  for_units(
      "activation slope", entries, width,
      KOKKOS_LAMBDA(int i) { errors(i) *= (1 - fabs(values(i))) * (1 - fabs(values(i))); });
}

/// Spare rows of the last entry become zero.
template <class T>
void fill_layer(std::span<const T> rows, int width, const Array<double>& layer) {
  const Array<T> staged = precision::upload("staged rows", std::vector<T>(rows.begin(), rows.end()));
  for_range(
      "fill layer", 0, entries_for(rows.size() / width) * entry_rows * width, KOKKOS_LAMBDA(int i) {
        layer(place(width, i / width, i % width)) = i < staged.size() ? staged(i) : 0;
      });
}

std::vector<double> add_parts(int entries, int count, const Array<double>& parts) {
  const Array<double> total("gradient", count);
  for_range(
      "add gradients", 0, count, KOKKOS_LAMBDA(int p) {
        for (std::size_t entry = 0; entry < entries; ++entry)
          total(p) += 0x1p-32 * rint(0x1p32 * parts(entry * count + p));
      });
  return precision::download(total);
}

}  // namespace

std::vector<int> layer_starts(const std::vector<int>& widths) {
  std::vector<int> starts{0};
  for (std::size_t l = 1; l < widths.size(); ++l)
    starts.push_back(starts.back() + widths[l] * (widths[l - 1] + 1));
  return starts;
}

Evaluator::Evaluator(std::vector<int> widths, int capacity)
    : widths_(std::move(widths)), starts_(layer_starts(widths_)), entries_(entries_for(capacity)) {
  for (const int width : widths_) {
    values_.emplace_back("unit values", entries_ * (width + 1) * entry_rows);
    errors_.emplace_back("unit errors", values_.back().size());
    Kokkos::deep_copy(values_.back(), 1);
  }
}

void Evaluator::set_parameters(const std::vector<double>& parameters) {
  parameters_ = precision::upload("parameters", parameters);
}

Matrices Evaluator::of_layer(const std::vector<Array<double>>& arrays, int layer) const {
  return {arrays[layer].data(), widths_[layer] + 1, entry_rows, (widths_[layer] + 1) * entry_rows};
}

Matrices Evaluator::weights(const Array<double>& array, std::ptrdiff_t entry_stride, int layer) const {
  return {array.data() + starts_[layer], widths_[layer + 1], widths_[layer] + 1, entry_stride};
}

std::vector<double> Evaluator::outputs(std::span<const float> rows) {
  std::vector<double> result(rows.size() / widths_[0]);
  const int entries = entries_for(result.size());
  fill_layer(rows, widths_[0], values_[0]);
  for (int l = 0; l + 1 < widths_.size(); ++l) {
    if (l > 0) activate(entries, widths_[l], values_[l]);
    multiply(entries, weights(parameters_, 0, l), of_layer(values_, l),
             of_layer(values_, l + 1).first_rows(widths_[l + 1]), split);
  }
  const std::vector<double> last = precision::download(values_.back());
  for (int row = 0; row < result.size(); ++row) result[row] = last[place(1, row, 0)];
  return result;
}

std::vector<double> Evaluator::gradient(std::span<const float> rows, std::span<const float> targets) {
  const int count = starts_.back();
  const int entries = entries_for(targets.size());
  if (parts_.size() == 0) parts_ = Array<double>("gradient parts", std::size_t{1} * entries_ * count);
  std::vector<double> slopes = outputs(rows);
  for (std::size_t row = 0; row < slopes.size(); ++row) slopes[row] = 2 * (slopes[row] - targets[row]);
  fill_layer<double>(slopes, 1, errors_.back());
  for (int l = static_cast<int>(widths_.size()) - 2; l >= 0; --l) {
    const Matrices above = of_layer(errors_, l + 1).first_rows(widths_[l + 1]);
    multiply(entries, above, of_layer(values_, l).transposed(), weights(parts_, count, l), split);
    if (l == 0) break;
    multiply(entries, weights(parameters_, 0, l).transposed(), above,
             of_layer(errors_, l).first_rows(widths_[l]), split);
    scale_by_slope(entries, widths_[l], values_[l], errors_[l]);
  }
  return add_parts(entries, count, parts_);
}

}  // namespace kaname::ann
