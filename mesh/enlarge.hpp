#pragma once

#include <span>

#include "mesh/piece.hpp"
#include "mesh/subdivision.hpp"

/// Refinement of a prepared mesh, each rank its own piece. Ids and positions are the same on any number of
/// ranks. All is collective, and throws InputError if a rank gets over `max_elements`.
namespace kaname::mesh {

/// Splits each element in eight. Element e becomes 8e to 8e + 7.
Piece refine(const parallel::Communicator& comm, const Piece& piece,
             Diagonal diagonal = Diagonal::best_shaped);

/// What `refine_to` aims at.
struct Fineness {
  /// The largest size of an element, and the most that they may be high on average.
  std::vector<double> material_to_size;
  /// Of the whole model.
  Bounds bounds;
  double least_shape = 0;

  /// For a piece of the model. No shape is to fall much below the worst that it has.
  Fineness(const parallel::Communicator& comm, const Mesh& mesh, std::vector<double> sizes);
};

/// An element's volume over the most that its size allows.
double excess_of(const Mesh& mesh, std::size_t element, std::span<const double> material_to_size);

/// Splits elements that are too large, and as many around them as it takes to keep the mesh conforming and
/// its shapes at `least_shape`; that is lowered only if it would spread the splits through the model. The
/// pieces are kept roughly in balance on the way.
Piece refine_to(const parallel::Communicator& comm, Piece piece, Fineness fineness,
                std::span<const int> material_weights = {});

}  // namespace kaname::mesh
