#include <algorithm>

#include "core/error.hpp"
#include "core/file.hpp"
#include "io/results/arrays.hpp"
#include "io/results/checks.hpp"
#include "io/results/folder.hpp"
#include "io/results/liquefaction.hpp"
#include "io/results/snapshots.hpp"
#include "mesh/city/plane.hpp"
#include "mesh/topology.hpp"
#include "solver/observers/peaks.hpp"

namespace kaname::results {
namespace {

using store::Per;

/// Each stick as a prism: its footing's faces raised to the roof, and walls.
void write_sticks(store::File& file, const mesh::Part& part, const std::vector<mesh::Building>& buildings) {
  std::vector<Point> corners;
  std::vector<std::int32_t> materials;
  for (const mesh::Footing& footing : part.footings) {
    for (const mesh::BoundaryFace& face : footing.faces) {
      for (const Point& p : mesh::points_of(part.mesh, face))
        corners.push_back({part.origin[0] + p[0], part.origin[1] + p[1], footing.roof});
    }
    const bool is_mirrored = city::area(footing.footprint) < 0;
    for (const mesh::Ring& ring : footing.is_own ? footing.footprint : mesh::Polygon()) {
      for (std::size_t i = 0; i < ring.size(); ++i) {
        mesh::Point2 a = ring[i], b = ring[(i + 1) % ring.size()];
        if (is_mirrored) std::swap(a, b);
        const Point low = city::at_level(a, footing.base), high = city::at_level(b, footing.roof);
        corners.insert(corners.end(), {low, city::at_level(b, footing.base), high, low, high,
                                       city::at_level(a, footing.roof)});
      }
    }
    materials.resize(corners.size() / 3, buildings[footing.building].material);
  }
  file.write(stick_corners_dataset, flatten(corners), 9);
  file.write(stick_materials_dataset, materials);
}

class Fields : public Output {
 public:
  Fields(const Run& run, std::vector<Point> receivers, const mesh::Structures& structures)
      : run_(run),
        receivers_(std::move(receivers)),
        structures_(structures),
        file_(run.comm, run.folder / fields_file, {fields_kind, fields_format_version}),
        surface_(run.simulation.state()),
        surface_rows_(run.comm, surface_.keys, "surface/rows"),
        peaks_(run.simulation.state(), surface_),
        volume_snapshots_(run, file_, volume_grid_),
        surface_snapshots_(
            run, run.input.surface_every, file_, surface_grid_,
            [this] { return surface_.motion(run_.simulation.state(), *run_.cut_off); },
            [this](const std::string& name, const std::vector<float>& values) {
              file_.file().write(name, surface_rows_.ordered(values, 3), 3);
            }) {
    volume_grid_.cells = run.comm.sum(std::int64_t{std::ssize(run.simulation.problem().part.mesh.elements)});
    volume_grid_.nodes = run.simulation.node_count();
    surface_grid_.cells = run.comm.sum(std::int64_t{std::ssize(surface_.face_to_material)});
    surface_grid_.nodes = run.comm.sum(std::int64_t{std::ssize(surface_.nodes)});
  }

  std::vector<std::string> files() const override {
    std::vector names{std::string(fields_file), std::string(fields_index_file),
                      std::string(surface_index_file)};
    if (run_.input.snapshots.box) names.emplace_back(peaks_index_file);
    return names;
  }

  void begin() override {
    file_.begin();
    store::File& file = file_.file();
    const dynamics::Slab slab = run_.simulation.slab();
    file.write("coordinates", flatten(slab.nodes), 3);
    file.write("elements", flatten(slab.element_to_nodes), 10);
    file.write("material", slab.element_to_material);
    file.write_texts("material_names", run_.simulation.problem().part.mesh.material_names);
    file.write("rank", std::vector<std::int32_t>(slab.element_to_nodes.size(), run_.comm.rank()));
    file.write("region", slab.element_in_region);
    if (run_.comm.sum(std::int64_t{std::ssize(slab.element_difficulty)}) > 0)
      file.write("difficulty", slab.element_difficulty);
    file.write("surface/coordinates", flatten(surface_.positions), 3);
    file.write("surface/faces", surface_.face_to_nodes, 6);
    file.write("surface/material", surface_.face_to_material);
    if (run_.input.sticks) write_sticks(file, run_.simulation.problem().part, structures_.buildings);
    volume_snapshots_.begin();
  }

  void serialize(store::Archive& archive) override {
    file_.serialize(archive, "fields");
    peaks_.serialize(archive);
    surface_rows_.serialize(archive);
    volume_snapshots_.serialize(archive);
    archive.common("surface/times", surface_grid_.times);
  }

  void record() override {
    peaks_.update_strain();
    record_motion(run_.simulation.steps_done());
  }

  void catch_up() override { record_motion(-1); }

  void commit(Findings& findings) override {
    const observers::PeakMaps maps = peaks_.maps();
    write_peaks(maps);
    if (has_sand(run_.simulation.problem())) write_liquefaction(maps.shear_strain, findings);
    if (file_.file().contains("difficulty")) volume_grid_.cell_floats.emplace_back("difficulty");
    file_.file().commit();
    run_.comm.on_root([&] {
      write_file(run_.folder / fields_index_file, volume_snapshots_.grid().text());
      if (run_.input.snapshots.box) write_file(run_.folder / peaks_index_file, volume_grid_.text());
      write_file(run_.folder / surface_index_file, surface_grid_.text());
    });
    std::ranges::move(
        check_model(run_.comm, run_.input, run_.simulation.problem(), structures_, maps.shear_strain),
        std::back_inserter(findings.checks));
    findings.checks.push_back(check_strain(run_.comm, run_.simulation.problem(), maps.shear_strain));
    if (run_.input.gravity)
      findings.checks.push_back(check_gravity(run_.comm, run_.input, run_.simulation.problem()));
  }

 private:
  /// Displacements and velocities are those of `step`, or are left out if that is negative.
  void record_motion(int step) {
    peaks_.update_motion(*run_.cut_off);
    volume_snapshots_.record(step);
    surface_snapshots_.record(step);
  }

  void write_peaks(const observers::PeakMaps& maps) {
    for (int q = 0; q < 3; ++q) {
      file_.write(Per::node,
                  volume_grid_.node_floats.emplace_back(fmt::format("peak_{}", cases::field_names[q])),
                  maps.motion[q]);
    }
    file_.write(Per::element, volume_grid_.cell_floats.emplace_back("peak_shear_strain"), maps.shear_strain);
    using Map = std::pair<const char*, const std::vector<float>*>;
    for (const auto& [name, values] :
         {Map{"pga", &maps.pga}, Map{"pgv", &maps.pgv}, Map{"jma_intensity", &maps.jma_intensity}}) {
      file_.file().write(surface_grid_.group + surface_grid_.node_floats.emplace_back(name),
                         surface_rows_.ordered(*values));
    }
  }

  void write_liquefaction(std::span<const float> strains, Findings& findings) {
    const Liquefaction sand(run_.simulation.state(), strains);
    file_.write(Per::element, volume_grid_.cell_floats.emplace_back("peak_ru"), sand.peak_ratios());
    file_.file().write(surface_grid_.group + surface_grid_.node_floats.emplace_back("settlement"),
                       surface_rows_.ordered(sand.settlement_map(surface_.positions)));
    const std::vector<double> settlements = sand.settlements(receivers_);
    for (std::size_t k = 0; k < findings.receivers.size(); ++k)
      findings.receivers[k].figures.emplace_back("settlement", settlements[k]);
    findings.checks.push_back(sand.check());
  }

  Run run_;
  std::vector<Point> receivers_;
  mesh::Structures structures_;
  store::GrowingFile file_;
  observers::Surface surface_;
  KeptRows surface_rows_;
  observers::Peaks peaks_;
  XdmfGrid volume_grid_{.cell_integers = {"material", "rank", "region"}};
  XdmfGrid surface_grid_{.group = "surface/",
                         .snapshots = "surface/snapshots/",
                         .topology = "Triangle_6",
                         .cells_table = "faces",
                         .nodes_each = 6,
                         .cell_integers = {"material"}};
  VolumeSnapshots volume_snapshots_;
  MotionSnapshots surface_snapshots_;
};

}  // namespace

std::unique_ptr<Output> make_fields(const Run& run, const std::vector<Point>& receivers,
                                    const mesh::Structures& structures) {
  return std::make_unique<Fields>(run, receivers, structures);
}

}  // namespace kaname::results
