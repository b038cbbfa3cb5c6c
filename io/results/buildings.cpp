#include "core/file.hpp"
#include "io/cases/box_buildings.hpp"
#include "io/results/envelope.hpp"
#include "io/results/geojson.hpp"
#include "io/results/output.hpp"
#include "io/results/stick_results.hpp"
#include "solver/dynamics/motion_gauges.hpp"

namespace kaname::results {
namespace {

/// The map's buildings as they are modelled, and then the boxes, which have no intended period.
std::vector<mesh::Building> all_buildings(const Run& run, const mesh::Structures& structures) {
  std::vector<mesh::Building> buildings = cases::as_modelled(structures.buildings, run.simulation.problem());
  for (const mesh::Building& box : cases::box_buildings(run.input, structures))
    buildings.emplace_back(box).period = NAN;
  return buildings;
}

/// A box has empty cells for the columns of sticks.
void add_columns(Entry& entry, const std::vector<Entry>& of_sticks, std::size_t k) {
  if (of_sticks.empty()) return;
  const Entry& more = of_sticks[k < of_sticks.size() ? k : 0];
  for (const auto& [column, value] : more.figures)
    entry.figures.emplace_back(column, k < of_sticks.size() ? value : NAN);
  for (const auto& [column, text] : more.last_texts)
    entry.last_texts.emplace_back(column, k < of_sticks.size() ? text : "");
}

std::vector<Point> roofs_and_bases(const std::vector<mesh::Building>& buildings) {
  std::vector<Point> points;
  for (const mesh::Building& b : buildings) {
    points.insert(points.end(), {{b.inside[0], b.inside[1], b.roof}, {b.inside[0], b.inside[1], b.base}});
  }
  return points;
}

class Buildings : public Output {
 public:
  Buildings(const Run& run, const mesh::Structures& structures)
      : run_(run),
        crs_(structures.crs),
        buildings_(all_buildings(run, structures)),
        gauges_(run.simulation.state(), from_root(run.comm, roofs_and_bases(buildings_))) {
    if (!run.simulation.problem().sticks.empty()) sticks_.emplace(run, structures);
  }

  std::vector<std::string> files() const override {
    std::vector<std::string> names = sticks_ ? sticks_->files() : std::vector<std::string>();
    if (!buildings_.empty()) names.emplace_back(buildings_table.name);
    const auto is_on_map = [](const mesh::Building& one) { return !one.map_footprint.empty(); };
    if (std::ranges::any_of(buildings_, is_on_map)) names.emplace_back(buildings_map.name);
    return names;
  }

  void begin() override {
    if (sticks_) sticks_->begin();
  }

  void serialize(store::Archive& archive) override {
    peaks_.serialize(archive, "buildings/peaks");
    if (sticks_) sticks_->serialize(archive);
  }

  void measure() override {
    gauges_.measure(run_.cut_off);
    if (sticks_) sticks_->measure();
  }

  void record() override {
    if (sticks_) sticks_->record();
    const std::vector<dynamics::Motion> motions = gauges_.read();
    Rows rows;
    for (std::size_t k = 0; k < motions.size(); k += 2) {
      const Point& a = motions[k].acceleration;
      const Point drift = motions[k].displacement - motions[k + 1].displacement;
      rows.push_back({std::hypot(a[0], a[1]), std::hypot(drift[0], drift[1]), drift[0], drift[1]});
    }
    peaks_.raise(rows);
  }

  void catch_up() override {
    measure();
    record();
  }

  void commit(Findings& findings) override {
    const std::vector<Entry> of_sticks = sticks_ ? sticks_->commit(findings) : std::vector<Entry>();
    run_.comm.on_root([&] {
      std::vector<Entry> entries;
      FeatureCollection map(crs_);
      for (std::size_t k = 0; k < buildings_.size(); ++k) {
        add_columns(entries.emplace_back(entry(k)), of_sticks, k);
        map.add(buildings_[k].map_footprint, entries.back());
      }
      if (!entries.empty()) write_file(run_.folder / buildings_table.name, csv_table(entries));
      if (const std::string text = map.text(); !text.empty())
        write_file(run_.folder / buildings_map.name, text);
    });
  }

 private:
  Entry entry(std::size_t k) const {
    const mesh::Building& b = buildings_[k];
    const double height = b.roof - b.base;
    // A later box may have carved away the place where this one is measured.
    const bool is_whole = gauges_.is_inside(2 * k) && gauges_.is_inside(2 * k + 1);
    const auto peak = [&](int column) { return is_whole ? peaks_.at(k, column) : NAN; };
    return {{{"id", b.id}, {"name", b.name}},
            {{"x", b.inside[0]},
             {"y", b.inside[1]},
             {"height", height},
             {"period", b.period},
             {"roof_acceleration", peak(0)},
             {"drift_ratio", peak(1) / height},
             {"drift_ratio_x", peak(2) / height},
             {"drift_ratio_y", peak(3) / height}}};
  }

  Run run_;
  std::string crs_;
  std::vector<mesh::Building> buildings_;
  dynamics::MotionGauges gauges_;
  Envelope peaks_{4};
  std::optional<StickResults> sticks_;
};

}  // namespace

std::unique_ptr<Output> make_buildings(const Run& run, const mesh::Structures& structures) {
  return std::make_unique<Buildings>(run, structures);
}

}  // namespace kaname::results
