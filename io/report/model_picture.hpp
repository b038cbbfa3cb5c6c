#pragma once

#include <string>
#include <vector>

#include "io/report/scene.hpp"

namespace kaname::report {

/// Earth colours for the layers, and cool ones for what stands in and on them.
struct MaterialColours {
  /// The materials of `buildings` share a colour, and so do a soil's bands of depth.
  MaterialColours(const Scene& scene, const Drifts& buildings);

  std::vector<int> material_to_colour;  ///< Places in `material_palette`.
  std::string legend_html;
};

const std::vector<Colour>& material_palette();

/// The background, and then each of those from dark to light.
std::vector<Colour> model_palette();

/// The model from the south-east: whole, or without the quarter in front of its cuts.
Image model_picture(const Scene& scene, const MaterialColours& colours, bool cut_open);
std::string model_picture_html(const Scene& scene, const MaterialColours& colours, bool cut_open);

}  // namespace kaname::report
