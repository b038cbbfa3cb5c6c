#pragma once

#include <string>
#include <string_view>

namespace kaname::test {

inline const std::string tiny_materials = R"([material.clay]
vs = 150.0
poisson = 0.35
density = 1600.0
damping = 0.02
model = "ramberg-osgood"
reference_strain = 1.0e-4
max_damping = 0.20

[material.concrete]
vs = 1000.0
vp = 1800.0
density = 2400.0
)";

/// 12 x 8 x 8 m of ground, with a hollow box that stands 4 m above it.
inline const std::string tiny_geometry = R"(
[ground]
size = [12.0, 8.0]
layers = [{ material = "clay", thickness = 8.0 }]

[[box]]
material = "concrete"
min = [4.0, 2.0, -4.0]
max = [10.0, 6.0, 4.0]
wall = 1.0

[mesh]
size = 8.0
)";

inline const std::string tiny_motion = R"(
[motion]
kind = "outcrop"
synthetic = { pga = 3.0, duration = 1.0, band = [2.0, 10.0] }
)";

inline const std::string tiny_run = R"(
[time]
step = 0.01
start = 0.2
duration = 0.05

[[receiver]]
name = "ground"
at = [1.0, 1.0, 0.0]

[[receiver]]
name = "roof"
at = [7.0, 4.0]
)";

inline const std::string tiny_case = tiny_materials + tiny_geometry + tiny_motion + tiny_run;

/// Throws if `piece` is not in the text.
inline std::string replaced(std::string text, std::string_view piece, std::string_view by) {
  return text.replace(text.find(piece), piece.size(), by);
}

}  // namespace kaname::test
