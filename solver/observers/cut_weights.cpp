#include "solver/observers/cut_weights.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <numeric>

#include "parallel/numbering.hpp"
#include "solver/fem/body.hpp"
#include "solver/fem/locator.hpp"

namespace kaname::observers {
namespace {

using Piece = std::array<Point, 4>;

/// The parts of the pieces where `direction . x <= limit`.
std::vector<Piece> clip(const std::vector<Piece>& pieces, const Point& direction, double limit) {
  std::vector<Piece> kept;
  const auto beyond = [&](const Point& x) { return dot(direction, x) - limit; };
  const auto keep_prism = [&](const std::array<Point, 6>& p) {
    for (int k = 0; k < 3; ++k) kept.push_back({p[k], p[k + 1], p[k + 2], p[k + 3]});
  };
  for (Piece c : pieces) {
    std::ranges::sort(c, {}, beyond);
    const auto on = [&](int i, int j) {
      return c[i] + beyond(c[i]) / (beyond(c[i]) - beyond(c[j])) * (c[j] - c[i]);
    };
    if (beyond(c[0]) >= 0) continue;
    if (beyond(c[3]) <= 0) {
      kept.push_back(c);
    } else if (beyond(c[2]) < 0) {
      keep_prism({c[0], c[1], c[2], on(0, 3), on(1, 3), on(2, 3)});
    } else if (beyond(c[1]) < 0) {
      keep_prism({c[0], on(0, 2), on(0, 3), c[1], on(1, 2), on(1, 3)});
    } else {
      kept.push_back({c[0], on(0, 1), on(0, 2), on(0, 3)});
    }
  }
  return kept;
}

/// A slice `gap` thick that stands for the plane `normal . x = limit`: beyond it, and clear of faces in it.
std::vector<Piece> slice_beyond(const std::vector<Piece>& pieces, const Point& normal, double limit,
                                double gap) {
  return clip(clip(pieces, normal, limit + 2 * gap), -1 * normal, -limit - gap);
}

/// An element, with positions from a cut's middle.
struct CutElement {
  CutElement(const mesh::Mesh& mesh, int element, const Cut& cut)
      : cut(cut), corners(mesh.corners(element)), shape(corners) {
    for (Point& corner : corners) corner = corner - cut.at;
  }

  static double tolerance(const Cut& cut) { return 1e-4 * std::min(cut.thickness, cut.width); }

  /// w at the corners, given that at vertices in the cut's plane.
  std::array<double, 4> weights(double in_plane) const {
    std::array<double, 4> w{};
    for (int v = 0; v < 4; ++v) {
      const double ahead = dot(cut.axis, corners[v]);
      w[v] = std::abs(ahead) <= tolerance(cut) ? in_plane : ahead > 0 ? 1 : 0;
    }
    return w;
  }

  Point gradient(const std::array<double, 4>& w) const {
    Point sum{};
    for (int v = 1; v < 4; ++v) sum = sum + (w[v] - w[0]) * shape.gradients[v];
    return sum;
  }

  /// Adds the integrals, over pieces of the element, of the linear function with `values` at its corners.
  void integrate(const std::vector<Piece>& pieces, const std::array<double, 4>& values, double scale,
                 CornerIntegrals& sums) const {
    const double apart = std::sqrt(0.2);  // The four-point rule of degree 2.
    for (const Piece& piece : pieces) {
      for (const Point& nearest : piece) {
        const Point x = apart * nearest + (1 - apart) / 4 * (piece[0] + piece[1] + piece[2] + piece[3]);
        std::array<double, 4> l{};
        for (int v = 0; v < 4; ++v) l[v] = 1 + dot(shape.gradients[v], x - corners[v]);
        const double weight = scale * std::abs(mesh::signed_volume(piece)) / 4 *
                              std::inner_product(l.begin(), l.end(), values.begin(), 0.0);
        for (int v = 0; v < 4; ++v) {
          sums.plain[v] += weight * l[v];
          for (int c = 0; c < 3; ++c) sums.lever[v][c] += weight * l[v] * x[c];
        }
      }
    }
  }

  /// Likewise for w - H.
  void integrate_excess(const std::vector<Piece>& pieces, const std::array<double, 4>& w, double scale,
                        CornerIntegrals& sums) const {
    integrate(pieces, w, scale, sums);
    integrate(clip(pieces, -1 * cut.axis, 0), {1, 1, 1, 1}, -scale, sums);
  }

  const Cut& cut;
  Piece corners;
  fem::Shape shape;
};

mesh::Bounds box_around(const Cut& cut) {
  const Point sideways = cross(cut.axis, cut.across);
  Point reach{};
  for (int c = 0; c < 3; ++c) {
    reach[c] = (cut.thickness * std::abs(cut.across[c]) + cut.width * std::abs(sideways[c])) / 2 +
               CutElement::tolerance(cut);
  }
  // A box on the rectangle alone would miss, on an oblique cut, elements whose other parts are within the
  // width.
  reach = reach + std::max(cut.thickness, cut.width) * Point{1, 1, 1};
  return {cut.at - reach, cut.at + reach};
}

/// Whether an element comes within `half_length` of the cut's middle, along a direction.
bool reaches(const Piece& corners, const Cut& cut, const Point& direction, double half_length) {
  const auto along = [&](int v) { return dot(direction, corners[v] - cut.at); };
  const auto [low, high] = std::minmax({along(0), along(1), along(2), along(3)});
  return std::max(low, -high) <= half_length + CutElement::tolerance(cut);
}

bool touches_cut(const Piece& corners, const Cut& cut, const mesh::Bounds& box) {
  const Point half = 0.5 * (box.max - box.min);
  return reaches(corners, cut, cut.axis, 0) && reaches(corners, cut, cut.across, cut.thickness / 2) &&
         reaches(corners, cut, cross(cut.axis, cut.across), cut.width / 2) &&
         reaches(corners, cut, {1, 0, 0}, half[0]) && reaches(corners, cut, {0, 1, 0}, half[1]) &&
         reaches(corners, cut, {0, 0, 1}, half[2]);
}

/// Cuts that follow each other closely, as round a ring, share one search.
std::vector<std::vector<int>> touching_elements(const mesh::Mesh& mesh, const fem::Locator& locator,
                                                std::span<const Cut> cuts) {
  std::vector<std::vector<int>> cut_to_elements;
  while (!cuts.empty()) {
    const Cut& first = cuts[0];
    const auto is_apart = [&](const Cut& cut) {
      return cut.material != first.material || norm(cut.at - first.at) > 1.01 * first.width;
    };
    const std::span<const Cut> close(cuts.begin(), std::ranges::find_if(cuts, is_apart));
    mesh::Bounds whole = box_around(first);
    for (const Cut& cut : close) {
      const mesh::Bounds box = box_around(cut);
      for (int c = 0; c < 3; ++c)
        std::tie(whole.min[c], whole.max[c]) =
            std::pair(std::min(whole.min[c], box.min[c]), std::max(whole.max[c], box.max[c]));
    }
    std::vector<int> near = locator.near(whole);
    std::erase_if(
        near, [&](int e) { return first.material >= 0 && mesh.element_to_material[e] != first.material; });
    for (const Cut& cut : close) {
      const mesh::Bounds box = box_around(cut);
      std::ranges::copy_if(near, std::back_inserter(cut_to_elements.emplace_back()),
                           [&](int e) { return touches_cut(mesh.corners(e), cut, box); });
    }
    cuts = cuts.subspan(close.size());
  }
  return cut_to_elements;
}

/// Leaves each cut the elements of the stiffest material that it has.
void keep_members(const parallel::Communicator& comm, const mesh::Mesh& mesh,
                  std::span<const materials::Material> materials, const std::vector<Cut>& cuts,
                  std::vector<std::vector<int>>& cut_to_elements) {
  const auto stiffness = [&](int e) { return materials[mesh.element_to_material[e]].shear_modulus(); };
  std::vector<double> stiffest(cuts.size());
  for (std::size_t k = 0; k < cuts.size(); ++k) {
    for (const int e : cut_to_elements[k]) stiffest[k] = std::max(stiffest[k], stiffness(e));
  }
  comm.max(stiffest);
  for (std::size_t k = 0; k < cuts.size(); ++k) {
    std::erase_if(cut_to_elements[k], [&](int e) { return stiffness(e) < stiffest[k]; });
  }
}

/// The w of vertices in each cut's plane: 0 takes the layer in front, and 1 that behind. Where a wall ends in
/// a slab, only the wall's side is severed.
std::vector<double> choose_sides(const parallel::Communicator& comm, const mesh::Mesh& mesh,
                                 const std::vector<Cut>& cuts,
                                 const std::vector<std::vector<int>>& cut_to_elements) {
  std::vector<double> areas(2 * cuts.size());
  for (std::size_t k = 0; k < cuts.size(); ++k) {
    for (const int e : cut_to_elements[k]) {
      const CutElement element(mesh, e, cuts[k]);
      for (int side = 0; side < 2; ++side) {
        areas[2 * k + side] +=
            element.shape.volume * dot(cuts[k].axis, element.gradient(element.weights(side)));
      }
    }
  }
  comm.sum(areas);
  std::vector<double> sides;
  for (std::size_t k = 0; k < cuts.size(); ++k) {
    const double front = areas[2 * k];
    const double back = areas[2 * k + 1];
    const double noise = 1e-6 * (front + back);
    const bool takes_front = back <= noise || (front > noise && front < back);
    sides.push_back(std::abs(front - back) <= noise ? 0.5 : takes_front ? 0 : 1);
  }
  return sides;
}

/// Drops the elements past a strip's edge that lie to one side of the member, as the next wall does at a
/// corner. Their face on the edge is free, so its traction is all error, and has a long lever.
void drop_branches(const parallel::Communicator& comm, const mesh::Mesh& mesh, const std::vector<Cut>& cuts,
                   const std::vector<double>& sides, std::vector<std::vector<int>>& cut_to_elements) {
  const auto span_across = [](const CutElement& element) {
    const auto across = [&](const Point& x) { return dot(element.cut.across, x); };
    const auto [low, high] = std::ranges::minmax(element.corners, {}, across);
    return std::pair{across(low), across(high)};
  };
  // How far the member goes within each cut's width, against `across` and along it.
  std::vector<double> extents(2 * cuts.size(), std::numeric_limits<double>::lowest());
  for (std::size_t k = 0; k < cuts.size(); ++k) {
    const Point sideways = cross(cuts[k].axis, cuts[k].across);
    for (const int e : cut_to_elements[k]) {
      const CutElement element(mesh, e, cuts[k]);
      if (!reaches(mesh.corners(e), cuts[k], sideways,
                   cuts[k].width / 2 - 2 * CutElement::tolerance(cuts[k])))
        continue;
      if (norm(element.gradient(element.weights(sides[k]))) == 0) continue;
      const auto [low, high] = span_across(element);
      extents[2 * k] = std::max(extents[2 * k], -low);
      extents[2 * k + 1] = std::max(extents[2 * k + 1], high);
    }
  }
  comm.max(extents);
  for (std::size_t k = 0; k < cuts.size(); ++k) {
    const double tolerance = CutElement::tolerance(cuts[k]);
    std::erase_if(cut_to_elements[k], [&](int e) {
      const auto [low, high] = span_across(CutElement(mesh, e, cuts[k]));
      return -high > extents[2 * k] - tolerance || low > extents[2 * k + 1] - tolerance;
    });
  }
}

/// `blank` names the cut and the element.
void add_element(const CutElement& element, double side, double density, const CutTerm& blank,
                 CutWeights& weights) {
  const Cut& cut = element.cut;
  const std::array<double, 4> w = element.weights(side);
  const Point gradient = element.gradient(w);
  if (norm(gradient) == 0) return;
  const auto add_term = [&](const Point& direction) -> CutTerm& {
    CutTerm& term = weights.terms.emplace_back(blank);
    std::ranges::copy(direction, term.direction);
    return term;
  };
  const double gap = CutElement::tolerance(cut);
  const Point sideways = cross(cut.axis, cut.across);
  std::vector<Piece> pieces{element.corners};
  for (const Point& outward : {sideways, -1 * sideways}) {
    pieces = clip(pieces, outward, cut.width / 2);
    const std::vector<Piece> edge = slice_beyond({element.corners}, outward, cut.width / 2, gap);
    if (edge.empty()) continue;
    CutTerm& on_edge = add_term(outward);
    std::ranges::copy(cut.across, on_edge.left_out);
    element.integrate_excess(edge, w, -1 / gap, on_edge.stress);
  }
  if (pieces.empty()) return;
  CutTerm& term = add_term(gradient);
  element.integrate(pieces, {1, 1, 1, 1}, 1, term.stress);
  element.integrate_excess(pieces, w, density, term.inertia);
  for (const Piece& piece : slice_beyond(pieces, side < 1 ? cut.axis : -1 * cut.axis, 0, gap)) {
    weights.areas[blank.cut] += std::abs(mesh::signed_volume(piece)) / gap;
  }
}

/// The face of an element that is opposite a corner, for one cut.
struct CutFace {
  CutFace() = default;
  CutFace(const mesh::Part& part, int cut, int element, int opposite)
      : material(part.mesh.element_to_material[element]) {
    key[0] = cut;
    for (int k = 1; k < 4; ++k) key[k] = part.vertex_ids[part.mesh.elements[element][(opposite + k) % 4]];
    std::sort(key.begin() + 1, key.end());
  }

  std::array<std::int64_t, 4> key{};
  int material = 0;
};

/// The faces of all ranks' terms that no two of a rank's share, by their keys.
std::vector<CutFace> outer_faces(const parallel::Communicator& comm, const mesh::Part& part,
                                 const std::vector<CutTerm>& terms) {
  std::map<decltype(CutFace::key), std::optional<CutFace>> key_to_face;
  for (std::size_t t = 0; t < terms.size(); ++t) {
    if (t > 0 && terms[t - 1].cut == terms[t].cut && terms[t - 1].element == terms[t].element) continue;
    for (int v = 0; v < 4; ++v) {
      const CutFace face(part, terms[t].cut, terms[t].element, v);
      if (const auto [place, is_new] = key_to_face.emplace(face.key, face); !is_new) place->second.reset();
    }
  }
  parallel::PerRank<CutFace> mail;
  for (const auto& [key, face] : key_to_face) {
    if (face) mail[0].push_back(*face);
  }
  std::vector<CutFace> faces = parallel::concatenate(comm.exchange(mail));
  std::ranges::sort(faces, {}, &CutFace::key);
  comm.broadcast(faces);
  return faces;
}

/// The traction comes from the ground's side, where stress is smooth.
void add_ground(const parallel::Communicator& comm, const mesh::Part& part, const fem::Locator& locator,
                std::vector<Cut> cuts, const std::vector<double>& sides, std::vector<CutTerm>& terms) {
  const std::vector<CutFace> faces = outer_faces(comm, part, terms);
  for (Cut& cut : cuts) cut.material = -1;
  const std::vector<std::vector<int>> cut_to_elements = touching_elements(part.mesh, locator, cuts);
  for (int k = 0; k < std::ssize(cuts); ++k) {
    const Point sideways = cross(cuts[k].axis, cuts[k].across);
    const double gap = CutElement::tolerance(cuts[k]), reach = cuts[k].width / 2;
    for (std::size_t i = 0; i < 4 * cut_to_elements[k].size(); ++i) {
      const int e = cut_to_elements[k][i / 4], opposite = static_cast<int>(i % 4);
      const CutFace face(part, k, e, opposite);
      const auto member = std::ranges::lower_bound(faces, face.key, {}, &CutFace::key);
      if (member == faces.end() || member->key != face.key || member->material == face.material) continue;
      const CutElement element(part.mesh, e, cuts[k]);
      const Point normal = 1 / norm(element.shape.gradients[opposite]) * element.shape.gradients[opposite];
      const std::vector<Piece> skin =
          slice_beyond(clip(clip({element.corners}, sideways, reach), -1 * sideways, reach), normal,
                       dot(normal, element.corners[(opposite + 1) % 4]), gap);
      CutTerm& term = terms.emplace_back(CutTerm{.cut = k, .element = e, .is_ground = true});
      std::ranges::copy(normal, term.direction);
      element.integrate_excess(skin, element.weights(sides[k]), -1 / gap, term.stress);
    }
  }
}

CutWeights weigh_as_given(const parallel::Communicator& comm, const mesh::Part& part,
                          const fem::Locator& locator, std::span<const materials::Material> materials,
                          const std::vector<Cut>& cuts, bool with_ground) {
  const mesh::Mesh& mesh = part.mesh;
  std::vector<std::vector<int>> cut_to_elements = touching_elements(mesh, locator, cuts);
  keep_members(comm, mesh, materials, cuts, cut_to_elements);
  const std::vector<double> sides = choose_sides(comm, mesh, cuts, cut_to_elements);
  drop_branches(comm, mesh, cuts, sides, cut_to_elements);

  CutWeights weights{.areas = std::vector(cuts.size(), 0.0)};
  for (int k = 0; k < std::ssize(cuts); ++k) {
    for (const int e : cut_to_elements[k]) {
      add_element(CutElement(mesh, e, cuts[k]), sides[k], materials[mesh.element_to_material[e]].density,
                  {k, e}, weights);
    }
  }
  comm.sum(weights.areas);
  if (with_ground) add_ground(comm, part, locator, cuts, sides, weights.terms);
  return weights;
}

/// At a member's end, its own layer would miss the ground's load on half of that. So w is 1 at just the end's
/// vertices, and the ground's elements behind them count too: the force is then all that the front puts in
/// there.
void add_end(const mesh::Mesh& mesh, const fem::Locator& locator,
             std::span<const materials::Material> materials, Cut cut, int number,
             std::vector<CutTerm>& terms) {
  cut.material = -1;
  const std::vector<std::vector<int>> touching = touching_elements(mesh, locator, {&cut, 1});
  for (const int e : touching[0]) {
    const CutElement element(mesh, e, cut);
    std::array<double, 4> w{};
    double ahead = 0;
    for (int v = 0; v < 4; ++v) {
      const Point& at = element.corners[v];
      w[v] = std::abs(dot(cut.axis, at)) <= CutElement::tolerance(cut) && norm(at) <= cut.width / 2 ? 1 : 0;
      ahead += dot(cut.axis, at);
    }
    if (ahead > 0 || std::ranges::max(w) == 0) continue;
    CutTerm& term = terms.emplace_back(CutTerm{number, e});
    std::ranges::copy(element.gradient(w), term.direction);
    element.integrate({element.corners}, {1, 1, 1, 1}, 1, term.stress);
    element.integrate({element.corners}, w, materials[mesh.element_to_material[e]].density, term.inertia);
  }
}

/// A part of an element has parasitic shear, which cancels over two of them: the period of a mirrored grid.
std::vector<Cut> widened(const parallel::Communicator& comm, const mesh::Mesh& mesh, std::vector<Cut> cuts,
                         const std::vector<CutTerm>& terms) {
  std::vector<double> periods(cuts.size());
  for (const CutTerm& term : terms) {
    if (term.is_ground) continue;
    const Point sideways = cross(cuts[term.cut].axis, cuts[term.cut].across);
    const auto [low, high] =
        std::ranges::minmax(mesh.corners(term.element), {}, [&](const Point& x) { return dot(sideways, x); });
    periods[term.cut] = std::max(periods[term.cut], 2 * dot(sideways, high - low));
  }
  comm.max(periods);
  for (std::size_t k = 0; k < cuts.size(); ++k) {
    if (cuts[k].width < 2 * periods[k])
      cuts[k].width = periods[k] * std::ceil(cuts[k].width / periods[k] - 1e-6);
  }
  return cuts;
}

/// Makes a widened strip's term that of the strip, exactly so where stresses are linear along its width.
void narrow(CutTerm& term, const Point& sideways, double ratio) {
  for (CornerIntegrals* integrals : {&term.stress, &term.inertia}) {
    for (int v = 0; v < 4; ++v) {
      double* lever = integrals->lever[v];
      const double excess = (1 - ratio * ratio) * dot(sideways, {lever[0], lever[1], lever[2]});
      for (int c = 0; c < 3; ++c) lever[c] = ratio * (lever[c] - excess * sideways[c]);
      integrals->plain[v] *= ratio;
    }
  }
}

}  // namespace

CutWeights weigh_cuts(const parallel::Communicator& comm, const mesh::Part& part,
                      std::span<const materials::Material> materials, std::vector<Cut> cuts,
                      bool with_ground) {
  if (cuts.empty()) return {};
  for (Cut& cut : cuts) cut.at = cut.at - part.origin;
  const fem::Locator locator(part.mesh);
  CutWeights weights = weigh_as_given(comm, part, locator, materials, cuts, with_ground);
  const std::vector<Cut> wide_cuts = widened(comm, part.mesh, cuts, weights.terms);
  const CutWeights wide = weigh_as_given(comm, part, locator, materials, wide_cuts, with_ground);

  const auto ratio = [&](int k) { return weights.areas[k] / wide.areas[k]; };
  const auto goes_on_alike = [&](int k) {
    return std::abs(ratio(k) * wide_cuts[k].width / cuts[k].width - 1) < 0.03;
  };
  std::erase_if(weights.terms, [&](const CutTerm& term) { return goes_on_alike(term.cut); });
  for (const CutTerm& term : wide.terms) {
    if (!goes_on_alike(term.cut)) continue;
    narrow(weights.terms.emplace_back(term), cross(cuts[term.cut].axis, cuts[term.cut].across),
           ratio(term.cut));
  }
  std::erase_if(weights.terms, [&](const CutTerm& term) { return cuts[term.cut].is_at_end; });
  for (int k = 0; k < std::ssize(cuts); ++k) {
    if (cuts[k].is_at_end) add_end(part.mesh, locator, materials, cuts[k], k, weights.terms);
  }
  std::ranges::stable_sort(weights.terms, {}, &CutTerm::cut);
  return weights;
}

bool severs(const Cut& cut, double area) {
  const double rectangle = cut.thickness * cut.width;
  return area > 1e-6 * rectangle && area < 1.2 * rectangle;
}

}  // namespace kaname::observers
