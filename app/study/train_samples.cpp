#include "app/study/train_samples.hpp"

#include <algorithm>
#include <map>

#include "core/random.hpp"
#include "parallel/store/file.hpp"
#include "solver/dynamics/model.hpp"
#include "solver/region/difficulty.hpp"
#include "solver/region/selection.hpp"
#include "solver/region/smoothing_factor.hpp"

namespace kaname::study {
namespace {

/// Gives all ranks the samples at all ranks' `vertices`, in the order of their ids.
ann::Samples pool(const region::Neighbourhood& around, const std::vector<int>& vertices, std::size_t width,
                  std::span<const float> features, const region::Values& targets) {
  const parallel::Communicator& comm = around.comm();
  const auto mine = static_cast<std::int64_t>(vertices.size() * (width + 2));
  std::vector<double> all(comm.sum(mine));
  auto next = all.begin() + comm.offset(mine);
  for (const int v : vertices) {
    *next++ = static_cast<double>(around.body().vertex_ids[v]);
    next = std::ranges::copy(features.subspan(v * width, width), next).out;
    *next++ = targets[v];
  }
  comm.sum(std::span(all));
  std::map<double, const double*> id_to_values;
  for (std::size_t i = 0; i < all.size(); i += width + 2) id_to_values[all[i]] = &all[i + 1];
  ann::Samples samples;
  for (const auto& [id, values] : id_to_values) {
    samples.rows.insert(samples.rows.end(), values, values + width);
    samples.targets.push_back(static_cast<float>(values[width]));
  }
  return samples;
}

void write_samples(store::File& file, const std::string& prefix, const ann::Samples& samples,
                   const std::vector<std::string>& inputs) {
  file.write(prefix + "features", samples.rows, static_cast<int>(inputs.size()));
  file.write(prefix + "labels", samples.targets);
  file.write_texts(prefix + "inputs", inputs);
}

}  // namespace

void Labels::append(const Labels& more) {
  for (const auto kind : {&Labels::region, &Labels::zone}) {
    std::ranges::copy((more.*kind).rows, std::back_inserter((this->*kind).rows));
    std::ranges::copy((more.*kind).targets, std::back_inserter((this->*kind).targets));
  }
}

Labels label(const parallel::Communicator& comm, dynamics::Problem problem, std::uint64_t seed) {
  constexpr double most_samples = 2000;
  const dynamics::Model model(comm, std::move(problem));
  const fem::DofMap& dof_map = model.level.dof_map();
  const auto is_owned = [&](int node) { return node < dof_map.owned; };
  const auto count =
      static_cast<double>(comm.sum(std::int64_t{std::ranges::count_if(dof_map.vertex_to_node, is_owned)}));
  std::vector<int> vertices;
  for (int v = 0; v < dof_map.vertex_to_node.size(); ++v) {
    if (is_owned(dof_map.vertex_to_node[v]) &&
        Random(seed, model.body.vertex_ids[v]).uniform() * count <= most_samples)
      vertices.push_back(v);
  }
  const region::Neighbourhood around(comm, model.body);
  const region::Features features = region::vertex_features(around);
  const region::Selection by_rule = region::tied_alike(model.level, {{region::rule_vertices(around)}});
  return {pool(around, vertices, region::feature_names().size(), features.of_region,
               region::measure_difficulty(around)),
          pool(around, vertices, region::zone_feature_names().size(), features.of_zone,
               region::measure_smoothing_factors(around, by_rule.placement.vertex_in_region))};
}

void write_labels(const parallel::Communicator& comm, const std::filesystem::path& path,
                  const Labels& labels) {
  comm.on_root([&] {
    store::File file = store::File::create(parallel::Communicator::self(), path, {"kaname-samples", 1});
    write_samples(file, "", labels.region, region::feature_names());
    write_samples(file, "zone_", labels.zone, region::zone_feature_names());
    file.commit();
  });
}

}  // namespace kaname::study
