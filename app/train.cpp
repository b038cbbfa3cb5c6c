#include "app/study/train.hpp"

#include <algorithm>
#include <cstdio>
#include <map>

#include "app/commands.hpp"
#include "app/study/models_district.hpp"
#include "app/study/train_score.hpp"
#include "core/error.hpp"
#include "core/file.hpp"
#include "core/text.hpp"
#include "io/cases/problem.hpp"
#include "io/meshes/mesh_file.hpp"

namespace kaname::app {
namespace {

std::filesystem::path whole_path(const std::string& path) {
  return std::filesystem::weakly_canonical(std::filesystem::absolute(path));
}

class Train : public Command {
 public:
  Usage usage() override {
    return {
        "train",
        "Trains the networks that place the solver's effort, and says what they gain",
        "kaname train a.toml b.toml --out mine.h5 --test c.toml",
        {{"CASE", &cases_, "The cases to learn from; by default, generated models"},
         {"--out", &out_.path, "The file to write; without it, nothing is trained", "MODEL.h5"},
         {"--from", &from_, "The networks to start from, or to score beside the built-in ones", "MODEL.h5"},
         {"--test", &tests_, "A case to score the networks on; may be repeated", "CASE"},
         {"--held-out", &held_out_, "Scores them on six built-in models that are left out of training"},
         {"--plot", &plot_, "Also draws the scores", "FILE.svg"},
         {"--set", &overrides_, "Overrides a key of every case; may be repeated", "section.key=value"},
         {"--seed", &seed_, "Of the models, the first weights, the batches and the search; default 1", "N"},
         {"--models", &model_count_, "How many models to generate; default 200", "N", Range{1, 10'000}},
         {"--steps", &steps_, "How many batches of labels to learn from; default 20000", "N", Range{0}},
         {"--trials", &trials_, "How many solvers the search for less work may try; by default, steps / 10",
          "N", Range{0}},
         {"--minutes", &minutes_, "How long that search may take; default 10", "M", Range{0.01, 1e6}},
         {"--sum", &summation_, "How ranks add their gradients; by default, the faster way",
          "auto|allreduce|ring", ann::summation_names},
         {"--samples", &samples_, "Writes the features and labels, for training elsewhere", "FILE.h5"},
         {"--built-in", &built_in_, "Writes the built-in networks", "MODEL.h5"},
         {"--source", &source_, "Also writes the networks as the C++ file that builds them in", "FILE.cpp"},
         json_option(json_),
         out_.overwrite_option()}};
  }

  void run(const parallel::Communicator& comm) const override {
    check_options();
    InputFiles inputs;
    InputFiles::note(from_);
    const std::vector<study::ModelSource> cases = read_cases(comm, cases_);
    std::vector<study::ModelSource> tests = read_cases(comm, tests_);
    if (held_out_) std::ranges::copy(study::held_out_models(), std::back_inserter(tests));
    std::optional<region::Networks> start;
    if (!from_.empty()) start = region::load_networks(comm, from_);
    comm.on_root([&] {
      for (const auto& [option, path] : outputs()) OutputFile{path, out_.overwrite}.prepare(inputs);
    });
    if (!built_in_.empty()) region::save_networks(comm, built_in_, region::built_in_networks());
    if (trains() || !samples_.empty()) learn(comm, cases, start);
    judge(comm, cases, std::move(tests));
  }

 private:
  bool trains() const { return !out_.path.empty(); }

  /// The options that name a file to write, and those files.
  std::vector<std::pair<std::string, std::string>> outputs() const {
    std::vector<std::pair<std::string, std::string>> files{{"--out", out_.path},
                                                           {"--source", source_},
                                                           {"--samples", samples_},
                                                           {"--built-in", built_in_},
                                                           {"--plot", plot_}};
    std::erase_if(files, [](const auto& file) { return file.second.empty(); });
    return files;
  }

  void check_options() const {
    const bool scores = held_out_ || !tests_.empty();
    const bool needs_out =
        !source_.empty() || (samples_.empty() && (!cases_.empty() || (!scores && built_in_.empty())));
    if (!trains() && needs_out)
      throw InputError(
          "--out is needed to train. To score a network instead, give only --test or --held-out.");
    if (!trains() && !scores && !plot_.empty())
      throw InputError("--plot {} has nothing to draw. Give --test, --held-out or --out.", plot_);
    if (!overrides_.empty() && cases_.empty() && tests_.empty())
      throw InputError("--set {} has no case to apply to. Name one, or leave it out.", overrides_[0]);
    std::map<std::filesystem::path, std::string> path_to_option;
    for (const auto& [option, path] : outputs()) {
      const auto [first, is_new] = path_to_option.try_emplace(whole_path(path), option);
      if (!is_new)
        throw InputError("{} {} is the file of {} too. Give each its own name.", option, path, first->second);
    }
  }

  void report(const std::string& line) const {
    if (!json_) return say(printable(line) + "\n");
    if (parallel::Communicator::world().is_root()) std::fprintf(stderr, "%s\n", printable(line).c_str());
  }

  std::vector<study::ModelSource> read_cases(const parallel::Communicator& comm,
                                             const std::vector<std::string>& paths) const {
    std::vector<study::ModelSource> models;
    models.reserve(paths.size());
    for (const std::string& path : paths) {
      cases::Case read = cases::read_case(comm, path, overrides_);
      // Models are built only as they are needed, but what a mesh includes must be known before any writing.
      comm.on_root([&] {
        if (!read.mesh.file.empty() && !outputs().empty()) meshes::read_mesh(read.mesh.file);
      });
      models.push_back({path, [input = std::move(read)](const parallel::Communicator& ranks) {
                          std::vector<std::string> warnings;
                          dynamics::Problem problem = cases::make_problem(ranks, input, warnings);
                          warn(warnings);
                          return problem;
                        }});
    }
    return models;
  }

  std::vector<study::ModelSource> generate(const parallel::Communicator& comm) const {
    const bool with_districts = study::can_mesh_districts(comm);
    if (!with_districts) warn({"this kaname lacks Gmsh, so none of the generated models is a district."});
    return study::training_models(model_count_, seed_, with_districts);
  }

  void learn(const parallel::Communicator& comm, const std::vector<study::ModelSource>& cases,
             std::optional<region::Networks> start) const {
    const auto seed = static_cast<std::uint64_t>(seed_);
    const study::SearchPlan search{trials_ < 0 ? steps_ / 10 : trials_, minutes_, seed};
    const study::Report tell = [&](const std::string& line) { report(line); };
    const study::Lessons lessons(comm, cases.empty() ? generate(comm) : cases, seed,
                                 trains() && search.trials > 1, tell);
    if (!samples_.empty()) {
      study::Labels labels = lessons.training;
      if (cases.empty() ? model_count_ >= 5 : cases.size() >= 5) labels.append(lessons.validation);
      study::write_labels(comm, samples_, labels);
    }
    if (!trains()) return;

    if (!start && (!cases.empty() || steps_ == 0)) start = region::built_in_networks();
    region::Networks networks = study::fit_networks(
        comm, lessons, start, {steps_, seed, named<ann::Summation>(summation_, ann::summation_names)}, tell);
    if (!lessons.workloads.empty()) {
      std::vector<region::Networks> starts{networks};
      if (start && steps_ > 0) starts.push_back(*start);
      networks = study::tune_networks(comm, lessons, starts, search, tell);
    }
    region::save_networks(comm, out_.path, networks);
    if (!source_.empty()) comm.on_root([&] { write_file(source_, study::network_source(networks)); });
    report(fmt::format("Wrote {}. A case uses it with solver.network.", out_.path));
  }

  void judge(const parallel::Communicator& comm, const std::vector<study::ModelSource>& cases,
             std::vector<study::ModelSource> tests) const {
    constexpr std::size_t most_cases = 3;
    if (trains() && tests.empty()) {
      std::ranges::copy(std::span(cases).first(std::min(cases.size(), most_cases)),
                        std::back_inserter(tests));
      tests.push_back(study::training_models(3, ~static_cast<std::uint64_t>(seed_), false).back());
    }
    const std::string network = trains() ? out_.path : from_;
    std::vector<study::Score> scores;
    for (const study::ModelSource& test : tests) {
      report(fmt::format("scoring {}/{}: {}", scores.size() + 1, tests.size(), test.name));
      scores.push_back(study::score(comm, test, network));
      scores.back().was_seen = trains() && std::ranges::any_of(cases_, [&](const std::string& path) {
                                 return whole_path(path) == whole_path(test.name);
                               });
    }
    if (!plot_.empty())
      comm.on_root([&] { write_file(plot_, study::verdict_svg(scores, !network.empty())); });
    if (json_ || !scores.empty())
      say(json_ ? study::verdict_json(scores) : study::verdict_text(scores, !network.empty()));
  }

  std::vector<std::string> cases_;
  std::vector<std::string> tests_;
  cases::Overrides overrides_;
  OutputFile out_;
  std::string from_;
  std::string source_;
  std::string samples_;
  std::string built_in_;
  std::string plot_;
  std::string summation_ = "auto";
  bool held_out_ = false;
  int seed_ = 1;
  int model_count_ = 200;
  int steps_ = 20000;
  int trials_ = -1;
  double minutes_ = 10;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_train() { return std::make_unique<Train>(); }

}  // namespace kaname::app
