#include "app/study/models.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "app/study/models_distortion.hpp"
#include "app/study/models_district.hpp"
#include "core/random.hpp"
#include "mesh/generator.hpp"
#include "mesh/prepare.hpp"

namespace kaname::study {
namespace {

struct Site {
  /// Returns the material's number.
  int add_material(double vs, double poisson, double density, double element_size) {
    const std::string name = fmt::format("material {}", materials.size());
    materials.push_back({name, vs, vs * std::sqrt((2 - 2 * poisson) / (1 - 2 * poisson)), density, 0.02});
    layout.material_names.push_back(name);
    layout.material_to_size.push_back(element_size);
    return static_cast<int>(materials.size()) - 1;
  }
  void add_box(int material, const Point& min, const Point& max, std::optional<double> wall = {}) {
    layout.boxes.push_back({"box", material, min, max, wall});
  }

  mesh::Layout layout;
  std::vector<materials::Material> materials;
  double step = 0.01;
  dynamics::MotionKind kind = dynamics::MotionKind::outcrop;
  std::function<void(mesh::Mesh&)> distort = [](mesh::Mesh& mesh) { shift_vertices(mesh, 1, {0, 0.3}, 1); };
};

ModelSource source_of(const std::string& name, const Site& site) {
  return {name,
          [=](const parallel::Communicator& comm) {
            mesh::Mesh whole;
            comm.on_root([&] {
              whole = mesh::generate(site.layout);
              site.distort(whole);
              mesh::prepare(whole, name);
            });
            return dynamics::Problem{.part = mesh::distribute(comm, std::move(whole)),
                                     .materials = site.materials,
                                     .step = site.step,
                                     .kind = site.kind};
          },
          true};
}

/// Its faces lie a whole number of cells from the ground's, or a wall further in, so no slivers arise.
void add_random_box(Site& site, Random& random, double cell, const std::array<int, 3>& cells, double wall) {
  const bool is_concrete = random.uniform() < 0.7;
  const double vs = is_concrete ? random.uniform(1500, 3000) : random.log_uniform(200, 1500);
  const double poisson = random.uniform(0.15, 0.3);
  const double density = is_concrete ? 2400 : random.uniform(300, 2400);
  const int material = site.add_material(vs, poisson, density, cell * (random.uniform() < 0.25 ? 0.5 : 1));
  Point min{};
  Point max{};
  for (int axis = 0; axis < 2; ++axis) {
    const int length = 2 + random.below(cells[axis] / 2);
    min[axis] = cell * (1 + random.below(cells[axis] - length - 1));
    max[axis] = min[axis] + cell * length;
  }
  min[2] = -cell * (1 + random.below(cells[2] - 1));
  max[2] = min[2] + cell * (1 + random.below(5));
  const bool is_hollow = random.uniform() < 0.6 && max[2] - min[2] > 1.5 * cell;
  site.add_box(material, min, max, is_hollow ? std::optional(wall) : std::nullopt);
}

Site random_site(Random random, bool harder) {
  const auto sometimes = [&] { return harder && random.uniform() < 0.35; };
  const double cell = 0.5 * (4 + random.below(9));
  const double wall =
      sometimes() ? random.uniform(0.2, 0.6) : std::max(0.6, cell * random.uniform(0.15, 0.4));
  Site site{.step = random.log_uniform(0.004, 0.02)};
  if (random.uniform() < 0.2) site.kind = dynamics::MotionKind::within;
  std::array<int, 3> cells{9 + random.below(4), 9 + random.below(4), 0};
  site.layout.size = {cell * cells[0], cell * cells[1]};
  double vs = random.log_uniform(80, 300);
  for (int layers = 2 + random.below(2); layers > 0; --layers, vs *= random.log_uniform(0.9, 3)) {
    const int thickness = 2 + random.below(2);
    const double poisson = sometimes() ? 0.5 - random.log_uniform(0.004, 0.04) : random.uniform(0.25, 0.46);
    site.layout.layers.push_back(
        {site.add_material(vs, poisson, random.uniform(1500, 2200), cell), cell * thickness});
    cells[2] += thickness;
  }
  // A box in another's void could be connected to nothing.
  for (int boxes = random.below(4); boxes > 0; --boxes) {
    add_random_box(site, random, cell, cells, wall);
    if (site.layout.boxes.back().wall) break;
  }
  const int stone = site.add_material(random.log_uniform(600, 4000), random.uniform(0.15, 0.35), 2600, cell);
  const int boulders = random.uniform() < 0.5 ? random.below(25) : 0;
  const double slivers = sometimes() ? random.log_uniform(0.003, 0.05) : 0;
  site.distort = [=, most = random.uniform(0, 0.6), seed = random.bits()](mesh::Mesh& mesh) {
    scatter_boulders(mesh, boulders, stone, 1.5 * cell, seed);
    shift_vertices(mesh, 1, {0, most}, seed);
    if (slivers > 0) shift_vertices(mesh, slivers, {0.8, 0.995}, ~seed);
  };
  return site;
}

constexpr int held_out_concrete = 0;

/// 48 by 36 by 24 m of clay, sand and soft rock.
Site plain_ground(double clay_poisson = 0.35, double sand_poisson = 0.35) {
  Site site{.layout = {.size = {48, 36}}};
  site.add_material(2100, 0.2, 2400, 3);
  site.layout.layers = {{site.add_material(140, clay_poisson, 1600, 3), 12},
                        {site.add_material(280, sand_poisson, 1800, 3), 9},
                        {site.add_material(600, 0.33, 2000, 3), 3}};
  return site;
}

Site lined_tunnel() {
  Site site = plain_ground();
  site.layout.material_to_size[held_out_concrete] = 2;
  site.add_box(held_out_concrete, {-1, 13.5, -15}, {49, 22.5, -6}, 0.5);
  site.distort = [](mesh::Mesh& mesh) { round_tunnel(mesh, {0, 18, -10.5}, 4.5, 10.5); };
  return site;
}

Site piled_building() {
  Site site = plain_ground();
  for (const double x : {15, 21, 27, 33}) {
    for (const double y : {12, 18, 24}) site.add_box(held_out_concrete, {x, y, -21}, {x + 1, y + 1, 0});
  }
  site.add_box(held_out_concrete, {15, 12, 0}, {34, 25, 1.5});
  site.add_box(site.add_material(300, 0.2, 400, 3), {15, 12, 1.5}, {34, 25, 16.5});
  return site;
}

Site thin_walls() {
  Site site = plain_ground();
  site.add_box(held_out_concrete, {12, 9, -9}, {36, 27, 6}, 0.3);
  return site;
}

Site saturated_soil() {
  Site site = plain_ground(0.495, 0.485);
  site.add_box(held_out_concrete, {12, 9, -12}, {36, 24, -3}, 1.0);
  return site;
}

Site bad_elements() {
  Site site = plain_ground();
  site.distort = [](mesh::Mesh& mesh) { shift_vertices(mesh, 0.03, {0.98, 0.999}, 1); };
  return site;
}

Site mixed_ground() {
  Site site = plain_ground();
  site.layout.size = {72, 48};
  site.add_box(held_out_concrete, {9, 9, -9}, {24, 21, 3});
  site.add_box(site.add_material(140, 0.496, 1700, 3), {42, 24, -9}, {60, 39, -3});
  site.distort = [](mesh::Mesh& mesh) {
    shift_vertices(mesh, 1, {0, 0.2}, 1);
    shift_vertices(mesh, 0.005, {0.9, 0.99}, 2);
  };
  return site;
}

}  // namespace

std::vector<ModelSource> training_models(int count, std::uint64_t seed, bool with_districts) {
  std::vector<ModelSource> models;
  models.reserve(count);
  for (int m = 0; m < count; ++m) {
    const Random random(seed, m);
    models.push_back(
        with_districts && m % 11 == 7
            ? random_district(fmt::format("generated district {}", m + 1), random)
            : source_of(fmt::format("generated model {}", m + 1), random_site(random, m % 2 == 1)));
  }
  return models;
}

std::vector<ModelSource> held_out_models() {
  return {source_of("lined tunnel", lined_tunnel()),
          source_of("piles", piled_building()),
          source_of("thin walls", thin_walls()),
          source_of("saturated soil", saturated_soil()),
          source_of("badly shaped elements", bad_elements()),
          source_of("mixed ground", mixed_ground())};
}

}  // namespace kaname::study
