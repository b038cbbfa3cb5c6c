#include <algorithm>
#include <cmath>
#include <set>

#include "core/error.hpp"
#include "core/file.hpp"
#include "io/cases/clip.hpp"
#include "io/cases/outputs.hpp"
#include "io/results/envelope.hpp"
#include "io/results/first_tile.hpp"
#include "io/results/output.hpp"
#include "io/text/words.hpp"
#include "solver/dynamics/motion_gauges.hpp"

namespace kaname::results {
namespace {

using cases::Racking;

/// At z = 0, halfway along as much of the station's axis as is in the model.
Point middle_in_model(const mesh::Station& station, const mesh::Bounds& model) {
  const Point min = model.min, max = model.max;
  const auto [first, last] = cases::clip_line(station.from, station.to, {min[0], min[1]}, {max[0], max[1]});
  const double share = first < last ? (first + last) / 2 : 0.5;
  // The axis of a box that a side cuts lengthwise may lie outside.
  Point middle{};
  for (int c = 0; c < 2; ++c)
    middle[c] = std::clamp(std::lerp(station.from[c], station.to[c], share), min[c], max[c]);
  return middle;
}

/// Whether the station's width reaches through two opposite sides, and its length does not.
bool passes_sideways(const mesh::Station& station, const mesh::Bounds& model) {
  const Point min = model.min, max = model.max;
  const auto covers = [&](int axis, double from, double to) {
    const double rounding = 1e-9 * (max[axis] - min[axis]);
    return std::min(from, to) <= min[axis] + rounding && std::max(from, to) >= max[axis] - rounding;
  };
  const int along = station.from[0] == station.to[0] ? 1 : 0;
  const double middle = station.from[1 - along];
  return middle == station.to[1 - along] && !covers(along, station.from[along], station.to[along]) &&
         covers(1 - along, middle - station.width / 2, middle + station.width / 2);
}

/// From roof to base slab, and then of each storey if there are several.
void add_station(const mesh::Station& station, const mesh::Bounds& model, const Run& run,
                 std::vector<Racking>& rackings) {
  const Point middle = middle_in_model(station, model);
  const Point length{station.to[0] - station.from[0], station.to[1] - station.from[1], 0};
  // In a slice, a box's longer side is the one across its section.
  const bool is_turned = run.input.defaults != cases::Defaults::of_0_1 && passes_sideways(station, model);
  const Point across = is_turned ? length : cross(length, {0, 0, 1});
  const double unit = (across[0] + across[1] < 0 ? -1 : 1) / norm(across);
  const auto add = [&](const std::string& name, double top, double bottom) {
    rackings.push_back({name, "", middle + Point{0, 0, top}, middle + Point{0, 0, bottom}, unit * across});
  };
  std::vector<double> slabs = station.floors;
  slabs.insert(slabs.begin(), station.top - station.wall / 2);
  slabs.push_back(station.bottom + station.wall / 2);
  add(station.name, slabs.front(), slabs.back());
  for (std::size_t k = 1; k < slabs.size() && slabs.size() > 2; ++k) {
    add(fmt::format("{} B{}", station.name, k), slabs[k - 1], slabs[k]);
  }
}

std::vector<Point> tops_and_bottoms(const Run& run, const std::vector<Racking>& rackings) {
  std::vector<Point> points;
  for (const Racking& racking : rackings) points.insert(points.end(), {racking.top, racking.bottom});
  return from_root(run.comm, points);
}

/// The case's own, and those of the stations that the mesh has a place for. Collective.
std::vector<Racking> list_rackings(const Run& run, const mesh::Structures& structures) {
  std::vector<Racking> wanted = run.input.rackings;
  const mesh::Bounds first_tile = first_tile_of(run.simulation.problem().part, structures);
  for (const mesh::Station& station : structures.stations) add_station(station, first_tile, run, wanted);
  const dynamics::MotionGauges trial(run.simulation.state(), tops_and_bottoms(run, wanted));
  std::vector<Racking> rackings;
  std::set<std::string> taken;
  for (std::size_t k = 0; k < wanted.size() && run.comm.is_root(); ++k) {
    if (!trial.is_inside(2 * k) || !trial.is_inside(2 * k + 1)) continue;
    std::string& stem = rackings.emplace_back(wanted[k]).file_stem;
    stem = cases::file_stem(wanted[k].name);
    // Unlike the case's own, stations may share a name or have any length of one. No name gives a lone %.
    const bool fits = !stem.empty() && stem.size() <= cases::max_stem_bytes;
    if (!fits || !taken.insert(text::lower(stem)).second) stem = fmt::format("station%-{}", k + 1);
  }
  return rackings;
}

class Rackings : public Output {
 public:
  Rackings(const Run& run, const mesh::Structures& structures)
      : run_(run),
        rackings_(list_rackings(run, structures)),
        gauges_(run.simulation.state(), tops_and_bottoms(run, rackings_)),
        files_(run.comm, run.folder, racking_histories, stems_of(rackings_)) {}

  std::vector<std::string> files() const override {
    return files_of(rackings_, {racking_histories}, racking_table);
  }

  void begin() override { files_.begin(); }

  void serialize(store::Archive& archive) override {
    files_.serialize(archive);
    peaks_.serialize(archive, "racking/peaks");
  }

  void measure() override { gauges_.measure(); }

  void record() override {
    const std::vector<dynamics::Motion> motions = gauges_.read();
    Rows rows;
    for (std::size_t k = 0; k < rackings_.size(); ++k) {
      const Point shift = motions[2 * k].displacement - motions[2 * k + 1].displacement;
      rows.push_back({dot(shift, rackings_[k].across), dot(shift, cross({0, 0, 1}, rackings_[k].across))});
    }
    peaks_.raise(rows);
    files_.add(run_.simulation.time(), rows);
  }

  void commit(Findings& findings) override {
    files_.commit();
    for (std::size_t k = 0; k < rackings_.size(); ++k) {
      const Racking& racking = rackings_[k];
      const double height = racking.top[2] - racking.bottom[2];
      findings.racking.push_back(
          {{{"name", racking.name}, {"file", racking_histories.file(racking.file_stem)}},
           {{"x", racking.top[0]},
            {"y", racking.top[1]},
            {"height", height},
            {"across", peaks_.at(k, 0)},
            {"along", peaks_.at(k, 1)},
            {"ratio", peaks_.at(k, 0) / height}}});
    }
    run_.comm.on_root([&] {
      if (!rackings_.empty()) write_file(run_.folder / racking_table.name, csv_table(findings.racking));
    });
  }

 private:
  Run run_;
  std::vector<Racking> rackings_;  ///< On the root.
  dynamics::MotionGauges gauges_;
  Histories files_;
  Envelope peaks_{2};
};

}  // namespace

std::unique_ptr<Output> make_racking(const Run& run, const mesh::Structures& structures) {
  return std::make_unique<Rackings>(run, structures);
}

}  // namespace kaname::results
