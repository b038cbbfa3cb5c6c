#pragma once

#include <string>
#include <vector>

#include "io/report/scene.hpp"

namespace kaname::report {

/// Earth colours for the layers, and cool ones for what stands in and on them.
struct MaterialColours {
  /// The materials from `first_building` on belong to one building each, and share a colour.
  MaterialColours(const Scene& scene, std::size_t first_building);

  std::vector<int> material_to_colour;  ///< Places in `material_palette`.
  std::string legend_html;
};

const std::vector<Colour>& material_palette();

/// The model from the south-east, as an HTML image: whole, or without the quarter in front of its cuts.
std::string model_picture_html(const Scene& scene, const MaterialColours& colours, bool cut_open);

}  // namespace kaname::report
