#pragma once

#include <array>
#include <span>
#include <vector>

#include "mesh/mesh.hpp"
#include "parallel/communicator.hpp"

namespace kaname::fem {

/// Finds a mesh's elements by their place, through a grid in plan. The mesh must outlive it.
class Locator {
 public:
  explicit Locator(const mesh::Mesh& mesh);

  /// In ascending order, the elements whose bounds touch a box, or very nearly do.
  std::vector<int> near(const mesh::Bounds& box) const;

 private:
  template <class Visit>
  void for_cells(const mesh::Bounds& box, const Visit& visit) const;

  const mesh::Mesh& mesh_;
  mesh::Bounds whole_;
  double cell_ = 1;
  std::array<int, 2> counts_{1, 1};
  std::vector<std::vector<int>> cell_to_elements_;
};

/// A point in one of this rank's elements.
struct Hit {
  int point = 0;
  int element = 0;
  std::array<double, 4> barycentric{};
  double share = 0;  ///< 1 over the number of elements, on all ranks, that meet at the point.
};

struct Located {
  std::vector<Hit> hits;  ///< In the order of their points.
  std::vector<bool> point_is_inside;
};

/// All ranks give the same points. Collective.
Located locate(const parallel::Communicator& comm, const mesh::Mesh& mesh, std::span<const Point> points);

}  // namespace kaname::fem
