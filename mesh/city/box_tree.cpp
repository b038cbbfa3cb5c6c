#include "mesh/city/box_tree.hpp"

#include <algorithm>
#include <numeric>

#include "mesh/geometry.hpp"

namespace kaname::city {

double gap_between(const mesh::Bounds& a, const mesh::Bounds& b) {
  Point gap{};
  for (int c = 0; c < 3; ++c) gap[c] = std::max({a.min[c] - b.max[c], b.min[c] - a.max[c], 0.0});
  return norm(gap);
}

BoxTree::BoxTree(std::span<const mesh::Bounds> boxes) {
  std::vector<int> numbers(boxes.size());
  std::iota(numbers.begin(), numbers.end(), 0);
  if (!boxes.empty()) add_branch(boxes, numbers);
}

void BoxTree::add_branch(std::span<const mesh::Bounds> boxes, std::span<int> numbers) {
  const std::size_t node = nodes_.size();
  mesh::Bounds all = boxes[numbers[0]];
  for (const int k : numbers)
    all = mesh::bounds_of_points(std::array{all.min, all.max, boxes[k].min, boxes[k].max});
  nodes_.push_back({.bounds = all, .box = numbers[0]});
  if (numbers.size() == 1) return;
  const int axis = all.max[0] - all.min[0] >= all.max[1] - all.min[1] ? 0 : 1;  // A city spreads in plan.
  const auto half = std::ssize(numbers) / 2;
  std::ranges::nth_element(numbers, numbers.begin() + half, {},
                           [&](int k) { return boxes[k].min[axis] + boxes[k].max[axis]; });
  add_branch(boxes, numbers.first(half));
  nodes_[node].second = static_cast<int>(nodes_.size());
  add_branch(boxes, numbers.subspan(half));
}

std::vector<int> BoxTree::near(const mesh::Bounds& place, double reach) const {
  std::vector<int> found;
  visit_near(place, reach, [&](int box) { found.push_back(box); });
  std::ranges::sort(found);
  return found;
}

}  // namespace kaname::city
