#pragma once

#include <cstring>

#include "parallel/store/archive.hpp"
#include "solver/dynamics/model.hpp"
#include "solver/terms/sticks.hpp"

namespace kaname::dynamics {

/// Takes what the sticks' rows hold to or from a checkpoint. Of the ranks that share a footing, its owner
/// saves it and all restore it. Collective.
class StickSerializer {
 public:
  StickSerializer(store::Archive& archive, const Model& model, const terms::Sticks& sticks)
      : archive_(archive) {
    const std::vector<mesh::Footing>& footings = model.problem.part.footings;
    for (int f = 0; f < footings.size(); ++f) {
      if (!footings[f].is_own && !archive.restoring()) continue;
      const terms::StickPlace& place = sticks.places()[f];
      for (int d = 0; d < terms::StickData::directions; ++d)
        chains_.add({footings[f].id, d}, terms::StickData::directions * f + d);
      for (int row = 0; row < place.storeys + 2; ++row) rows_.add({footings[f].id, row}, place.first + row);
    }
  }

  /// An item is made of doubles. There is one for each row, from `first` on, or else for each chain.
  template <class Item>
  void serialize_rows(const std::string& name, const precision::Array<Item>& items, std::size_t first = 0) {
    serialize_array(rows_, name, items, first);
  }
  template <class Item>
  void serialize_chains(const std::string& name, const precision::Array<Item>& items) {
    serialize_array(chains_, name, items, 0);
  }
  void serialize_field(const std::string& name, const precision::Field<double>& field) {
    std::vector<Point> items = field.download();
    serialize(rows_, name, items, 0);
    if (archive_.restoring()) field.upload(items);
  }

 private:
  struct Selection {
    void add(const parallel::Key& key, int place) {
      keys.push_back(key);
      places.push_back(place);
    }

    std::vector<parallel::Key> keys;
    std::vector<int> places;
  };

  template <class Item>
  void serialize_array(const Selection& chosen, const std::string& name, const precision::Array<Item>& array,
                       std::size_t first) {
    std::vector<Item> items = precision::download(array);
    serialize(chosen, name, items, first);
    if (archive_.restoring())
      precision::copy_and_wait(array, precision::HostSpan<Item>(items.data(), items.size()));
  }

  template <class Item>
  void serialize(const Selection& chosen, const std::string& name, std::vector<Item>& items,
                 std::size_t first) {
    constexpr int columns = sizeof(Item) / sizeof(double);
    std::vector<double> numbers(columns * chosen.places.size());
    for (std::size_t k = 0; k < chosen.places.size(); ++k)
      std::memcpy(&numbers[columns * k], &items[first + chosen.places[k]], sizeof(Item));
    archive_.rows(chosen.keys, name, numbers, columns);
    for (std::size_t k = 0; k < chosen.places.size(); ++k)
      std::memcpy(static_cast<void*>(&items[first + chosen.places[k]]), &numbers[columns * k], sizeof(Item));
  }

  store::Archive& archive_;
  Selection rows_, chains_;
};

}  // namespace kaname::dynamics
