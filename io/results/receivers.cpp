#include <deque>
#include <limits>

#include "core/error.hpp"
#include "core/file.hpp"
#include "io/cases/tables.hpp"
#include "io/results/cut_spectra.hpp"
#include "io/results/histories.hpp"
#include "io/results/liquefaction.hpp"
#include "io/results/measures.hpp"
#include "io/results/output.hpp"
#include "io/text/csv.hpp"
#include "solver/dynamics/base_motion.hpp"
#include "solver/dynamics/cut_off.hpp"
#include "solver/dynamics/stage.hpp"
#include "solver/observers/stress_gauges.hpp"

namespace kaname::results {
namespace {

constexpr std::array trace_parts{&Trace::displacement, &Trace::velocity, &Trace::acceleration};

// The files are the only copy of the histories, so that memory and checkpoints do not grow with them.
Trace read_trace(const std::filesystem::path& path, double step) {
  const text::Csv table(path, std::numeric_limits<std::uintmax_t>::max());
  Trace trace{.step = step};
  for (int i = 0; i < 9; ++i)
    (trace.*trace_parts[i / 3])[i % 3] = table.numbers(std::string{"uva"[i / 3], "xyz"[i % 3]});
  return trace;
}

Trace input_trace(const dynamics::Problem& problem, int steps) {
  Trace trace{.step = problem.step};
  const std::vector<Point>& given =
      problem.surface_acceleration.empty() ? problem.acceleration : problem.surface_acceleration;
  dynamics::BaseMotion motion(dynamics::shaking(problem).rule, given[0]);
  for (int n = 0; n <= steps; ++n) {
    if (n > 0) motion.advance(given[n]);
    const auto [u, v, a] = motion.now();
    for (int c = 0; c < 3; ++c) {
      trace.displacement[c].push_back(u[c]);
      trace.velocity[c].push_back(v[c]);
      trace.acceleration[c].push_back(a[c]);
    }
  }
  return trace;
}

std::string trace_rows(const Trace& trace, double start) {
  std::string rows;
  for (std::size_t n = 0; n < trace.acceleration[0].size(); ++n) {
    std::array<double, 9> values{};
    for (int i = 0; i < 9; ++i) values[i] = (trace.*trace_parts[i / 3])[i % 3][n];
    rows += history_row(start + n * trace.step, values);
  }
  return rows;
}

class Receivers : public Output {
 public:
  Receivers(const Run& run, const std::vector<Point>& positions)
      : run_(run),
        positions_(positions),
        motion_gauges_(run.simulation.state(), positions),
        stress_gauges_(run.simulation.state(), positions),
        motions_(run.comm, run.folder, receiver_motions, stems_of(run.input.receivers)),
        stresses_(run.comm, run.folder, receiver_stresses, stems_of(run.input.receivers)),
        cut_(run.comm.is_root() ? CutSpectra(run.input) : CutSpectra()) {
    for (std::size_t k = 0; k < positions.size(); ++k) {
      if (motion_gauges_.is_inside(k)) continue;
      throw InputError("{} is just outside the mesh. Move it inwards.", run.input.receivers[k].place);
    }
  }

  std::vector<std::string> files() const override {
    std::vector<std::string> names = files_of(
        run_.input.receivers, {receiver_motions, receiver_spectra, receiver_stresses}, measures_table);
    if (!run_.input.motion) return names;
    if (names.empty()) names.emplace_back(measures_table.name);
    names.emplace_back(input_motion.name);
    names.emplace_back(input_spectra.name);
    return names;
  }

  void begin() override {
    motions_.begin();
    stresses_.begin(has_sand_ ? ",ru\n" : "\n");
  }

  void serialize(store::Archive& archive) override {
    motions_.serialize(archive);
    stresses_.serialize(archive);
    stress_gauges_.serialize(archive, "stresses/relaxed");
    if (!run_.cut_off->frequency()) return;
    std::vector<double> waiting(waiting_.begin(), waiting_.end());
    archive.common("receivers/waiting", waiting);
    waiting_.assign(waiting.begin(), waiting.end());
  }

  void measure() override {
    motion_gauges_.measure(run_.cut_off);
    stress_gauges_.measure();
  }

  void record() override {
    const std::vector<dynamics::Motion> motions = motion_gauges_.read();
    for (const auto& [u, v, a] : motions)
      waiting_.insert(waiting_.end(), {u[0], u[1], u[2], v[0], v[1], v[2]});
    complete_rows(motions);
    Rows rows;
    for (auto values : stress_gauges_.read()) {
      const std::size_t k = rows.size();
      const auto [ratio, push] = stress_gauges_.pores()[k];
      for (int i = 0; run_.input.gravity && i < 6; ++i)
        values[i] += stress_gauges_.at_rest()[k][i] - (i < 2 ? push : 0);
      std::vector<double>& row = rows.emplace_back(values.begin(), values.end());
      if (has_sand_) row.push_back(ratio);
      if (!stress_gauges_.is_inside(k)) std::ranges::fill(row, NAN);  // In a stick.
    }
    stresses_.add(run_.simulation.time(), rows);
  }

  void catch_up() override {
    motion_gauges_.measure(run_.cut_off);
    complete_rows(motion_gauges_.read());
  }

  void commit(Findings& findings) override {
    motions_.commit();
    stresses_.commit();
    run_.comm.on_root([&] {
      if (run_.input.motion) findings.input = analyse_input(run_.input.motion->kind);
      for (std::size_t k = 0; k < positions_.size(); ++k) findings.receivers.push_back(analyse_receiver(k));
      if (!measures_.empty()) write_file(run_.folder / measures_table.name, csv_table(measures_));
    });
  }

 private:
  /// Adds the rows of the step whose accelerations these are.
  void complete_rows(const std::vector<dynamics::Motion>& motions) {
    if (run_.cut_off->step() < 0) return;
    Rows rows;
    for (const auto& [u, v, a] : motions) {
      std::vector<double>& row = rows.emplace_back(waiting_.begin(), waiting_.begin() + 6);
      row.insert(row.end(), a.begin(), a.end());
      waiting_.erase(waiting_.begin(), waiting_.begin() + 6);
    }
    motions_.add(run_.input.start + run_.cut_off->step() * run_.input.step, rows);
  }

  Entry analyse_input(dynamics::MotionKind kind) {
    const dynamics::Problem& problem = run_.simulation.problem();
    const Trace trace = input_trace(problem, run_.simulation.steps_done());
    write_file(run_.folder / input_motion.name,
               std::string(motion_header) + trace_rows(trace, problem.start));
    cut_.compare(trace);
    const std::string spectra(input_spectra.name);
    Entry entry{{{"kind", std::string(cases::motion_kind_names[static_cast<int>(kind)])},
                 {"file", std::string(input_motion.name)},
                 {"spectra", spectra}},
                analyse(trace, {{{"kind", "input"}, {"name", "input"}}, {{"x", NAN}, {"y", NAN}, {"z", NAN}}},
                        spectra)};
    entry.figures.emplace_back("record_length", cut_.record_length());
    return entry;
  }

  Entry analyse_receiver(std::size_t k) {
    const cases::Receiver& receiver = run_.input.receivers[k];
    const std::string file = receiver_motions.file(receiver.file_stem);
    const std::string spectra = receiver_spectra.file(receiver.file_stem);
    const Point& at = positions_[k];
    make_folder(run_.folder / receiver_spectra.name);
    return {
        {{"name", receiver.name},
         {"file", file},
         {"spectra", spectra},
         {"stresses", receiver_stresses.file(receiver.file_stem)}},
        analyse(read_trace(run_.folder / file, run_.input.step),
                {{{"kind", "receiver"}, {"name", receiver.name}}, {{"x", at[0]}, {"y", at[1]}, {"z", at[2]}}},
                spectra)};
  }

  /// Writes the spectra, and adds the measures to `row` for their table. Gives the main ones.
  Figures analyse(const Trace& trace, Entry row, const std::string& spectra) {
    Spectra values = spectra_of(trace);
    cut_.leave_out_wrong(trace, values);
    write_file(run_.folder / spectra, std::string(spectra_header) + spectra_rows(values));
    Figures figures = main_measures(trace);
    for (const Figures& more : {figures, axis_measures(trace)})
      row.figures.insert(row.figures.end(), more.begin(), more.end());
    measures_.push_back(std::move(row));
    return figures;
  }

  Run run_;
  bool has_sand_ = has_sand(run_.simulation.problem());
  std::vector<Point> positions_;
  dynamics::MotionGauges motion_gauges_;
  observers::StressGauges stress_gauges_;
  std::deque<double> waiting_;  ///< Displacements and velocities that have no acceleration yet, oldest first.
  Histories motions_;
  Histories stresses_;
  CutSpectra cut_;
  std::vector<Entry> measures_;
};

}  // namespace

std::unique_ptr<Output> make_receivers(const Run& run, const std::vector<Point>& positions) {
  return std::make_unique<Receivers>(run, positions);
}

}  // namespace kaname::results
