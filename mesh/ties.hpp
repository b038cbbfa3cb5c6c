#pragma once

#include <cmath>
#include <optional>

#include "mesh/piece.hpp"

/// Tying opposite sides of a model, so that it repeats for ever.
namespace kaname::mesh {

/// The horizontal axis along which the model is a piece of something endless. Either its section is more than
/// flat layers and stays the same, but for a round lining's facets. Or it is a slice, thin and shorter than
/// it is deep, whose faces cut through more than flat layers, such as one bay of a station. Collective.
std::optional<int> repeating_axis(const parallel::Communicator& comm, const Part& part);

/// Whether a model is at most half as wide along a horizontal axis as along the other, and no wider than
/// `depth`.
bool is_slice(const Bounds& bounds, int axis, double depth = HUGE_VAL);

/// Sets the part's `vertex_images` for the marked axes. Or else changes nothing, and gives the middle of a
/// side face that has no match, in the user's coordinates. The root holds all those sides' faces. Collective.
std::optional<Point> tie_sides(const parallel::Communicator& comm, Part& part, std::array<bool, 2> is_tied);

/// The model and its mirror image in its upper side along an axis, whose two ends then match. Collective.
Piece with_mirror_image(const parallel::Communicator& comm, const Part& part, int axis);

}  // namespace kaname::mesh
