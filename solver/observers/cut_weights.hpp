#pragma once

#include <span>
#include <vector>

#include "mesh/part.hpp"
#include "solver/materials/material.hpp"
#include "solver/observers/cut.hpp"

/// Section forces by virtual work. With a weight w that is linear in each element, 1 at vertices in front of
/// a cut and 0 behind it, and the step H across the cut itself, the front pulls on the back with
///
///     F = integral of (stress . grad w + density acceleration (w - H)),
///
/// less that of traction (w - H) over the edges where a strip joins the rest of its member, and if asked
/// over the faces where the ground bears on it. The moment has
/// the lever from the cut's middle in the same integrals. Unlike the stresses on the plane, this keeps the
/// balance that the step was solved for, even in a wall that is one element thick.
namespace kaname::observers {

/// The integrals of something times each corner's barycentric coordinate, and times that and the lever.
struct CornerIntegrals {
  double plain[4]{};
  double lever[4][3]{};
};

/// An element's part in a cut, from its volume or from an edge of the strip.
struct CutTerm {
  int cut = 0;
  int element = 0;
  double direction[3]{};    ///< That the stress acts on: grad w, or the edge's normal.
  double left_out[3]{};     ///< On an edge, the cut's `across`: in a thin member, traction that way is mostly
                            ///< spurious.
  CornerIntegrals stress;   ///< Of 1 within the cut's width, or of H - w on its edge.
  CornerIntegrals inertia;  ///< Of density (w - H) within its width.
  bool is_ground = false;   ///< Whether the element only bears on the member.
};

struct CutWeights {
  std::vector<CutTerm> terms;  ///< This rank's, in the order of their cuts.
  std::vector<double> areas;   ///< Of the member in each cut.
};

/// Elements are clipped to a cut's width, but taken whole across it, where a curved member leaves its
/// rectangle. A cut along faces of the mesh takes the layer on its narrower side, or both if they are alike.
/// A narrow strip of a member that goes on alike to both sides takes the mean over two or four elements'
/// width. All ranks give the same cuts, in the user's coordinates. Collective.
CutWeights weigh_cuts(const parallel::Communicator& comm, const mesh::Part& part,
                      std::span<const materials::Material> materials, std::vector<Cut> cuts,
                      bool with_ground = false);

/// Whether the area is that of a member which the cut severs: not nothing, and not more than its rectangle.
bool severs(const Cut& cut, double area);

}  // namespace kaname::observers
