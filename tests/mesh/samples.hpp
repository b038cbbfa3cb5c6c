#pragma once

#include <random>

#include "mesh/enlarge.hpp"
#include "mesh/generator.hpp"
#include "mesh/geometry.hpp"
#include "mesh/tiling.hpp"

namespace kaname::mesh {

enum SampleMaterial { clay, rock, concrete };

/// All the tiles on one rank.
inline Mesh tile(const Mesh& mesh, int nx, int ny) {
  return tile(parallel::Communicator::self(), mesh, {nx, ny}, {}).mesh;
}

/// Split in eight on one rank.
inline Mesh refine(const Mesh& mesh) {
  const parallel::Communicator alone = parallel::Communicator::self();
  return refine(alone, scatter(alone, mesh, {})).mesh;
}

/// 24 x 16 m, with 6 m of clay on 7 m of rock.
inline Layout flat_ground(double size = 4) {
  return {{24, 16}, {{clay, 6}, {rock, 7}}, {}, {"clay", "rock", "concrete"}, {size, size, size}};
}

/// The same with a hollow building of 10 x 6 x 9 m, 4 m of which are above the ground.
inline Layout built_ground() {
  Layout layout = flat_ground();
  layout.boxes = {{"building", concrete, {5, 5, -5}, {15, 11, 4}, 1.0}};
  return layout;
}

/// Makes a mesh of `flat_ground` irregular: moves its vertices at random, but within its planes.
inline Mesh shaken(Mesh mesh, double reach) {
  std::mt19937 random(5);
  std::uniform_real_distribution<double> step(-reach, reach);
  for (Point& vertex : mesh.vertices) {
    if (vertex[0] != 0 && vertex[0] != 24) vertex[0] += step(random);
    if (vertex[1] != 0 && vertex[1] != 16) vertex[1] += step(random);
    if (vertex[2] != 0 && vertex[2] != -6 && vertex[2] != -13) vertex[2] += step(random);
  }
  return mesh;
}

/// To map coordinates, as a surveyor's model has.
inline Mesh moved_far(Mesh mesh) {
  for (Point& vertex : mesh.vertices) vertex = vertex + Point{5e5, 4e6, 0};
  return mesh;
}

}  // namespace kaname::mesh
