#include <fmt/format.h>

#include "app/commands.hpp"
#include "app/ensemble/ledger.hpp"
#include "app/ensemble/tables.hpp"
#include "app/predictor/prediction.hpp"
#include "io/text/words.hpp"

namespace kaname::app {
namespace {

class Predict : public Command {
 public:
  Usage usage() override {
    return {"predict",
            "Gives an ensemble's tables and maps for new records, without running them",
            "kaname predict site-model.h5 --members results/drawn/drawn.csv --out results/predicted",
            {{"model", &model_, "A predictor from kaname learn", "MODEL.h5", {}, true},
             {"--members", &table_, "A table with a row for each member", "FILE.csv", {}, true},
             {"--out", &out_, "The folder to write", "DIR", {}, true},
             {"--case", &case_.path, "Refuses a predictor that is not of this case's model", "CASE"},
             {"--set", &case_.overrides, "Overrides a key of that case", "KEY=VALUE"},
             {"--overwrite", &overwrite_, "Replaces an earlier prediction in that folder"}}};
  }

  void run(const parallel::Communicator& comm) const override {
    const InputFiles inputs;
    predictor::Model model;
    std::vector<ensemble::Member> members;
    std::vector<std::string> warnings;
    comm.agree([&] {
      model = predictor::read_model(model_);
      members = ensemble::read_members(table_, warnings);
    });
    check_case(comm, model.site);
    comm.on_root([&] { check_folder(inputs); });
    warn(warnings);
    const predictor::Prediction prediction = predictor::predict(comm, model, members);
    comm.on_root([&] {
      check_folder(inputs);  // Now with the records.
      results::make_folder(out_);
      predictor::write_prediction(out_, prediction);
    });
    warn(prediction.gathering.warnings);
    say(fmt::format("{}\n{}\nPredicted {} members. The results are in {}\n", model.site.title,
                    fmt::join(model.notes, "\n"), members.size(), out_));
  }

 private:
  void check_case(const parallel::Communicator& comm, const ensemble::Site& site) const {
    if (case_.path.empty() && !case_.overrides.empty())
      throw InputError("--set changes --case, which is not given. Members differ by their table.");
    if (case_.path.empty()) return;
    CaseArguments plain = case_;
    plain.overrides.emplace_back("ground.vs_factor=1");
    const cases::Case input = plain.read(comm);
    comm.on_root([&] {
      const std::vector<std::string> changes = ensemble::changes_since(site.mark, input);
      if (changes.empty()) return;
      throw InputError(
          "{}: was trained on another model than {}: {}. Run an ensemble of this one, and learn from that.",
          model_, input.name, text::shortened(changes, 10, "; "));
    });
  }

  void check_folder(const InputFiles& inputs) const {
    const std::filesystem::path folder = out_;
    for (const std::string_view name : {ensemble::ledger_file.name, results::summary_file}) {
      if (std::filesystem::exists(folder / name))
        throw InputError("{}: holds the results of runs. Choose another --out.", out_);
    }
    results::check_replaceable(folder / predictor::features_file.name, predictor::features_file, inputs);
    for (const results::OutputKind& kind : ensemble::gathering_files()) {
      results::check_replaceable(folder / kind.name, kind, inputs);
      if (overwrite_ || !std::filesystem::exists(folder / kind.name)) continue;
      throw InputError(
          "{}: holds earlier results, such as {}. Choose another --out, or replace them with --overwrite.",
          out_, kind.name);
    }
  }

  std::string model_, table_, out_;
  CaseArguments case_;
  bool overwrite_ = false;
};

}  // namespace

std::unique_ptr<Command> make_predict() { return std::make_unique<Predict>(); }

}  // namespace kaname::app
