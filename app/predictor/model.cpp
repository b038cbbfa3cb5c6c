#include "app/predictor/model.hpp"

#include "core/error.hpp"
#include "io/results/arrays.hpp"
#include "parallel/store/file.hpp"

namespace kaname::predictor {
namespace {

using Eigen::Index;
using Rows = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

const store::Format model_format{"kaname-predictor", 1};
constexpr int model_layers = 3;

void write_matrix(store::File& file, const std::string& name, const Matrix& matrix) {
  const Rows rows = matrix;
  file.write(name, std::span(rows.data(), rows.size()), static_cast<int>(rows.cols()));
}

class ModelReader {
 public:
  explicit ModelReader(const std::filesystem::path& path)
      : file(store::File::open(parallel::Communicator::self(), path, model_format)), name_(path.string()) {}

  void require(bool is_sound, std::string_view table) const {
    if (!is_sound)
      throw InputError("{}: is damaged in {}. Restore it, or run kaname learn again.", name_, table);
  }

  Matrix matrix(const std::string& name, Index rows, Index columns) const {
    require(file.rows(name) == rows, name);
    Matrix values =
        Eigen::Map<const Rows>(file.read<double>(name, static_cast<int>(columns)).data(), rows, columns);
    require(values.allFinite(), name);
    return values;
  }

  Rule rule(const std::string& part, Index features, Index blocks, Index outputs) const {
    Rule rule{matrix(part + "/scaling", features, 2), file.attribute<double>(part + "/column_share"),
              matrix(part + "/terms", blocks * outputs, 2 * features + 1),
              file.attribute<double>(part + "/network_share")};
    for (int k = 0; k < model_layers; ++k) {
      const std::string name = fmt::format("{}/layer_{}", part, k);
      rule.network.push_back(matrix(name, k + 1 < model_layers ? file.rows(name) : outputs,
                                    1 + (k > 0 ? rule.network.back().rows() : features)));
    }
    return rule;
  }

  store::File file;

 private:
  std::string name_;
};

}  // namespace

void write_model(const std::filesystem::path& path, const Model& model) {
  store::File file = store::File::create(parallel::Communicator::self(), path, model_format);
  file.write_texts("site", {ensemble::site_text(model.site)});
  file.write_texts("notes", model.notes);
  file.write("coordinates", results::flatten(model.surface.nodes), 3);
  file.write("faces", model.surface.faces, 6);
  write_matrix(file, "range", model.range);
  for (int part = 0; part < ensemble::part_count; ++part) {
    const Rule& rule = model.rules[part];
    if (rule.terms.size() == 0) continue;
    const std::string name(ensemble::part_names[part]);
    write_matrix(file, name + "/scaling", rule.scaling);
    write_matrix(file, name + "/terms", rule.terms);
    for (std::size_t k = 0; k < rule.network.size(); ++k)
      write_matrix(file, fmt::format("{}/layer_{}", name, k), rule.network[k]);
    file.write(name + "/deviation", model.band.deviation[part]);
    file.write(name + "/reach", model.band.reach[part]);
    file.set_attribute(name + "/column_share", rule.column_share);
    file.set_attribute(name + "/network_share", rule.network_share);
    file.set_attribute(name + "/square_reach", square_reach);
  }
  file.commit();
}

Model read_model(const std::filesystem::path& path) {
  const ModelReader reader(path);
  const store::File& file = reader.file;
  const std::vector<std::string> site = file.read_texts("site");
  reader.require(site.size() == 1, "site");
  Model model{.site = ensemble::parse_site(site[0], path.string()),
              .range = reader.matrix("range", input_count, 2),
              .notes = file.read_texts("notes")};
  const Matrix nodes = reader.matrix("coordinates", file.rows("coordinates"), 3);
  for (Index n = 0; n < nodes.rows(); ++n)
    model.surface.nodes.push_back({nodes(n, 0), nodes(n, 1), nodes(n, 2)});
  model.surface.faces = file.read<std::int64_t>("faces", 6);
  reader.require(
      std::ranges::all_of(model.surface.faces, [&](Index node) { return node >= 0 && node < nodes.rows(); }),
      "faces");
  const std::array<Index, ensemble::part_count> points{std::ssize(model.site.receivers),
                                                       std::ssize(model.site.buildings), nodes.rows()};
  for (int part = 0; part < ensemble::part_count; ++part) {
    if (points[part] == 0) continue;
    const std::string name(ensemble::part_names[part]);
    const Index values = points[part] * std::ssize(ensemble::measures_of(model.site, part));
    const Index blocks = part == ensemble::at_surface ? 1 : points[part];
    model.rules[part] = reader.rule(name, feature_count(model.site, part), blocks, values / blocks);
    model.band.deviation[part] = file.read<double>(name + "/deviation");
    model.band.reach[part] = file.read<double>(name + "/reach");
    reader.require(
        std::ssize(model.band.deviation[part]) == values && std::ssize(model.band.reach[part]) == values,
        name);
  }
  return model;
}

}  // namespace kaname::predictor
