#pragma once

#include <algorithm>
#include <functional>
#include <map>
#include <sstream>

#include "core/file.hpp"
#include "io/cases/locate.hpp"
#include "io/cases/problem.hpp"
#include "io/results/folder.hpp"
#include "io/results/recorder.hpp"
#include "tests/support/files.hpp"
#include "tests/support/measure.hpp"

namespace kaname::results {

using parallel::Communicator;

/// A scratch folder that is the root's on every rank.
class CommonFolder {
 public:
  CommonFolder() {
    std::string path = scratch_.path().string();
    Communicator::world().broadcast(path);
    path_ = path;
  }
  ~CommonFolder() { Communicator::world().barrier(); }

  const std::filesystem::path& path() const { return path_; }
  std::string text(const std::string& name) const { return read_file(path_ / name, 1 << 24); }

  /// The columns of a CSV file with no commas in its texts. Cells that are not numbers give NaN.
  std::map<std::string, std::vector<double>> table(const std::string& name) const {
    std::istringstream lines(text(name));
    std::vector<std::string> header;
    std::map<std::string, std::vector<double>> columns;
    for (std::string line; std::getline(lines, line);) {
      std::istringstream cells(line + ',');
      const bool is_header = header.empty();
      std::size_t k = 0;
      for (std::string cell; std::getline(cells, cell, ','); ++k) {
        if (is_header) header.push_back(cell);
        if (!is_header)
          columns[header.at(k)].push_back(cell.empty() || cell[0] == '"' ? NAN : std::stod(cell));
      }
    }
    return columns;
  }

 private:
  test::Scratch scratch_;
  std::filesystem::path path_;
};

/// A case that is set up for a recorder.
struct Recording {
  using Change = std::function<void(dynamics::Problem&)>;

  Recording(const Communicator& comm, const CommonFolder& folder, const std::string& text,
            const cases::Overrides& overrides = {}, const mesh::Structures& structures = {},
            const Change& change = {})
      : input(cases::parse_case(text, folder.path(), overrides)) {
    std::vector<std::string> warnings;
    dynamics::Problem problem = cases::make_problem(comm, input, warnings);
    if (change) change(problem);
    cases::check_outputs(comm, input, problem);
    const std::vector<Point> receivers = cases::locate_receivers(comm, input, problem.part);
    simulation = std::make_unique<dynamics::Simulation>(comm, std::move(problem));
    recorder = std::make_unique<Recorder>(Run{comm, folder.path(), input, *simulation}, receivers,
                                          comm.is_root() ? structures : mesh::Structures{});
  }

  void begin() const {
    recorder->begin();
    recorder->record();
  }

  void advance_to(int step) const {
    while (simulation->steps_done() < step) {
      simulation->advance();
      recorder->record();
    }
  }

  Findings run() const {
    begin();
    advance_to(simulation->problem().steps);
    return recorder->commit();
  }

  cases::Case input;
  std::unique_ptr<dynamics::Simulation> simulation;
  std::unique_ptr<Recorder> recorder;
};

inline double figure(const Figures& figures, std::string_view name) {
  return std::map<std::string_view, double>(figures.begin(), figures.end()).at(name);
}

inline const Check& check_named(const Findings& findings, std::string_view name) {
  return *std::ranges::find(findings.checks, name, &Check::name);
}

}  // namespace kaname::results
