#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace kaname::mesh {

/// An element near a plane that cuts a mesh in a lower side, 0, and an upper side, 1.
struct BandElement {
  static constexpr std::int8_t within = -1;

  std::array<std::int64_t, 4> vertex_ids{};
  /// For each corner, the side on which it lies beyond the band, or `within`.
  std::array<std::int8_t, 4> beyond{};
  std::int8_t side = 0;  ///< Of the plane.
  std::int32_t weight = 1;
  std::array<std::int16_t, 4> costs{};  ///< See `cut_costs`.
};

/// The side of each element, so that the lower one gets `lower_weight` of the band and the cut is cheap.
/// All elements with no corner in the band stay where they are. The result is METIS's if that misses the
/// weight by at most `tolerance` and costs less than the plane, and otherwise the plane's.
std::vector<std::int8_t> redraw_cut(std::span<const BandElement> band, std::int64_t lower_weight,
                                    std::int64_t tolerance);

}  // namespace kaname::mesh
