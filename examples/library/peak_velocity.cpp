// Steps through a case with kaname as a library, alone or under mpirun, and prints each receiver's peak
// velocity. Usage: peak_velocity CASE [section.key=value]...

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "core/error.hpp"
#include "io/cases/locate.hpp"
#include "io/cases/problem.hpp"
#include "parallel/environment.hpp"
#include "solver/dynamics/simulation.hpp"

using namespace kaname;

void print_peaks(const parallel::Communicator& comm, const cases::Case& input) {
  std::vector<std::string> warnings;
  dynamics::Problem problem = cases::make_problem(comm, input, warnings);
  const std::vector<Point> points = cases::locate_receivers(comm, input, problem.part);
  dynamics::Simulation simulation(comm, std::move(problem));
  for (const Point& at : points) {
    if (!simulation.watch(at)) throw InputError("a receiver is outside the mesh.");
  }

  std::vector<double> peaks(points.size());
  while (simulation.steps_done() < simulation.problem().steps) {
    simulation.advance();
    const std::vector<dynamics::Motion> motions = simulation.sample();
    for (std::size_t k = 0; k < peaks.size(); ++k) peaks[k] = std::max(peaks[k], norm(motions[k].velocity));
  }

  if (!comm.is_root()) return;
  for (const std::string& warning : warnings) fmt::print(stderr, "warning: {}\n", warning);
  for (std::size_t k = 0; k < peaks.size(); ++k)
    fmt::print("{}: {:.6g} m/s\n", input.receivers[k].name, peaks[k]);
}

int main(int argc, char** argv) {
  const parallel::Environment environment;  // Starts MPI and Kokkos, and ends them.
  try {
    if (argc < 2) throw InputError("name a case file.");
    const auto world = parallel::Communicator::world();
    print_peaks(world, cases::read_case(world, argv[1], {argv + 2, argv + argc}));
  } catch (const Error& error) {
    environment.report_failure(error.what(), error.status());
    return static_cast<int>(error.status());
  }
}
