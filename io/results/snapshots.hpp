#pragma once

#include <functional>

#include "io/results/kept_rows.hpp"
#include "io/results/output.hpp"
#include "io/results/xdmf.hpp"
#include "parallel/store/growing_file.hpp"
#include "solver/observers/node_set.hpp"
#include "solver/observers/stress_field.hpp"

namespace kaname::results {

/// The snapshots of the motion on one grid. Collective.
class MotionSnapshots {
 public:
  using Read = std::function<std::vector<dynamics::Motion>()>;
  using Write = std::function<void(const std::string& name, const std::vector<float>& values)>;

  /// It adds their fields and times to `grid`, which must outlive it, as the file must. None are taken with
  /// no `interval`.
  MotionSnapshots(const Run& run, std::optional<double> interval, store::GrowingFile& file, XdmfGrid& grid,
                  Read read, Write write);

  /// The group of the snapshot that is due at a step, if one is.
  std::optional<std::string> due_at(int step) const;
  /// Displacements and velocities are those of `step`, or are left out if that is negative. Accelerations are
  /// those of the cut-off's step.
  void record(int step);

 private:
  Run run_;
  long long stride_;
  store::GrowingFile& file_;
  XdmfGrid& grid_;
  Read read_;
  Write write_;
};

/// The snapshots of the whole model or of the case's box, with stress and strain if the case asks.
/// Collective.
class VolumeSnapshots {
 public:
  /// The file and the whole model's grid must outlive it.
  VolumeSnapshots(const Run& run, store::GrowingFile& file, XdmfGrid& whole);

  /// That of the box, or else the whole model's.
  const XdmfGrid& grid() const { return grid_; }
  void begin();
  void serialize(store::Archive& archive);
  /// As for `MotionSnapshots`.
  void record(int step);

 private:
  struct Box {
    Box(const Run& run, const mesh::Bounds& bounds);

    observers::Excerpt excerpt;
    std::vector<parallel::Key> element_keys;
    KeptRows node_rows, element_rows;
    XdmfGrid grid;
  };

  void write(store::Per per, const std::string& name, const std::vector<float>& values, int columns);

  Run run_;
  store::GrowingFile& file_;
  std::unique_ptr<Box> box_;
  XdmfGrid& grid_;
  MotionSnapshots motion_;
  std::vector<int> elements_;  ///< Of the stresses.
  std::optional<observers::StressField> stresses_;
};

}  // namespace kaname::results
