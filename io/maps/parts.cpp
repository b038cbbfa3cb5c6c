#include "io/maps/parts.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace kaname::maps {
namespace {

/// Heights that differ by less than this share are the same.
constexpr double same_height = 0.05;
/// What the parts leave of an outline is only its rim, where it is narrower than this.
constexpr double rim_width = 4;

void inherit(const city::Feature& whole, Drawing& drawing, Lot& lot) {
  city::Feature& part = drawing.feature;
  if (part.name.empty()) part.name = whole.name;
  if (!part.basements) part.basements = whole.basements;
  if (part.year == 0) part.year = whole.year;
  if (part.structure.empty()) part.structure = whole.structure;
  if (part.code.empty()) part.code = whole.code;
  if (part.height) return;
  lot.height = part.height = whole.height;
  part.storeys = whole.storeys;
}

/// Where parts overlap, the taller stands. `clean` sees to that only if it is the smaller.
void cut_lower_parts(const std::vector<int>& parts, const std::vector<std::vector<int>>& near,
                     std::vector<Lot>& lots) {
  for (const int part : parts) {
    Lot& lot = lots[part];
    for (const int other : near[part]) {
      const Lot& taller = lots[other];
      if (!std::ranges::binary_search(parts, other) || !(taller.height > lot.height)) continue;
      const double area = lot.drawn.area(), shared = (lot.drawn & taller.drawn).area();
      if (taller.drawn.area() >= area && shared > 1 && shared <= covered * area)
        lot.drawn = lot.drawn - taller.drawn;
    }
  }
}

/// False if the parts add nothing to the outline, which then stays as it is.
bool replace_outline(int whole, const std::vector<int>& parts, std::vector<Drawing>& drawings,
                     std::vector<Lot>& lots) {
  Lot& outline = lots[whole];
  city::Feature& feature = drawings[whole].feature;
  const auto is_as_tall = [&](int part) {
    return outline.height && lots[part].height &&
           std::abs(*lots[part].height - *outline.height) <= same_height * *outline.height;
  };
  std::vector<Shape> shapes(parts.size());
  std::ranges::transform(parts, shapes.begin(), [&](int part) { return lots[part].drawn; });
  const Shape rest = outline.drawn - Shape::united(shapes);
  const Shape wide = rest.grown(-rim_width / 2).grown(rim_width / 2) & rest;
  const bool is_covered = wide.area() < (1 - covered) * outline.drawn.area();
  if (std::ranges::all_of(parts,
                          [&](int part) { return !lots[part].height || (is_covered && is_as_tall(part)); }))
    return false;
  const bool height_is_a_parts = std::ranges::any_of(parts, is_as_tall);
  for (const int part : parts) inherit(feature, drawings[part], lots[part]);
  if (is_covered) {
    outline.ignore("is the outline of its parts, which are built");
    return true;
  }
  if (height_is_a_parts) {
    drawings[whole].doubts.push_back(
        {"have an outline with the height of its tallest part, so that the rest of it has no known height",
         fmt::format("{:.0f} m2 outside its parts", wide.area())});
    outline.height = feature.height = feature.storeys = feature.period = std::nullopt;
  }
  outline.drawn = wide;
  return true;
}

/// A part in an underground outline and in no other is that structure's, or else an entrance on top of it.
void bury(const Drawing& outline, Drawing& part, Lot& lot) {
  const std::string cause = fmt::format("{} on its outline", outline.underground);
  if (lot.height) {
    part.doubts.push_back({may_be_underground, cause});
    return;
  }
  lot.reason = fmt::format("is underground ({})", cause);
  part.doubts.clear();
}

}  // namespace

void prefer_parts(std::vector<Drawing>& drawings, std::vector<Lot>& lots) {
  if (std::ranges::none_of(drawings, &Drawing::is_part)) return;
  std::vector<Shape> shapes(lots.size());
  std::ranges::transform(lots, shapes.begin(), &Lot::drawn);
  const std::vector<std::vector<int>> near = Shape::neighbours(shapes, 1);
  const auto parts_in = [&](int whole) {
    std::vector<int> parts;
    std::ranges::copy_if(near[whole], std::back_inserter(parts), [&](int part) {
      const double area = shapes[part].area();
      return drawings[part].is_part && lots[part].reason.empty() && area >= least_area &&
             (!drawings[whole].is_part || area < covered * shapes[whole].area()) &&
             (shapes[part] & shapes[whole]).area() > area / 2;
    });
    return parts;
  };
  std::vector<bool> has_outline(lots.size());
  for (int whole = 0; whole < lots.size(); ++whole) {
    const bool is_skipped = lots[whole].reason == city::skipped_by_case;
    if (!drawings[whole].is_whole || !(lots[whole].reason.empty() || is_skipped)) continue;
    const std::vector<int> parts = parts_in(whole);
    for (const int part : parts) has_outline[part] = true;
    if (is_skipped) {
      for (const int part : parts) lots[part].reason = city::skipped_by_case;
    } else if (!parts.empty() && replace_outline(whole, parts, drawings, lots)) {
      cut_lower_parts(parts, near, lots);
    } else {
      for (const int part : parts) lots[part].ignore("is a part that is as tall as its building");
    }
  }
  for (int whole = 0; whole < lots.size(); ++whole) {
    if (!drawings[whole].is_whole || drawings[whole].underground.empty()) continue;
    for (const int part : parts_in(whole)) {
      if (!has_outline[part] && !drawings[part].is_whole) bury(drawings[whole], drawings[part], lots[part]);
    }
  }
}

}  // namespace kaname::maps
