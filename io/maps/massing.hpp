#pragma once

#include "io/maps/city_object.hpp"
#include "io/maps/shape.hpp"

namespace kaname::maps {

/// An upright prism that stands for one or more parts of a building.
struct Mass {
  int object = 0;  ///< The largest of them.
  Shape plan;
  std::optional<double> height;
};

/// The fewest prisms that keep a building's wings and towers, the largest first. None overlaps another, and
/// all stand on the ground. `objects` are in metres, and `heights` are those that they state.
std::vector<Mass> masses_of(const std::vector<CityObject>& objects,
                            const std::vector<std::optional<double>>& heights);

}  // namespace kaname::maps
