#include "io/results/snapshots.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "io/results/arrays.hpp"
#include "solver/dynamics/cut_off.hpp"

namespace kaname::results {

using cases::field_names;
using dynamics::Motion;
using store::Per;

namespace {

std::vector<parallel::Key> keys_of(const Run& run, const std::vector<int>& elements) {
  std::vector<parallel::Key> keys(elements.size());
  std::ranges::transform(elements, keys.begin(), [&](int e) {
    return parallel::Key{run.simulation.problem().part.element_ids[e], 0};
  });
  return keys;
}

}  // namespace

MotionSnapshots::MotionSnapshots(const Run& run, std::optional<double> interval, store::GrowingFile& file,
                                 XdmfGrid& grid, Read read, Write write)
    : run_(run),
      stride_(run.input.steps_in(interval)),
      file_(file),
      grid_(grid),
      read_(std::move(read)),
      write_(std::move(write)) {
  for (int q = 0; q < cases::stress_field; ++q) {
    if (run.input.snapshots.has[q]) grid.snapshot_vectors.push_back(field_names[q]);
  }
}

std::optional<std::string> MotionSnapshots::due_at(int step) const {
  return stride_ > 0 && step >= 0 && step % stride_ == 0 ? std::optional(grid_.snapshot(step / stride_))
                                                         : std::nullopt;
}

void MotionSnapshots::record(int step) {
  constexpr std::array quantities{&Motion::displacement, &Motion::velocity, &Motion::acceleration};
  std::optional<std::vector<Motion>> motions;
  for (int q = 0; q < cases::stress_field; ++q) {
    const std::optional<std::string> group =
        due_at(q == cases::acceleration_field ? run_.cut_off->step() : step);
    if (!group || !run_.input.snapshots.has[q]) continue;
    if (!motions) motions = read_();
    std::vector<float> values(3 * motions->size());
    for (std::size_t node = 0; node < motions->size(); ++node)
      std::ranges::copy((*motions)[node].*quantities[q], &values[3 * node]);
    write_(fmt::format("{}/{}", *group, field_names[q]), values);
  }
  if (const auto group = due_at(step))
    file_.file().set_attribute(*group + "/time", grid_.times.emplace_back(run_.simulation.time()));
}

VolumeSnapshots::Box::Box(const Run& run, const mesh::Bounds& bounds)
    : excerpt(run.simulation.state(), bounds),
      element_keys(keys_of(run, excerpt.elements)),
      node_rows(run.comm, excerpt.keys, "box/node_rows"),
      element_rows(run.comm, element_keys, "box/element_rows"),
      grid{.group = "box/",
           .cells = run.comm.sum(std::int64_t{std::ssize(excerpt.elements)}),
           .nodes = run.comm.sum(std::int64_t{std::ssize(excerpt.nodes)}),
           .cell_integers = {"material"}} {}

VolumeSnapshots::VolumeSnapshots(const Run& run, store::GrowingFile& file, XdmfGrid& whole)
    : run_(run),
      file_(file),
      box_(run.input.snapshots.box ? std::make_unique<Box>(run, *run.input.snapshots.box) : nullptr),
      grid_(box_ ? box_->grid : whole),
      motion_(
          run, run.input.fields_every, file, grid_,
          [this] {
            return box_ ? box_->excerpt.motion(run_.simulation.state(), *run_.cut_off)
                        : run_.simulation.slab_motion(run_.cut_off);
          },
          [this](const std::string& name, const std::vector<float>& values) {
            write(Per::node, name, values, 3);
          }) {
  for (const int q : {cases::stress_field, cases::strain_field}) {
    if (run.input.snapshots.has[q]) grid_.snapshot_tensors.push_back(field_names[q]);
  }
  if (!run.input.fields_every || grid_.snapshot_tensors.empty()) return;
  elements_.resize(run.simulation.problem().part.element_ids.size());
  std::iota(elements_.begin(), elements_.end(), 0);
  if (box_) elements_ = box_->excerpt.elements;
  stresses_.emplace(run.simulation.state(), elements_);
}

void VolumeSnapshots::begin() {
  if (!box_) return;
  std::vector<std::int32_t> materials;
  for (const int e : box_->excerpt.elements)
    materials.push_back(run_.simulation.problem().part.mesh.element_to_material[e]);
  file_.file().write("box/coordinates", flatten(box_->excerpt.positions), 3);
  file_.file().write("box/elements", box_->excerpt.element_to_nodes, 10);
  file_.file().write("box/material", materials);
}

void VolumeSnapshots::serialize(store::Archive& archive) {
  archive.common("fields/times", grid_.times);
  if (stresses_ && run_.input.snapshots.has[cases::stress_field])
    stresses_->serialize(archive, keys_of(run_, elements_));
  if (!box_) return;
  box_->node_rows.serialize(archive);
  box_->element_rows.serialize(archive);
}

void VolumeSnapshots::record(int step) {
  motion_.record(step);
  const std::optional<std::string> group = motion_.due_at(step);
  if (!stresses_ || step < 0) return;
  if (group || run_.input.snapshots.has[cases::stress_field]) stresses_->update();
  if (!group) return;
  const auto tensors = stresses_->read();
  for (const int q : {cases::stress_field, cases::strain_field}) {
    if (run_.input.snapshots.has[q])
      write(Per::element, fmt::format("{}/{}", *group, field_names[q]), tensors[q - cases::stress_field], 6);
  }
}

void VolumeSnapshots::write(Per per, const std::string& name, const std::vector<float>& values, int columns) {
  if (!box_) return file_.write(per, name, values, columns);
  file_.file().write(name, (per == Per::node ? box_->node_rows : box_->element_rows).ordered(values, columns),
                     columns);
}

}  // namespace kaname::results
