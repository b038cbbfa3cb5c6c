#include <fmt/format.h>

#include "app/commands.hpp"
#include "app/predictor/learning.hpp"
#include "io/results/json.hpp"
#include "io/text/number.hpp"
#include "io/text/words.hpp"

namespace kaname::app {
namespace {

using predictor::method_names;

ann::Grid parse_grid(const std::string& written, int ranks) {
  if (written.empty()) return {.tensor = ranks};
  const std::vector<std::string_view> words = text::words(written, "xX");
  std::array<int, 3> counts{};
  for (std::size_t k = 0; words.size() == counts.size() && k < counts.size(); ++k)
    counts[k] = text::parse<int>(words[k]).value_or(0);
  if (std::ranges::min(counts) < 1)
    throw InputError("--grid is '{}', but must be the data, tensor and pipeline ranks, as in 1x2x1.",
                     text::excerpt(written));
  if (const double size = 1.0 * counts[0] * counts[1] * counts[2]; size != ranks)
    throw InputError("--grid {} takes {:.0f} ranks, but there are {}. Start it with mpirun -n {:.0f}.",
                     written, size, ranks, size);
  return {counts[0], counts[1], counts[2]};
}

results::Json learnt_json(const predictor::Learnt& learnt, const ann::Grid& grid) {
  results::Json json{{"members", learnt.members},
                     {"earthquakes", learnt.earthquakes},
                     {"grid", {grid.data, grid.tensor, grid.pipeline}},
                     {"held_out", {}}};
  std::array<double, predictor::method_count> squares{};
  double count = 0;
  for (int part = 0; part < ensemble::part_count; ++part) {
    const std::optional<predictor::Judgement>& judgement = learnt.judgements[part];
    if (!judgement) continue;
    results::Json& own = json["parts"][std::string(ensemble::part_names[part])];
    own = {{"uses", method_names[judgement->winner]},
           {"training_seconds", judgement->trained.seconds},
           {"weights_by_rank", judgement->trained.held}};
    for (int m = 0; m < judgement->errors.cols(); ++m) {
      if (!judgement->errors.col(m).allFinite()) continue;
      ++count;
      for (int method = 0; method < predictor::method_count; ++method) {
        const double error = judgement->errors(method, m);
        own["held_out"][std::string(measures_of(learnt.model.site, part)[m])]
           [std::string(method_names[method])] = error;
        squares[method] += error * error;
      }
    }
  }
  for (int method = 0; method < predictor::method_count; ++method)
    json["held_out"][std::string(method_names[method])] = std::sqrt(squares[method] / count);
  json["warnings"] = learnt.warnings;
  return json;
}

std::string learnt_text(const predictor::Learnt& learnt) {
  std::string text = fmt::format("\n{:<32}{:>12}\n", "RMS ln error, held out", fmt::join(method_names, ""));
  for (int part = 0; part < ensemble::part_count; ++part) {
    const std::optional<predictor::Judgement>& judgement = learnt.judgements[part];
    for (int m = 0; judgement && m < judgement->errors.cols(); ++m) {
      text +=
          fmt::format("{:<11}{:<21}", ensemble::part_names[part], measures_of(learnt.model.site, part)[m]);
      for (const double error : judgement->errors.col(m)) text += fmt::format("{:12.3f}", error);
      text += '\n';
    }
  }
  return fmt::format("{}\n{}\n", text, fmt::join(learnt.model.notes, "\n"));
}

class Learn : public Command {
 public:
  Usage usage() override {
    return {
        "learn",
        "Trains a predictor on an ensemble, and judges it on earthquakes held out",
        "kaname learn results/drawn --out site-model.h5",
        {{"folder", &folder_, "The folder of kaname ensemble", "DIR", {}, true},
         {"--out", &out_.path, "The predictor to write", "MODEL.h5", {}, true},
         {"--grid", &grid_, "The data, tensor and pipeline ranks; by default all are tensor ranks", "DxTxP"},
         out_.overwrite_option(),
         json_option(json_)}};
  }

  void run(const parallel::Communicator& comm) const override {
    const InputFiles inputs;
    const ann::Grid grid = parse_grid(grid_, comm.size());
    comm.on_root([&] { out_.check(inputs); });
    const predictor::Learnt learnt = predictor::learn(comm, folder_, grid, json_ ? tell_nobody : say);
    warn(learnt.warnings);
    comm.on_root([&] {
      predictor::write_model(out_.prepare(inputs), learnt.model);
      say(json_ ? results::json_text(learnt_json(learnt, grid))
                : learnt_text(learnt) + fmt::format("Wrote {}\n", out_.path));
    });
  }

 private:
  std::string folder_, grid_;
  OutputFile out_;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_learn() { return std::make_unique<Learn>(); }

}  // namespace kaname::app
