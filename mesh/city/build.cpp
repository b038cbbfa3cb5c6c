#include "mesh/city/build.hpp"

#include <mpi.h>

#include "core/error.hpp"
#include "mesh/city/box_tree.hpp"
#include "mesh/city/labels.hpp"
#include "mesh/city/periodic.hpp"
#include "mesh/city/plane.hpp"
#include "mesh/city/sizing.hpp"
#include "mesh/city/wide_faces.hpp"
#include "mesh/geometry.hpp"
#include "mesh/quality.hpp"

namespace kaname::city {
namespace {

constexpr double good_shape = 0.3;
constexpr std::size_t most_volumes = 2000;

std::vector<mesh::Pile> place_piles(const Plan& plan, const Ground& ground,
                                    const std::vector<mesh::Building>& buildings,
                                    const std::vector<Foundation>& foundations) {
  const BoxTree tree(building_bounds(buildings));
  std::vector<mesh::Pile> piles;
  for (auto [pile, hangs] : plan.piles) {
    const Point2 at = in_plan(pile.head);
    double top = ground.level(0, at);
    for (const int k : tree.near({at_level(at, -HUGE_VAL), at_level(at, HUGE_VAL)})) {
      if (encloses(buildings[k].footprint, at)) top = foundations[k].bottom;
    }
    pile.head[2] += hangs ? top : 0;
    pile.tip[2] += hangs ? top : 0;
    piles.push_back(pile);
  }
  return piles;
}

void check_depths(const Plan& plan, const mesh::Structures& structures, double base) {
  const auto check = [&](std::string_view kind, const std::string& name, double bottom) {
    if (bottom >= base) return;
    throw InputError("{} \"{}\" goes down to z = {:g}, but the model's base is at {:g}. Deepen the ground.",
                     kind, name, bottom, base);
  };
  for (const mesh::Pile& pile : structures.piles) check("pile", pile.name, pile.tip[2]);
  for (const mesh::Station& station : plan.stations) check("station", station.name, station.bottom);
  for (const mesh::Box& box : plan.boxes) check("box", box.name, box.min[2]);
  for (const mesh::Tunnel& tunnel : plan.tunnels) {
    for (const Point& point : tunnel.axis) check("tunnel", tunnel.name, point[2] - 0.55 * tunnel.diameter);
  }
}

/// Layers thinner than a few hundredths of an element are lost, and coarse elements cut corners.
void compare_volumes(const mesh::Mesh& labelled, const Site& site, std::vector<std::string>& warnings) {
  if (!site.works.size_boxes.empty() || !site.buildings.empty()) return;
  std::vector<double> volumes(site.ground.volumes.size());
  for (std::size_t e = 0; e < labelled.elements.size(); ++e) {
    volumes[labelled.element_to_material[e]] += mesh::signed_volume(labelled.corners(e));
  }
  for (int layer = 1; layer < volumes.size(); ++layer) {
    const double wanted = site.ground.volumes[layer];
    if (wanted > 0 && std::abs(volumes[layer] - wanted) <= 0.05 * wanted) continue;
    warnings.push_back(wanted == 0
                           ? fmt::format("layer {} has pinched out everywhere. Check its bottom.", layer)
                           : fmt::format("layer {} has {:.4g} m3 in the mesh and {:.4g} m3 in its data. "
                                         "Smaller elements would follow it better.",
                                         layer, volumes[layer], wanted));
  }
}

void note_sliver(const mesh::Mesh& mesh, std::vector<std::string>& warnings) {
  const mesh::Quality quality = mesh::measure(mesh);
  if (quality.min_shape >= 0.01) return;
  warnings.push_back(fmt::format(
      "a sliver of shape {:.2g} is left at {}, and may slow the solver. Two faces nearly meet there: "
      "make them coincide, or part them.",
      quality.min_shape, mesh::to_text(quality.worst_position)));
}

/// A Gmsh that was built with MPI has errors on all of MPI's world ignored from then on.
class KeptErrorHandler {
 public:
  KeptErrorHandler() { MPI_Comm_get_errhandler(MPI_COMM_WORLD, &handler_); }
  KeptErrorHandler(const KeptErrorHandler&) = delete;
  KeptErrorHandler& operator=(const KeptErrorHandler&) = delete;
  ~KeptErrorHandler() {
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler_);
    MPI_Errhandler_free(&handler_);
  }

 private:
  MPI_Errhandler handler_ = MPI_ERRHANDLER_NULL;
};

mesh::Mesh mesh_site(const Site& site, std::array<bool, 2> is_periodic, const Tell& tell) {
  const std::vector<double> sizes = label_sizes(site);
  const SizeField size = size_field(site);
  const KeptErrorHandler kept;
  tell(fmt::format("joining the ground and its structures, with {} buildings", site.buildings.size()));
  Complex complex = assemble(site);
  for (const int axis : {0, 1})
    is_periodic[axis] = is_periodic[axis] && pair_sides(complex, axis, site.plan.size[axis]);
  if (complex.twins.empty()) divide_wide_faces(complex);
  tell(fmt::format("filling {} solids with elements", complex.cells.size()));
  const Volumes volumes = complex.cells.size() <= most_volumes ? Volumes::one_a_cell : Volumes::one;
  Editor editor(label_elements(mesher().fill(complex, size, volumes), complex), site.ground,
                static_cast<int>(sizes.size()));
  for (const int axis : {0, 1}) {
    if (is_periodic[axis]) editor.keep_sides(axis, site.plan.size[axis]);
  }
  tell(fmt::format("fitting {} elements to the layers", editor.element_count()));
  remove_slivers(editor, 0.05);
  for (int horizon = 0; horizon < site.ground.layers(); ++horizon) cut_along(editor, horizon, size);
  for (int label = 0; label < sizes.size(); ++label) editor.limit_size(label, sizes[label]);
  tell("mending slivers");
  split_large_elements(editor);
  remove_slivers(editor, good_shape);
  return std::move(editor).finish();
}

/// A plan whose files have been read.
struct Survey {
  Survey(const Plan& plan, std::optional<Footprints> footprints, Model& model)
      : ground(plan, footprints ? std::optional(footprints->anchor) : std::nullopt, model.warnings) {
    mesh::Structures& structures = model.structures;
    if (footprints) {
      model.warnings.insert(model.warnings.end(), footprints->warnings.begin(), footprints->warnings.end());
      foundations = raise_buildings(plan, ground, std::move(*footprints), structures, model.warnings);
    }
    structures.piles = place_piles(plan, ground, structures.buildings, foundations);
    structures.tunnels = plan.tunnels;
    structures.stations = plan.stations;
    std::ranges::copy(as_stations(plan.boxes), std::back_inserter(structures.stations));
    check_depths(plan, structures, ground.base());
  }

  Ground ground;
  std::vector<Foundation> foundations;
};

std::optional<Footprints> footprints_of(const Plan& plan) {
  if (!plan.buildings) return std::nullopt;
  return maps().read_footprints(*plan.buildings, plan.size);
}

}  // namespace

mesh::Structures lay_out(const Plan& plan) {
  Model model;
  const Survey survey(plan, footprints_of(plan), model);
  return std::move(model.structures);
}

Model build(const Plan& plan, std::array<std::optional<bool>, 2> is_tied, const Tell& tell) {
  tell("reading the maps");
  Model model;
  mesh::Structures& structures = model.structures;
  const Survey survey(plan, footprints_of(plan), model);
  const Ground& ground = survey.ground;
  const Works works = shape_works(plan, structures.piles, ground.label_of(0));
  const Site site{plan, ground, structures.buildings, survey.foundations, works};
  model.mesh = mesh_site(
      site,
      {is_tied[0].value_or(may_repeat(plan, ground, 0)), is_tied[1].value_or(may_repeat(plan, ground, 1))},
      tell);
  compare_volumes(model.mesh, site, model.warnings);
  for (int& label : model.mesh.element_to_material) {
    label = label <= ground.layers() ? plan.layers[label - 1].material : label - ground.label_of(0);
  }
  model.mesh.material_names.resize(std::ranges::max(model.mesh.element_to_material) + 1);
  note_sliver(model.mesh, model.warnings);
  return model;
}

std::vector<mesh::Station> as_stations(const std::vector<mesh::Box>& boxes) {
  std::vector<mesh::Station> stations;
  for (const mesh::Box& box : boxes) {
    if (!box.wall) continue;
    const Point sides = box.max - box.min;
    const int along = sides[0] >= sides[1] ? 0 : 1;
    Point2 from = in_plan(0.5 * (box.min + box.max)), to = from;
    from[along] = box.min[along];
    to[along] = box.max[along];
    stations.push_back({.name = box.name,
                        .from = from,
                        .to = to,
                        .width = sides[1 - along],
                        .bottom = box.min[2],
                        .top = box.max[2],
                        .wall = *box.wall,
                        .material = box.material});
  }
  return stations;
}

}  // namespace kaname::city
