#include "app/study/train.hpp"

#include <algorithm>

#include "app/commands.hpp"
#include "app/study/train_score.hpp"
#include "core/error.hpp"
#include "core/file.hpp"
#include "io/cases/problem.hpp"
#include "io/meshes/mesh_file.hpp"
#include "solver/region/difficulty.hpp"
#include "solver/region/smoothing_factor.hpp"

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
        "Trains the networks that predict where the solver needs which cure, and scores them",
        "kaname train a.toml b.toml --out mine.h5 --test c.toml",
        {{"CASE", &cases_, "The cases to learn from; by default, generated models"},
         {"--out", &out_.path, "The file to write; without it, a network is only scored", "MODEL.h5"},
         {"--from", &from_, "The network to start from, or to score in place of the built-in one",
          "MODEL.h5"},
         {"--test", &tests_, "A case to score the network on; may be repeated", "CASE"},
         {"--held-out", &held_out_, "Scores it on six built-in models of kinds left out of training"},
         {"--set", &overrides_, "Overrides a key of every case; may be repeated", "section.key=value"},
         {"--seed", &seed_, "Of the models, the first weights and the batches; default 1", "N"},
         {"--models", &model_count_,
          "How many models to generate, and half as many for the zone; default 200", "N", Range{1, 10'000}},
         {"--steps", &steps_, "How many batches to learn from; default 20000", "N", Range{}},
         {"--sum", &summation_, "How ranks add their gradients; by default, the faster way",
          "auto|allreduce|ring", ann::summation_names},
         {"--source", &source_, "Also writes the network as the C++ file that builds it in", "FILE.cpp"},
         out_.overwrite_option()}};
  }

  void run(const parallel::Communicator& comm) const override {
    check_options();
    InputFiles inputs;
    InputFiles::note(from_);
    std::vector<study::ModelSource> tests = read_cases(comm, tests_);
    if (held_out_) std::ranges::copy(study::held_out_models(), std::back_inserter(tests));
    Start start;
    if (!from_.empty()) start = {region::load_network(comm, from_), region::load_zone_network(comm, from_)};
    if (!out_.path.empty()) train(comm, start, inputs);
    for (const study::ModelSource& model : tests) {
      for (const auto score : {study::score_network, study::score_corrections})
        say("\n" + study::table_text(score(comm, model, out_.path.empty() ? from_ : out_.path)));
    }
  }

 private:
  struct Start {
    std::optional<ann::Network> region, zone;
  };

  void check_options() const {
    const bool only_scores = cases_.empty() && source_.empty() && (held_out_ || !tests_.empty());
    if (out_.path.empty() && !only_scores)
      throw InputError(
          "--out is needed to train. To score a network instead, give only --test or --held-out.");
    if (!overrides_.empty() && cases_.empty() && tests_.empty())
      throw InputError("--set {} has no case to apply to. Name one, or leave it out.", overrides_[0]);
    if (!source_.empty() && whole_path(source_) == whole_path(out_.path))
      throw InputError("--source {} is the file of --out too. Give each its own name.", source_);
  }

  std::vector<study::ModelSource> read_cases(const parallel::Communicator& comm,
                                             const std::vector<std::string>& paths) const {
    std::vector<study::ModelSource> models;
    models.reserve(paths.size());
    for (const std::string& path : paths) {
      cases::Case read = cases::read_case(comm, path, overrides_);
      // Models are built only as they are needed, but what a mesh includes must be known before any writing.
      comm.on_root([&] {
        if (!read.mesh.file.empty() && !out_.path.empty()) meshes::read_mesh(read.mesh.file);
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

  void train(const parallel::Communicator& comm, const Start& start, const InputFiles& inputs) const {
    const ann::TrainingPlan training{steps_, static_cast<std::uint64_t>(seed_),
                                     named<ann::Summation>(summation_, ann::summation_names)};
    const std::vector<study::ModelSource> models =
        cases_.empty() ? study::training_models(model_count_, training.seed) : read_cases(comm, cases_);
    comm.on_root([&] {
      for (const OutputFile& file : {out_, OutputFile{source_, out_.overwrite}}) {
        if (!file.path.empty()) file.prepare(inputs);
      }
    });
    const auto report = [](const std::string& line) { say(line + "\n"); };
    report("The region's network:");
    const ann::Network network =
        study::train_network(comm, study::Cure::region, models, start.region, training, report);
    report("The zone's network:");
    const ann::Network zone = study::train_network(
        comm, study::Cure::zone,
        cases_.empty() ? study::harder_training_models((model_count_ + 1) / 2, training.seed) : models,
        start.zone, training, report);
    ann::write_network(comm, out_.path, network, {{region::zone_network_name, zone}});
    if (!source_.empty()) comm.on_root([&] { write_file(source_, study::network_source(network, zone)); });
    say(fmt::format(
        "Wrote {}. A case uses it with solver.network, where solver.region or solver.zone is \"ann\".\n",
        out_.path));
  }

  std::vector<std::string> cases_;
  std::vector<std::string> tests_;
  cases::Overrides overrides_;
  OutputFile out_;
  std::string from_;
  std::string source_;
  std::string summation_ = "auto";
  bool held_out_ = false;
  int seed_ = 1;
  int model_count_ = 200;
  int steps_ = 20000;
};

}  // namespace

std::unique_ptr<Command> make_train() { return std::make_unique<Train>(); }

}  // namespace kaname::app
