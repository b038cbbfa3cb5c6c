#include <hdf5.h>
#include <sys/resource.h>

#include <algorithm>
#include <cmath>
#include <csignal>
#include <functional>
#include <future>
#include <map>
#include <sstream>
#include <thread>

#include "core/random.hpp"
#include "io/results/json.hpp"
#include "tests/app/program.hpp"

namespace kaname::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

/// These tell of the solver's work and of its rounding, not of the motion.
constexpr std::array<std::string_view, 6> solver_columns{"newton", "outer",  "fine",
                                                         "coarse", "region", "imbalance"};

/// Lists of numbers by name, and whatever else a file holds.
struct Content {
  std::map<std::string, std::vector<double>> lists;
  std::string rest;
};

Content hdf5_content(const fs::path& path) {
  Content content;
  const H5L_iterate_t visit = [](hid_t file, const char* name, const H5L_info_t*, void* target) -> herr_t {
    Content& found = *static_cast<Content*>(target);
    found.rest += name;
    const hid_t dataset = H5Dopen2(file, name, H5P_DEFAULT);
    if (dataset < 0) return 0;
    const hid_t space = H5Dget_space(dataset);
    std::vector<double>& values = found.lists[name];
    values.resize(H5Sget_simple_extent_npoints(space));
    H5Dread(dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data());
    H5Sclose(space);
    return H5Dclose(dataset);
  };
  const hid_t file = H5Fopen(path.c_str(), H5F_ACC_RDONLY, H5P_DEFAULT);
  EXPECT_GE(H5Lvisit(file, H5_INDEX_NAME, H5_ITER_INC, visit, &content), 0);
  H5Fclose(file);
  return content;
}

Content csv_content(const std::string& text) {
  Content content;
  std::vector<std::string> header;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line); content.rest += '\n') {
    std::istringstream cells(line);
    std::string cell;
    for (std::size_t column = 0; std::getline(cells, cell, ','); ++column) {
      if (column == header.size()) header.push_back(cell);
      if (double number = 0; std::istringstream(cell) >> number) {
        content.lists[header[column]].push_back(number);
      } else {
        content.rest += cell;
      }
    }
  }
  return content;
}

class Resume : public Program {
 protected:
  /// A run in the background, and the processes of its ranks.
  struct Running {
    std::future<Outcome> outcome;
    std::vector<pid_t> ranks;
    pid_t launcher = 0;

    bool has_ended() const {
      return outcome.wait_for(std::chrono::microseconds(200)) == std::future_status::ready;
    }
    void await(const std::function<bool()>& condition) const {
      while (!condition() && !has_ended()) {
      }
    }
  };

  /// Returns once every rank has a process.
  Running start(const std::string& arguments, int ranks) const {
    scratch.write("pids", "");
    Running run{std::async(std::launch::async, [=, this] {
      return kaname(arguments, ranks,
                    R"(sh -c 'echo ${OMPI_COMM_WORLD_RANK:-0} $$ $PPID >>pids; exec "$@"' sh)");
    })};
    run.await([&] { return occurrences(text("pids"), "\n") == ranks; });
    run.ranks.resize(ranks);
    std::istringstream lines(text("pids"));
    for (int rank = 0; lines >> rank;) lines >> run.ranks.at(rank) >> run.launcher;
    if (std::ranges::count(run.ranks, 0) > 0) throw std::runtime_error(run.outcome.get().err);
    return run;
  }

  /// A run into `a` that is far from its end, and is stepping.
  Running start_endless(int ranks, const std::string& arguments = "") const {
    fs::remove(path("a/case.toml"));
    Running run = start("run tiny.toml --out a --resume --set time.duration=100 " + arguments, ranks);
    run.await([&] { return fs::exists(path("a/case.toml")); });
    return run;
  }

  /// The names in `a/checkpoints`, in order.
  std::vector<std::string> checkpoints() const {
    std::vector<std::string> names;
    std::error_code none_yet;
    for (const auto& entry : fs::directory_iterator(path("a/checkpoints"), none_yet))
      names.push_back(entry.path().filename().string());
    std::ranges::sort(names);
    return names;
  }

  std::map<std::string, std::string> files_in(const std::string& folder) const {
    std::map<std::string, std::string> files;
    for (const auto& entry : fs::recursive_directory_iterator(path(folder))) {
      const std::string name = entry.path().lexically_relative(path(folder)).string();
      if (entry.is_regular_file()) files[name] = text(fmt::format("{}/{}", folder, name));
    }
    return files;
  }

  /// Every result in `a` must be that of `whole`, apart from the cost of getting it.
  void expect_results_of(const std::string& whole) const {
    auto files = files_in("a");
    auto expected_files = files_in(whole);
    for (auto* list : {&files, &expected_files})
      std::erase_if(*list, [](const auto& file) { return file.first.starts_with("checkpoints/"); });
    ASSERT_EQ(files.size(), expected_files.size());
    for (const auto& [name, expected] : expected_files) {
      SCOPED_TRACE(name);
      ASSERT_TRUE(files.contains(name));
      if (name.ends_with(".xdmf")) EXPECT_EQ(files[name], expected);
      if (name.ends_with(".csv")) expect_close(csv_content(files[name]), csv_content(expected));
      if (name.ends_with(".h5"))
        expect_close(hdf5_content(path("a") / name), hdf5_content(path(whole) / name));
    }
    EXPECT_EQ(summary("a").at("status"), "finished");
    EXPECT_EQ(summary("a").at("steps"), summary(whole).at("steps"));
  }

  static void expect_close(const Content& found, const Content& expected) {
    ASSERT_EQ(found.rest, expected.rest);
    for (const auto& [name, values] : expected.lists) {
      const std::vector<double>& others = found.lists.at(name);
      ASSERT_EQ(others.size(), values.size()) << name;
      if (std::ranges::count(solver_columns, name) > 0) continue;
      double error = 0;
      double size = 0;
      for (std::size_t i = 0; i < values.size(); ++i) {
        if (std::isnan(values[i]) && std::isnan(others[i])) continue;  // A measure that has no value.
        error += std::pow(others[i] - values[i], 2);
        size += std::pow(values[i], 2);
      }
      EXPECT_LE(std::sqrt(error), 1e-5 * std::sqrt(size)) << name;
    }
  }

  void expect_refused(const std::string& arguments, const std::string& cause) const {
    const auto before = files_in("a");
    const Outcome outcome = kaname("run --out a " + arguments);
    EXPECT_EQ(outcome.status, 2) << arguments;
    EXPECT_THAT(outcome.err, HasSubstr(cause));
    EXPECT_TRUE(files_in("a") == before) << arguments;
  }

  void expect_stopped(const Outcome& outcome, const std::string& cause) const {
    EXPECT_EQ(outcome.status, 4) << outcome.err;
    EXPECT_EQ(occurrences(outcome.err, "kaname: stopped " + cause), 1) << outcome.err;
    EXPECT_EQ(summary("a").at("status"), "stopped");
    const int steps = summary("a").at("steps");
    EXPECT_EQ(rows("a/receivers/roof.csv").size(), steps + 1);
    EXPECT_EQ(checkpoints().back(), fmt::format("step-{:08}.h5", steps));
  }
};

TEST_F(Resume, AYieldingRunKilledAtRandomMomentsGivesTheUnbrokenRunsFiles) {
  scratch.write("tiny.toml", tiny_case + R"(
[[section]]
name = "wall"
at = [4.5, 4.0, -1.5]
axis = [0, 0, 1]
across = [1, 0, 0]
size = [1.2, 1.0]

[output]
fields_every = 0.01
surface_every = 0.02
)");
  const std::string run = "run tiny.toml --set time.duration=0.3 --set solver.tolerance=1e-9 ";
  succeed(run + "--out whole", 2);
  const std::string resume = run + "--out a --resume --set output.checkpoint_every=0.03 ";
  expect_stopped(kaname(resume + "--wall-time 0:00", 2), "ahead of --wall-time");

  Random random(1);
  int kills = 0;
  for (const int ranks : {3, 1, 2, 1, 3}) {
    const std::string newest = checkpoints().back().substr(0, 16);
    Running job = start(resume, ranks);
    job.await(
        [&] { return std::ranges::count(checkpoints(), newest) > 0 && checkpoints().back() > newest + "~"; });
    if (kills % 2 == 0) {  // Not within the checkpoint that has just begun, but some time after it.
      job.await([&] { return !checkpoints().back().ends_with(".partial"); });
      std::this_thread::sleep_for(std::chrono::milliseconds(random.below(60)));
    }
    if (!job.has_ended()) kill(job.ranks[random.below(ranks)], SIGKILL);
    if (job.outcome.get().status == 0) break;
    ++kills;
  }
  EXPECT_GE(kills, 2);
  succeed(resume);
  expect_results_of("whole");
  EXPECT_THAT(checkpoints(), testing::ElementsAre("step-00000027.h5", "step-00000030.h5"));
  const auto iterations = [&](const char* folder) -> double {
    return summary(folder)["solver"]["outer_iterations"];
  };
  EXPECT_GT(iterations("a"), 0.9 * iterations("whole"));
}

TEST_F(Resume, GoesOnFromTheEndOrFromBeforeADamagedCheckpointWithAnotherSolver) {
  const std::string run =
      "run tiny.toml --set solver.tolerance=1e-10 --set motion.kind=within --set output.fields_every=0.02 ";
  succeed(run + "--out whole --set time.duration=0.1");
  const std::string resume = run + "--out a --resume --set output.checkpoint_every=0.03 ";
  succeed(resume);
  const auto finished = files_in("a");
  EXPECT_THAT(succeed(resume), HasSubstr("already finished"));
  EXPECT_TRUE(files_in("a") == finished);

  const double seconds = summary("a")["seconds"]["stepping"];
  EXPECT_THAT(succeed(resume + "--set time.duration=0.06 --set solver.preset=mothra", 2),
              HasSubstr("from step 5"));
  EXPECT_GT(summary("a")["seconds"]["stepping"], seconds);

  std::string bytes = text("a/checkpoints/step-00000006.h5");
  scratch.write("a/checkpoints/step-00000006.h5", bytes.replace(bytes.size() / 2, 5000, 5000, 'x'));
  const Outcome outcome = kaname(resume + "--set time.duration=0.1 --set solver.preset=pcge");
  EXPECT_THAT(outcome.err, HasSubstr("step-00000006.h5"));
  EXPECT_EQ(summary("a").at("resumed_from"), 5);
  expect_results_of("whole");

  for (const std::string& name : checkpoints()) fs::resize_file(path("a/checkpoints/" + name), 1000);
  expect_refused("tiny.toml --resume", "no checkpoint can be used");
  fs::remove_all(path("a/checkpoints"));
  expect_refused("tiny.toml --resume", "no checkpoint to resume from");
}

TEST_F(Resume, AtTheDefaultToleranceTheFirstStepIsSolvedAsWellAsTheRest) {
  const std::string run = "run tiny.toml --set solver={} --set output.checkpoint_every=1e-9 --out ";
  succeed(run + "whole");
  succeed(run + "a");
  const std::vector<std::string> kept = checkpoints();
  ASSERT_GE(kept.size(), 2);
  fs::remove(path("a/checkpoints/" + kept.back()));
  succeed(run + "a --resume");
  EXPECT_EQ(csv_content(text("a/steps.csv")).lists.at("outer"),
            csv_content(text("whole/steps.csv")).lists.at("outer"));
  expect_results_of("whole");
}

TEST_F(Resume, RefusesWhatHasChangedButNotWhatHasMoved) {
  const std::string record = "0 0\n0.01 1\n0.02 4\n0.03 -4\n0.04 -1\n0.05 0\n";
  const std::string files =
      "[mesh]\nfile = 'm.msh'\n[motion]\nkind = 'outcrop'\nx = 'r.txt'\nunits = 'm/s2'\n";
  mesh::Mesh mesh = tiny_mesh();
  for (const std::string folder : {"first", "moved"}) {
    fs::create_directory(path(folder));
    scratch.write(folder + "/case.toml", tiny_materials + files + replaced(tiny_run, "0.2", "0.0"));
    scratch.write(folder + "/r.txt", record);
    write_gmsh(folder + "/m.msh", mesh);
  }
  const std::string resume = "first/case.toml --resume ";
  for (int job = 0; job < 2; ++job) expect_stopped(kaname("run --out a --wall-time 0:00 " + resume), "ahead");

  expect_refused("first/case.toml", "go on with --resume");
  expect_refused(resume + "--wall-time 90", "H:MM");
  expect_refused(resume + "--set material.clay.vs=151", "material.clay.vs was 150 and is now 151");
  expect_refused(resume + "--set time.duration=0.01", "has reached step 2");
  scratch.write("first/r.txt", replaced(record, "-1", "-1.001"));
  for (Point& vertex : mesh.vertices) vertex[0] += norm(vertex - Point{10, 6, 4}) < 1e-9 ? 1e-4 : 0;
  write_gmsh("first/m.msh", mesh);
  expect_refused(resume, "nodes are at other places; the motion's record holds other values");

  fs::rename(path("a/receivers/roof.csv"), path("roof.csv"));
  expect_refused("moved/case.toml --resume", "roof.csv: was removed or changed");
  fs::rename(path("roof.csv"), path("a/receivers/roof.csv"));
  EXPECT_THAT(succeed("run --out a moved/case.toml --resume"), HasSubstr("from step 2"));
}

TEST_F(Resume, StopsOnASignalToMpirunOrToOneRankAndStartsAgainIfKilledEarly) {
  Running killed = start_endless(1);
  kill(killed.ranks[0], SIGKILL);
  killed.outcome.get();

  Running first = start_endless(2);
  kill(first.launcher, SIGUSR1);
  const Outcome outcome = first.outcome.get();
  EXPECT_THAT(outcome.out, HasSubstr("from rest again"));
  expect_stopped(outcome, "on SIGUSR1");

  Running second = start_endless(3);
  kill(second.ranks[2], SIGTERM);
  expect_stopped(second.outcome.get(), "on SIGTERM");
}

TEST_F(Resume, ASecondRunIsKeptOutOfTheFolder) {
  Running first = start_endless(1, ">first.out 2>first.err");
  kill(first.ranks[0], SIGSTOP);
  const Outcome second = kaname("run tiny.toml --out a --overwrite");
  kill(first.ranks[0], SIGTERM);
  kill(first.ranks[0], SIGCONT);
  EXPECT_EQ(second.status, 2);
  EXPECT_THAT(second.err, HasSubstr("another run is writing there"));
  EXPECT_EQ(first.outcome.get().status, 4);
}

TEST_F(Resume, AWriteThatFailsOnOneRankEndsTheJobAndLosesNoCheckpoint) {
  const std::string options = "--set output.checkpoint_every=0.01 --set output.fields_every=0.01 ";
  Running job = start_endless(2, options);
  job.await([&] { return checkpoints().back() > "step-00000002"; });
  const rlimit small{4096, 4096};  // Open MPI needs room for a semaphore to open a file.
  prlimit(job.ranks[1], RLIMIT_FSIZE, &small, nullptr);
  const Outcome outcome = job.outcome.get();
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("cannot be written: File too large on rank 1"));
  expect_stopped(kaname("run tiny.toml --out a --resume --wall-time 0:00 --set time.duration=100 " + options),
                 "ahead");
  EXPECT_GT(summary("a").at("resumed_from"), 0);
}

TEST_F(Resume, SeparateCopiesFromAnotherMpisLauncherWriteNothing) {
  for (const int copy : {0, 1}) {
    const Outcome outcome =
        kaname("run tiny.toml --out a", 1, fmt::format("env PMI_SIZE=2 PMI_RANK={}", copy));
    EXPECT_EQ(outcome.status, 2);
    EXPECT_EQ(occurrences(outcome.err, "2 separate copies"), copy == 0 ? 1 : 0);
  }
  EXPECT_FALSE(fs::exists(path("a")));
}

}  // namespace
}  // namespace kaname::test
