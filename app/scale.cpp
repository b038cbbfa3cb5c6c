#include <algorithm>
#include <cstdio>
#include <limits>
#include <set>

#include "app/commands.hpp"
#include "app/stop.hpp"
#include "app/study/batch_script.hpp"
#include "app/study/scale_jobs.hpp"
#include "app/study/scale_launch.hpp"
#include "app/study/scale_results.hpp"
#include "core/error.hpp"
#include "core/file.hpp"
#include "io/results/folder.hpp"
#include "io/text/number.hpp"
#include "io/text/words.hpp"
#include "mesh/geometry.hpp"
#include "mesh/tiling.hpp"

namespace kaname::app {
namespace {

using study::ScaleRun;

constexpr Range network_range{1e-6, 1e7};
constexpr std::array<std::string_view, 2> scheduler_names{"slurm", "pjm"};

std::optional<study::Torus> parse_torus(const std::string& written) {
  if (written.empty()) return std::nullopt;
  const std::vector<std::string_view> words = text::words(written, "xX, ");
  study::Torus torus{.axes = static_cast<int>(words.size())};
  double nodes = words.empty() || words.size() > 3 ? 0 : 1;
  for (int k = 0; k < torus.axes && nodes > 0; ++k)
    nodes *= torus.shape[k] = text::parse<int>(words[k]).value_or(0);
  if (nodes >= 1 && nodes <= mesh::max_ranks) return torus;
  throw InputError("--torus {} must be one to three whole numbers above 0, as in 8x8x16, of up to {} nodes.",
                   written, mesh::max_ranks);
}

class Scale : public Command {
 public:
  Usage usage() override {
    std::vector<Option> options = case_.options(
        {{"--out", &out_, "The study's folder", "DIR", {}, true},
         {"--ranks", &ranks_, "The numbers of ranks to run on, as in 1,2,4", "LIST",
          Range{1, mesh::max_ranks}},
         {"--presets", &presets_, "Some of auto,mothra,gamera,pcge; by default the case's", "LIST",
          multigrid::preset_names},
         {"--strong", &strong_, "Keeps the model as it is, instead of repeating it for each rank"},
         {"--tiles-per-rank", &tiles_per_rank_, "How many copies of the model each rank gets; by default 1",
          "N", Range{}},
         {"--steps", &steps_, "Takes only the first steps of the case", "N", Range{}},
         {"--repeat", &repeats_, "Makes each run so many times, and reports the median", "N",
          Range{1, study::max_repeats}},
         {"--launcher", &launcher_, "Starts each run, with {ranks} for their number or else followed by -n",
          "COMMAND"},
         {"--scripts", &scripts_, "Writes a batch script for each run, instead of starting it", "slurm|pjm",
          scheduler_names},
         {"--ranks-per-node", &allocation_.ranks_per_node,
          "For the scripts; by default one for each GPU, or Slurm's choice, and 4 for pjm", "N", Range{0}},
         {"--account", &allocation_.account, "For the scripts: the account or group to charge", "NAME"},
         {"--queue", &allocation_.queue, "For the scripts: the partition or resource group", "NAME"},
         {"--time", &time_, "For the scripts: the longest that a job may take; by default 0:30", "H:MM"},
         {"--modules", &allocation_.modules, "For the scripts: the modules to load", "LIST"},
         {"--gpus", &allocation_.gpus_per_node, "For the scripts: the GPUs of each node", "N",
          Range{0, 1024}},
         {"--collect", &collect_, "Reads what the runs have left in the folder, and starts nothing"},
         {"--torus", &torus_, "Writes rank maps of the largest run for this grid of nodes", "XxYxZ"},
         {"--latency", &latency_, "Microseconds a message, for the projection; by default 2", "NUMBER",
          network_range},
         {"--bandwidth", &bandwidth_, "GB/s for each rank, for the projection; by default 1.5", "NUMBER",
          network_range},
         {"--measure", &measure_, "Is one run of a study, on the ranks that it was started on"},
         {"--take", &take_, "With --measure, which of a run's repeats it is", "N",
          Range{1, study::max_repeats}},
         {"--overwrite", &overwrite_, "Replaces an earlier study in the folder"},
         json_option(json_)});
    options.front().required = false;
    return {"scale", "Studies weak or strong scaling, here or through a batch system",
            "kaname scale site.toml --ranks 1,2 --steps 5 --out scaling", options};
  }

  void run(const parallel::Communicator& comm) const override {
    if (case_.path.empty() && !collect_) throw InputError("CASE is required. See kaname scale --help.");
    if (measure_) return measure(comm);
    if (comm.size() > 1 && !collect_ && scripts_.empty())
      throw InputError("kaname scale starts its own runs. Start it alone, and name mpirun with --launcher.");
    comm.on_root([&] {
      InputFiles inputs;
      if (!collect_) start(make_plan(), inputs);
      show(study::collect(out_, {1e-6 * latency_, 1e9 * bandwidth_}));
    });
  }

 private:
  struct Job {
    ScaleRun run;
    cases::Overrides overrides;
    bool maps_ranks = false;
  };

  void measure(const parallel::Communicator& comm) const {
    InputFiles inputs;
    const cases::Case input = case_.read(comm);
    const std::optional<study::Torus> torus = torus_for(comm.size());
    const ScaleRun run{preset_of(input), comm.size(), input.mesh.tile};
    comm.on_root([&] {
      const std::filesystem::path record = std::filesystem::path(out_) / run.record_file(take_);
      results::check_replaceable(record, study::run_record, inputs);
      if (torus) study::check_rank_maps(out_, inputs);
      if (!overwrite_) OutputFile{record}.check(inputs);
    });
    const study::ScaleMeasurement found = study::measure_run(comm, input, steps_, torus.has_value());
    warn(found.warnings);
    comm.on_root([&] {
      results::make_folder(out_);
      if (torus) study::write_rank_maps(out_, *torus, found.traffic);
      study::write_record(out_, run, found.record, take_);
    });
  }

  static std::string preset_of(const cases::Case& input) {
    return std::string(multigrid::preset_names[static_cast<int>(input.solver.preset)]);
  }

  std::optional<study::Torus> torus_for(int ranks) const {
    const std::optional<study::Torus> torus = parse_torus(torus_);
    if (torus && (ranks % torus->nodes() != 0 ||
                  (allocation_.ranks_per_node > 0 && ranks / torus->nodes() != allocation_.ranks_per_node))) {
      throw InputError("--torus {} has {} nodes, which the largest run, of {} ranks, must fill evenly{}.",
                       torus_, torus->nodes(), ranks,
                       allocation_.ranks_per_node > 0 ? " with --ranks-per-node on each" : "");
    }
    return torus;
  }

  study::ScalePlan make_plan() const {
    if (ranks_.empty()) throw InputError("--ranks is required, as in --ranks 1,2,4.");
    if (strong_ && tiles_per_rank_ > 1)
      throw InputError("--strong keeps the model's size. For --tiles-per-rank, use --set 'mesh.tile=[2,2]'.");
    const cases::Case input = cases::read_case(case_.path, case_.overrides);
    study::ScalePlan plan{input.title, strong_, {}, repeats_};
    for (const std::string& preset : presets_.empty() ? std::vector{preset_of(input)} : presets_) {
      if (std::ranges::count(plan.runs, preset, &ScaleRun::preset) > 0) continue;
      for (const int ranks : std::set(ranks_.begin(), ranks_.end())) {
        plan.runs.push_back(
            {preset, ranks,
             strong_ ? input.mesh.tile : study::weak_tiles(input.mesh.tile, ranks, tiles_per_rank_)});
      }
    }
    return plan;
  }

  std::string line_of(const Job& job, const std::string& launcher, int take) const {
    std::vector<std::string> arguments{"scale",     std::filesystem::absolute(case_.path),
                                       "--measure", "--overwrite",
                                       "--out",     std::filesystem::absolute(out_)};
    for (const std::string& text : job.overrides) arguments.insert(arguments.end(), {"--set", text});
    if (steps_ < std::numeric_limits<int>::max())
      arguments.insert(arguments.end(), {"--steps", std::to_string(steps_)});
    if (take > 1) arguments.insert(arguments.end(), {"--take", std::to_string(take)});
    if (job.maps_ranks) arguments.insert(arguments.end(), {"--torus", torus_});
    return study::launch_line(launcher, job.run.ranks, arguments);
  }

  /// Whole tiles tell which ranks are neighbours; otherwise the last run finds out.
  void start(const study::ScalePlan& plan, const InputFiles& inputs) const {
    const ScaleRun& last = plan.runs.back();
    const std::optional<study::Torus> torus = torus_for(last.ranks);
    const study::Allocation allocation = allocation_for(torus, last.ranks);
    const study::ScaleJobs jobs(case_.path, case_.overrides, plan);
    study::begin_study(out_, plan, overwrite_, {!scripts_.empty(), torus.has_value()}, inputs);
    const std::optional<mesh::Counts> grid = mesh::rank_grid(last.tiles, last.ranks);
    if (torus && grid) {
      const mesh::Counts size{last.tiles[0] / (*grid)[0], last.tiles[1] / (*grid)[1]};
      study::write_rank_maps(out_, *torus, study::grid_traffic(*grid, size));
    }
    // A run's repeats lie apart, so that a busy spell meets only one of them.
    for (int take = 1; take <= (scripts_.empty() ? repeats_ : 1); ++take) {
      for (const ScaleRun& run : plan.runs) {
        const Job job{run, jobs.overrides_of(run), torus && !grid && &run == &last};
        scripts_.empty()
            ? launch(job, take)
            : write_script(job, allocation, run.ranks == last.ranks ? torus : std::nullopt, grid.has_value());
      }
    }
    if (!scripts_.empty() && !json_) say(study::table_text(jobs.table()));
  }

  void launch(const Job& job, int take) const {
    const ScaleRun& run = job.run;
    std::fprintf(stderr, "Running %s on %d rank%s\n", run.preset.c_str(), run.ranks,
                 run.ranks > 1 ? "s" : "");
    const std::string line = line_of(job, launcher_.empty() ? "mpirun" : launcher_, take);
    const int status = study::launch(line);
    if (status == 0 && std::filesystem::exists(std::filesystem::path(out_) / run.record_file(take))) return;
    throw Error(
        status == 2 || status == 3 ? static_cast<ExitStatus>(status) : ExitStatus::other,
        fmt::format("the run {} left no record, and ended with status {}. --collect reads those before it. "
                    "It was started as: {}",
                    run.name(), status, line));
  }

  study::Allocation allocation_for(const std::optional<study::Torus>& torus, int most_ranks) const {
    study::Allocation allocation = allocation_;
    if (scripts_ == "pjm") allocation.scheduler = study::Scheduler::pjm;
    allocation.seconds = parse_wall_time(time_, "--time");
    const int usual = allocation.gpus_per_node > 0 ? allocation.gpus_per_node : scripts_ == "pjm" ? 4 : 0;
    if (allocation.ranks_per_node == 0)
      allocation.ranks_per_node = torus ? most_ranks / torus->nodes() : usual;
    allocation.check();
    if (scripts_.empty() && !(allocation.account.empty() && allocation.queue.empty() &&
                              allocation.modules.empty() && allocation.gpus_per_node == 0))
      throw InputError(
          "--account, --queue, --modules and --gpus are for batch jobs. Add --scripts slurm or --scripts "
          "pjm.");
    return allocation;
  }

  void write_script(const Job& job, study::Allocation allocation, const std::optional<study::Torus>& torus,
                    bool has_map) const {
    const ScaleRun& run = job.run;
    const bool is_pjm = scripts_ == "pjm";
    allocation.torus = torus;
    const std::filesystem::path folder = std::filesystem::absolute(out_);
    std::string launcher = is_pjm ? "mpiexec" : "srun";
    if (is_pjm && torus && has_map)
      launcher += " --vcoordfile " + study::shell_word(folder / study::subdomain_map_file);
    std::vector<std::string> lines;
    for (int take = 1; take <= repeats_; ++take)
      lines.push_back(line_of(job, launcher_.empty() ? launcher : launcher_, take));
    write_file(folder / run.script_file(), study::batch_script(allocation, run, lines));
    std::filesystem::permissions(folder / run.script_file(), std::filesystem::perms::owner_exec,
                                 std::filesystem::perm_options::add);
  }

  void show(const study::ScaleResults& results) const {
    if (collect_ && results.rows.empty())
      throw InputError("{}: none of the study's runs has finished yet. Submit its scripts, or wait.", out_);
    if (collect_) {
      for (const std::string& name : results.missing)
        warn({fmt::format("the run {} has not finished.", name)});
    }
    for (const study::ScaleRow& row : results.rows) {
      if (!row.record.is_disturbed()) continue;
      warn(
          {fmt::format("in the run {}, a rank had its processor for only {:.0f} % of the time. Its seconds "
                       "and efficiency tell of a busy machine, and the projection does not use them.",
                       row.run.name(), 100 * row.record.processor_share)});
    }
    study::write_tables(out_, results);
    if (json_) return say(study::scale_json(results));
    say(study::scale_text(results));
    say(results.rows.empty() ? fmt::format("Submit each .sh file in {0} with {1}. When they have run: kaname "
                                           "scale --collect --out {0}\n",
                                           study::shell_word(out_), scripts_ == "pjm" ? "pjsub" : "sbatch")
                             : fmt::format("The tables and the plot are in {}\n", out_));
  }

  CaseArguments case_;
  std::string out_;
  std::vector<int> ranks_;
  std::vector<std::string> presets_;
  std::string launcher_;
  std::string scripts_;
  std::string torus_;
  double latency_ = 2;
  double bandwidth_ = 1.5;
  int tiles_per_rank_ = 1;
  study::Allocation allocation_;
  std::string time_ = "0:30";
  int repeats_ = 1;
  int take_ = 1;
  int steps_ = std::numeric_limits<int>::max();
  bool strong_ = false;
  bool collect_ = false;
  bool measure_ = false;
  bool overwrite_ = false;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_scale() { return std::make_unique<Scale>(); }

}  // namespace kaname::app
