#include "app/study/scale_measure.hpp"

#include <sched.h>
#include <sys/utsname.h>

#include <Kokkos_Core.hpp>
#include <algorithm>
#include <fstream>
#include <limits>
#include <numeric>

#include "core/error.hpp"
#include "core/text.hpp"
#include "io/cases/problem.hpp"
#include "io/results/description.hpp"
#include "io/results/profile.hpp"
#include "parallel/backend.hpp"
#include "parallel/group.hpp"
#include "parallel/numbering.hpp"
#include "parallel/processor_time.hpp"
#include "parallel/profile.hpp"
#include "solver/dynamics/simulation.hpp"

namespace kaname::study {
namespace {

/// How many cores' time a container is allowed, by either version of Linux's control groups.
double core_quota() {
  double quota = 0, period = 0;
  if (!(std::ifstream("/sys/fs/cgroup/cpu.max") >> quota >> period)) {
    std::ifstream("/sys/fs/cgroup/cpu/cpu.cfs_quota_us") >> quota;
    std::ifstream("/sys/fs/cgroup/cpu/cpu.cfs_period_us") >> period;
  }
  return quota > 0 && period > 0 ? quota / period : std::numeric_limits<double>::infinity();
}

double ranks_per_core(const parallel::Communicator& comm) {
  const parallel::Group node = parallel::Group::on_this_node(comm);
  cpu_set_t allowed;
  CPU_ZERO(&allowed);
  sched_getaffinity(0, sizeof(allowed), &allowed);
  std::vector<double> in_use(CPU_SETSIZE);
  for (int core = 0; core < CPU_SETSIZE; ++core) in_use[core] = CPU_ISSET(core, &allowed) ? 1 : 0;
  node.comm().max(std::span(in_use));
  const double cores = std::min(core_quota(), std::max(1.0, std::reduce(in_use.begin(), in_use.end())));
  return comm.max(node.comm().sum(1.0 * Kokkos::DefaultHostExecutionSpace().concurrency()) / cores);
}

/// That of the first rank, and how many nodes there are.
results::Json describe_machine(const parallel::Communicator& comm) {
  utsname system{};
  uname(&system);
  std::string processor = system.machine;
  std::ifstream lines("/proc/cpuinfo");
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with("model name")) continue;
    processor = trimmed(std::string_view(line).substr(line.find(':') + 1));
    break;
  }
  const std::optional<parallel::Device> device = parallel::device();
  return {{"host", system.nodename},
          {"nodes", comm.sum(std::int64_t{parallel::Group::on_this_node(comm).comm().is_root() ? 1 : 0})},
          {"processor", processor},
          {"device", device ? results::Json(device->name) : results::Json()},
          {"threads", parallel::host_threads()},
          {"backend", parallel::describe_backend()},
          {"version", KANAME_VERSION}};
}

/// What this rank has touched of memory that processes share, which only MPI's buffers within a node are.
double shared_bytes() {
  std::ifstream status("/proc/self/status");
  double kibibytes = 0;
  for (std::string word; status >> word;) {
    if (word == "RssShmem:") status >> kibibytes;
  }
  return 1024 * kibibytes;
}

/// Links weigh the vertices that two ranks share.
Traffic gather_traffic(const parallel::Communicator& comm, const mesh::Part& part) {
  std::vector<parallel::Key> keys;
  keys.reserve(part.vertex_ids.size());
  for (const std::int64_t id : part.vertex_ids) keys.push_back({id, id});
  parallel::PerRank<Traffic::Link> links;
  for (const auto& [rank, shared] : parallel::find_shared(comm, keys)) {
    if (rank > comm.rank()) links[0].push_back({comm.rank(), rank, static_cast<double>(shared.size())});
  }
  Point sum{};
  for (const Point& vertex : part.mesh.vertices) sum = sum + vertex;
  const double count = std::max<double>(1, part.mesh.vertices.size());
  parallel::PerRank<std::array<double, 2>> centre;
  centre[0].push_back({sum[0] / count, sum[1] / count});
  return {parallel::concatenate(comm.exchange(centre)), parallel::concatenate(comm.exchange(links))};
}

void time_steps(const parallel::Communicator& comm, dynamics::Simulation& simulation, int steps,
                ScaleRecord& record) {
  double exchanges = 0, reductions = 0;
  comm.barrier();
  const parallel::PhaseCosts phases_before = parallel::phase_costs();
  const parallel::Cost before = parallel::total_cost();
  const parallel::ProcessorTime processor;
  for (int step = 0; step < steps; ++step) {
    for (const parallel::Event event : parallel::record_events([&] { simulation.advance(); })) {
      exchanges += event == parallel::Event::halo_begin ? 1 : 0;
      reductions += event == parallel::Event::reduction ? 1 : 0;
    }
  }
  const double running = processor.seconds(), working = processor.working_seconds();
  const parallel::Cost cost = parallel::total_cost() - before;
  for (const results::PhaseProfile& phase :
       results::gather_profile(comm, results::costs_since(phases_before))) {
    if (phase.seconds.mean > 0) record.details["phases"][phase.name] = phase.seconds.mean / steps;
  }
  record.processor_seconds = comm.max(working) / steps;
  record.processor_share = std::min(1.0, comm.min(running / cost.seconds));
  record.steps = steps;
  record.seconds = comm.max(cost.seconds) / steps;
  record.busy_seconds = comm.max(cost.seconds - cost.waiting) / steps;
  record.outer_iterations = static_cast<double>(simulation.statistics().outer_iterations) / steps;
  record.flop = comm.sum(cost.flop) / steps;
  record.imbalance = comm.max(cost.flop) / steps / (record.flop / comm.size());
  record.halo_bytes = comm.sum(cost.halo_bytes) / steps;
  record.most_halo_bytes = comm.max(cost.halo_bytes) / steps;
  record.exchanges = comm.max(exchanges) / steps;
  record.reductions = comm.max(reductions) / steps;
}

}  // namespace

ScaleMeasurement measure_run(const parallel::Communicator& comm, const cases::Case& input, int steps,
                             bool with_traffic) {
  ScaleMeasurement found;
  ScaleRecord& record = found.record;
  record.ranks_per_core = ranks_per_core(comm);
  const auto bare_bytes = static_cast<double>(parallel::peak_memory_bytes()) - shared_bytes();
  const double began = parallel::now();
  dynamics::Simulation simulation(comm, cases::make_problem(comm, input, found.warnings));
  record.setup_seconds = comm.max(parallel::now() - began);
  const dynamics::Problem& problem = simulation.problem();
  if (problem.steps < 1) throw InputError("{}: has no step to measure. Lengthen time.duration.", input.name);
  record.elements = comm.sum(static_cast<double>(problem.part.element_ids.size()));
  record.dofs = 3 * static_cast<double>(simulation.node_count());

  time_steps(comm, simulation, std::min(steps, problem.steps), record);
  const auto peak_bytes = static_cast<double>(parallel::peak_memory_bytes());
  record.peak_bytes = comm.max(peak_bytes);
  record.model_bytes = comm.max(peak_bytes - shared_bytes() - bare_bytes);
  record.details["machine"] = describe_machine(comm);
  record.details["settings"] = results::settings_json(simulation.settings());
  if (with_traffic) found.traffic = gather_traffic(comm, problem.part);
  return found;
}

}  // namespace kaname::study
