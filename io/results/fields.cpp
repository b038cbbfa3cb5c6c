#include <algorithm>
#include <numeric>

#include "core/error.hpp"
#include "core/file.hpp"
#include "io/results/arrays.hpp"
#include "io/results/checks.hpp"
#include "io/results/folder.hpp"
#include "io/results/output.hpp"
#include "io/results/xdmf.hpp"
#include "parallel/store/growing_file.hpp"
#include "solver/dynamics/cut_off.hpp"
#include "solver/observers/peaks.hpp"

namespace kaname::results {
namespace {

using dynamics::Motion;
using store::Per;

/// Writes the surface's nodal tables in the order of the ranks that began the file.
class SurfaceRows {
 public:
  SurfaceRows(const parallel::Communicator& comm, const observers::Surface& surface)
      : comm_(comm), surface_(surface), rows_(surface.nodes.size()) {
    std::iota(rows_.begin(), rows_.end(), surface.first_node);
  }

  void serialize(store::Archive& archive) {
    std::vector<std::int64_t> in_turn(rows_.size());
    std::iota(in_turn.begin(), in_turn.end(), surface_.first_node);
    archive.rows(surface_.keys, "surface/rows", rows_);
    if (archive.restoring()) route_.emplace(comm_, rows_, in_turn);
  }

  std::vector<float> ordered(const std::vector<float>& values, int columns = 1) const {
    return route_ ? route_->move(std::span(values), columns) : values;
  }

 private:
  parallel::Communicator comm_;
  const observers::Surface& surface_;
  std::vector<std::int64_t> rows_;
  std::optional<parallel::Route> route_;  ///< Only once restored.
};

class Fields : public Output {
 public:
  Fields(const Run& run, const mesh::Structures& structures)
      : run_(run),
        buildings_(structures.buildings),
        file_(run.comm, run.folder / fields_file, {fields_kind, fields_format_version}),
        surface_(run.simulation.state()),
        surface_rows_(run.comm, surface_),
        peaks_(run.simulation.state(), surface_) {
    volume_grid_.cells = run.comm.sum(std::int64_t{std::ssize(run.simulation.problem().part.mesh.elements)});
    volume_grid_.nodes = run.simulation.node_count();
    surface_grid_.cells = run.comm.sum(std::int64_t{std::ssize(surface_.face_to_nodes)});
    surface_grid_.nodes = run.comm.sum(std::int64_t{std::ssize(surface_.nodes)});
  }

  std::vector<std::string> files() const override {
    return {std::string(fields_file), std::string(fields_index_file), std::string(surface_index_file)};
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
    file.write("surface/faces", flatten(surface_.face_to_nodes), 6);
    file.write("surface/material", surface_.face_to_material);
  }

  void serialize(store::Archive& archive) override {
    file_.serialize(archive, "fields");
    peaks_.serialize(archive);
    surface_rows_.serialize(archive);
    archive.common("fields/times", volume_grid_.times);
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
    if (file_.file().contains("difficulty")) volume_grid_.cell_floats.emplace_back("difficulty");
    file_.file().commit();
    run_.comm.on_root([&] {
      write_file(run_.folder / fields_index_file, volume_grid_.text());
      write_file(run_.folder / surface_index_file, surface_grid_.text());
    });
    std::ranges::move(
        check_model(run_.comm, run_.input, run_.simulation.problem(), buildings_, maps.shear_strain),
        std::back_inserter(findings.checks));
    findings.checks.push_back(check_strain(run_.comm, run_.simulation.problem(), maps.shear_strain));
  }

 private:
  /// Displacements and velocities are those of `step`, or are left out if that is negative.
  void record_motion(int step) {
    peaks_.update_motion(*run_.cut_off);
    add_to_snapshots(
        volume_grid_, run_.input.fields_every, step,
        [&] { return run_.simulation.slab_motion(run_.cut_off); },
        [&](const std::string& name, const std::vector<float>& values) {
          file_.write(Per::node, name, values, 3);
        });
    add_to_snapshots(
        surface_grid_, run_.input.surface_every, step,
        [&] { return surface_.motion(run_.simulation.state(), *run_.cut_off); },
        [&](const std::string& name, const std::vector<float>& values) {
          file_.file().write(name, surface_rows_.ordered(values, 3), 3);
        });
  }

  template <class Read, class Write>
  void add_to_snapshots(XdmfGrid& dof_map, std::optional<double> interval, int step, const Read& read,
                        const Write& write) {
    constexpr std::array quantities{&Motion::displacement, &Motion::velocity, &Motion::acceleration};
    if (!interval) return;
    const long long stride = std::max(1LL, std::llround(*interval / run_.input.step));
    const auto is_due = [&](int n) { return n >= 0 && n % stride == 0; };
    const std::array steps{step, step, run_.cut_off->step()};
    if (std::ranges::none_of(steps, is_due)) return;
    const std::vector<Motion> motions = read();
    std::vector<float> values(3 * motions.size());
    for (int q = 0; q < 3; ++q) {
      if (!is_due(steps[q])) continue;
      for (std::size_t node = 0; node < motions.size(); ++node) {
        std::ranges::copy(motions[node].*quantities[q], &values[3 * node]);
      }
      write(fmt::format("{}/{}", dof_map.snapshot(steps[q] / stride), motion_names[q]), values);
    }
    if (!is_due(step)) return;
    file_.file().set_attribute(dof_map.snapshot(step / stride) + "/time",
                               dof_map.times.emplace_back(run_.simulation.time()));
  }

  void write_peaks(const observers::PeakMaps& maps) {
    for (int q = 0; q < 3; ++q) {
      file_.write(Per::node, volume_grid_.node_floats.emplace_back(fmt::format("peak_{}", motion_names[q])),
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

  Run run_;
  std::vector<mesh::Building> buildings_;
  store::GrowingFile file_;
  observers::Surface surface_;
  SurfaceRows surface_rows_;
  observers::Peaks peaks_;
  XdmfGrid volume_grid_{.topology = "Tetrahedron_10",
                        .cells_table = "elements",
                        .nodes_each = 10,
                        .cell_integers = {"material", "rank", "region"}};
  XdmfGrid surface_grid_{.group = "surface/",
                         .topology = "Triangle_6",
                         .cells_table = "faces",
                         .nodes_each = 6,
                         .cell_integers = {"material"}};
};

}  // namespace

std::unique_ptr<Output> make_fields(const Run& run, const mesh::Structures& structures) {
  return std::make_unique<Fields>(run, structures);
}

}  // namespace kaname::results
