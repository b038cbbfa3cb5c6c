#pragma once

#include "app/predictor/model.hpp"
#include "io/results/ownership.hpp"

namespace kaname::predictor {

inline constexpr results::OutputKind features_file{"features.h5", results::hdf5_beginning, "kaname-features"};

struct Prediction {
  ensemble::Gathering gathering;
  Problems problems;
};

/// All ranks have the model and the members. Whole on the root only. Throws InputError. Collective.
Prediction predict(const parallel::Communicator& comm, const Model& model,
                   const std::vector<ensemble::Member>& members);

/// The gathering's files, and `features_file`. Throws OutputError.
void write_prediction(const std::filesystem::path& folder, const Prediction& prediction);

}  // namespace kaname::predictor
