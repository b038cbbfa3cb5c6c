#pragma once

#include <nlohmann/json.hpp>

#include "core/point.hpp"

namespace kaname {

inline void to_json(nlohmann::json& json, const Point& point) { json = {point[0], point[1], point[2]}; }
inline void from_json(const nlohmann::json& json, Point& point) {
  point = {json.get<std::array<double, 3>>()};
}

}  // namespace kaname
