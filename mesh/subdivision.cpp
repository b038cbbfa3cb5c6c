#include "mesh/subdivision.hpp"

#include <algorithm>
#include <bit>

#include "mesh/geometry.hpp"
#include "mesh/quality.hpp"
#include "mesh/topology.hpp"

namespace kaname::mesh {
namespace {

using Four = std::array<Tetrahedron, 4>;
constexpr Four corner_children{{{0, 4, 6, 7}, {4, 1, 5, 8}, {6, 5, 2, 9}, {7, 8, 9, 3}}};
/// Each set surrounds the diagonal between its first two nodes.
constexpr std::array<Four, 3> inner_children{{
    {{{4, 9, 5, 6}, {4, 9, 6, 7}, {4, 9, 7, 8}, {4, 9, 8, 5}}},
    {{{5, 7, 6, 4}, {5, 7, 9, 6}, {5, 7, 8, 9}, {5, 7, 4, 8}}},
    {{{6, 8, 4, 5}, {6, 8, 5, 9}, {6, 8, 9, 7}, {6, 8, 7, 4}}},
}};
constexpr std::array<EdgeSet, 4> corner_to_edges{0b001101, 0b010011, 0b100110, 0b111000};
/// Keeps rounding from breaking ties, so that a moved mesh is split alike.
constexpr double margin = 1e-6;

/// Face f lies opposite corner f.
constexpr EdgeSet edges_of_face(int face) { return all_edges & ~corner_to_edges[face]; }
constexpr int middle_of(int a, int b) {
  return 4 + std::countr_zero(corner_to_edges[a] & corner_to_edges[b]);
}

/// Those of the element's edges that a part of it has whole.
EdgeSet whole_edges(const Tetrahedron& part) {
  EdgeSet edges = all_edges;
  for (int corner = 0; corner < 4; ++corner)
    edges &= part[corner] == corner ? all_edges : ~corner_to_edges[corner];
  return edges;
}

/// Edges of one length are told apart by their direction. It is compiled once, so that all round alike.
[[gnu::noinline]] std::pair<float, double> order_of(const Point& span) {
  return {static_cast<float>(dot(span, span)),
          std::abs(dot(span, {0.7548776662, 0.5698402910, 0.3247179572}))};
}

}  // namespace

Subdivision::Subdivision(const std::array<Point, 4>& corners) {
  std::ranges::copy(corners, nodes_.begin());
  for (int edge = 0; edge < 6; ++edge) {
    const auto [a, b] = edge_to_corners[edge];
    nodes_[4 + edge] = 0.5 * (corners[a] + corners[b]);
    edge_to_order_[edge] = order_of(corners[a] - corners[b]);
  }
  nodes_[Children::centre] = centre(corners);
}

int Subdivision::longest_of(EdgeSet edges) const {
  int longest = std::countr_zero(edges);
  for (int edge = longest + 1; edge < 6; ++edge) {
    if ((edges >> edge & 1) != 0 && edge_to_order_[edge] > edge_to_order_[longest]) longest = edge;
  }
  return longest;
}

// A face with three split edges is cut in four like itself, and any other first at its longest split edge.
bool Subdivision::goes_first(int edge, EdgeSet edges) const {
  for (int face = 0; face < 4; ++face) {
    const EdgeSet in_face = edges & edges_of_face(face);
    if ((in_face >> edge & 1) != 0 && (in_face == edges_of_face(face) || longest_of(in_face) != edge))
      return false;
  }
  return true;
}

// A part keeps each of the element's corners that it has in that corner's place.
bool Subdivision::cut(const Tetrahedron& part, EdgeSet edges, Children& children) const {
  edges &= whole_edges(part);
  if (edges == 0) {
    children.add(part);
    return true;
  }
  for (EdgeSet untried = edges; untried != 0;) {
    const int edge = longest_of(untried);
    untried &= ~(1U << edge);
    if (!goes_first(edge, edges)) continue;
    return std::ranges::all_of(edge_to_corners[edge], [&](int gone) {
      Tetrahedron half = part;
      half[gone] = 4 + edge;
      return cut(half, edges, children);
    });
  }
  const auto* const base =
      std::ranges::find_if(corner_to_edges, [&](EdgeSet rising) { return (edges | rising) == all_edges; });
  if (base == corner_to_edges.end()) return false;
  const auto apex = static_cast<int>(base - corner_to_edges.begin());
  for (const int side : face_to_corners[apex]) {
    const EdgeSet in_side = edges & edges_of_face(side);
    if (in_side == edges_of_face(side) || (*base >> longest_of(in_side) & 1) != 0) return false;
  }
  const auto [a, b, c] = face_to_corners[apex];
  const int ab = middle_of(a, b), bc = middle_of(b, c), ca = middle_of(c, a);
  for (const auto& [p, q, r] :
       {std::array{a, ab, ca}, std::array{ab, b, bc}, std::array{ca, bc, c}, std::array{bc, ca, ab}}) {
    Tetrahedron quarter = part;
    std::tie(quarter[a], quarter[b], quarter[c]) = std::tuple(p, q, r);
    cut(quarter, edges, children);
  }
  return true;
}

Children Subdivision::around_centre(EdgeSet edges) const {
  Children children;
  for (int face = 0; face < 4; ++face) {
    Tetrahedron pyramid{0, 1, 2, 3};
    pyramid[face] = Children::centre;
    cut(pyramid, edges, children);
  }
  children.has_centre = true;
  return children;
}

std::array<Point, 4> Subdivision::corners_of(const Tetrahedron& child) const {
  return {nodes_[child[0]], nodes_[child[1]], nodes_[child[2]], nodes_[child[3]]};
}

// Opposite children of a diagonal are mirror images of each other.
std::pair<int, double> Subdivision::best_diagonal() const {
  std::pair<int, double> best{0, 0};
  for (int k = 0; k < 3; ++k) {
    const double worst =
        std::min(shape(corners_of(inner_children[k][0])), shape(corners_of(inner_children[k][1])));
    if ((1 - margin) * worst > best.second) best = {k, worst};
  }
  return best;
}

int Subdivision::shortest_diagonal() const {
  const auto length = [&](int k) {
    return norm(nodes_[inner_children[k][0][0]] - nodes_[inner_children[k][0][1]]);
  };
  int shortest = 0;
  for (int k = 1; k < 3; ++k) {
    if (length(k) < (1 - margin) * length(shortest)) shortest = k;
  }
  return shortest;
}

Children Subdivision::split(EdgeSet edges, Diagonal diagonal) const {
  Children children;
  if (edges != all_edges) return cut({0, 1, 2, 3}, edges, children) ? children : around_centre(edges);
  for (const Tetrahedron& child : corner_children) children.add(child);
  for (const Tetrahedron& child :
       inner_children[diagonal == Diagonal::shortest ? shortest_diagonal() : best_diagonal().first])
    children.add(child);
  return children;
}

double Subdivision::worst_child(EdgeSet edges, double floor) const {
  double worst = 1;
  const Children children = split(edges);
  for (const Tetrahedron& child : children.all()) {
    const double own = shape(corners_of(child));
    worst = std::min({worst, own, own < 4 * floor ? Subdivision(corners_of(child)).worst_eighth() : 1});
  }
  return worst;
}

EdgeSet Subdivision::completed(EdgeSet edges, double floor) const {
  constexpr double tolerated_square = 2.5;
  // Halving a short edge alone would lengthen the element.
  for (int edge = 0; edge < 6; ++edge) {
    if ((edges >> edge & 1) != 0 &&
        tolerated_square * edge_to_order_[edge].first < edge_to_order_[longest_of(all_edges)].first)
      edges |= longest_edge();
  }
  if (worst_child(edges, floor) >= floor) return edges;
  for (int count = std::popcount(edges) + 1; count < 6; ++count) {
    std::pair<double, EdgeSet> best{floor, 0};
    for (EdgeSet more = edges; more < all_edges; more = (more + 1) | edges) {
      const double worst = std::popcount(more) == count ? worst_child(more, floor) : 0;
      if ((1 - margin) * worst > best.first) best = {worst, more};
    }
    if (best.second != 0) return best.second;
  }
  return all_edges;
}

}  // namespace kaname::mesh
