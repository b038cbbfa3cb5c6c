#include <numbers>

#include "core/file.hpp"
#include "io/results/envelope.hpp"
#include "io/results/output.hpp"
#include "solver/observers/stress_gauges.hpp"

namespace kaname::results {
namespace {

/// Evenly from head to tip, no closer than a diameter.
std::vector<observers::Cut> levels_of(const mesh::Pile& pile) {
  constexpr int most_intervals = 20;
  const int intervals =
      std::clamp(static_cast<int>(norm(pile.tip - pile.head) / pile.diameter), 1, most_intervals);
  const double side = 1.3 * pile.diameter;  // Holds any polygon of the circle's area, from a square up.
  std::vector<observers::Cut> cuts;
  for (int k = 0; k <= intervals; ++k) {
    const Point at = pile.head + 1.0 * k / intervals * (pile.tip - pile.head);
    cuts.push_back({.at = at, .thickness = side, .width = side, .material = pile.material});
  }
  return cuts;
}

std::vector<observers::Cut> levels_of_all(const std::vector<mesh::Pile>& piles) {
  std::vector<observers::Cut> cuts;
  for (const mesh::Pile& pile : piles) std::ranges::copy(levels_of(pile), std::back_inserter(cuts));
  return cuts;
}

class Piles : public Output {
 public:
  Piles(const Run& run, const std::vector<mesh::Pile>& piles)
      : run_(run),
        piles_(piles),
        gauges_(run.simulation.state(), from_root(run.comm, levels_of_all(piles))) {}

  std::vector<std::string> files() const override {
    if (piles_.empty()) return {};
    return {std::string(piles_table.name)};
  }

  void serialize(store::Archive& archive) override {
    gauges_.serialize(archive, "piles/relaxed");
    peaks_.serialize(archive, "piles/peaks");
  }

  void measure() override { gauges_.measure(); }

  void record() override {
    Rows rows;
    for (const auto& v : gauges_.read())
      rows.push_back({v[0], std::hypot(v[1], v[2]), std::hypot(v[4], v[5])});
    peaks_.raise(rows);
  }

  void commit(Findings& /*findings*/) override {
    run_.comm.on_root([&] {
      std::vector<Entry> entries;
      for (const mesh::Pile& pile : piles_) {
        for (const observers::Cut& cut : levels_of(pile))
          entries.push_back(entry(pile, cut.at, entries.size()));
      }
      if (!entries.empty()) write_file(run_.folder / piles_table.name, csv_table(entries));
    });
  }

 private:
  Entry entry(const mesh::Pile& pile, const Point& at, std::size_t level) const {
    // A level inside a cap or slab of the pile's own material has no forces of its own.
    const double circle = std::numbers::pi / 4 * pile.diameter * pile.diameter;
    const bool is_pile = std::abs(gauges_.areas()[level] / circle - 1) < 0.2;
    const auto peak = [&](int column) { return is_pile ? peaks_.at(level, column) : NAN; };
    return {{{"pile", pile.name}},
            {{"x", at[0]},
             {"y", at[1]},
             {"z", at[2]},
             {"depth", pile.head[2] - at[2]},
             {"axial", peak(0)},
             {"shear", peak(1)},
             {"moment", peak(2)}}};
  }

  Run run_;
  std::vector<mesh::Pile> piles_;
  observers::StressGauges gauges_;
  Envelope peaks_{3};
};

}  // namespace

std::unique_ptr<Output> make_piles(const Run& run, const std::vector<mesh::Pile>& piles) {
  return std::make_unique<Piles>(run, piles);
}

}  // namespace kaname::results
