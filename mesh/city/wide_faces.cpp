#include "mesh/city/wide_faces.hpp"

#include <map>
#include <set>
#include <utility>

#include "mesh/city/plane.hpp"

namespace kaname::city {
namespace {

class Divider {
 public:
  Divider(std::vector<Point>& points, std::size_t most_corners)
      : points_(points), most_corners_(most_corners) {}

  std::vector<Complex::Face> divide(Complex::Face whole) {
    std::vector<Complex::Face> done, pending{std::move(whole)};
    while (!pending.empty()) {
      Complex::Face face = with_new_corners(pending.back());
      pending.pop_back();
      if (const std::optional<Line> line = choose_line(face)) {
        for (const Successors& side : cut(std::move(face), *line))
          std::ranges::move(trace(side), std::back_inserter(pending));
      } else {
        done.push_back(std::move(face));
      }
    }
    return done;
  }

  /// With the corners that cuts have put in its edges.
  Complex::Face with_new_corners(const Complex::Face& face) const {
    Complex::Face result;
    for (const Complex::Loop& loop : face) {
      result.emplace_back();
      for (std::size_t i = 0; i < loop.size(); ++i)
        follow(loop[i], loop[(i + 1) % loop.size()], result.back());
    }
    return result;
  }

 private:
  struct Line {
    int axis = 0;
    double at = 0;
  };
  /// Each corner's next, with the face on the left.
  using Successors = std::map<int, int>;

  void follow(int from, int to, Complex::Loop& loop) const {
    const auto found = edge_to_corner_.find(std::minmax(from, to));
    if (found == edge_to_corner_.end()) return loop.push_back(from);
    follow(from, found->second, loop);
    follow(found->second, to, loop);
  }

  Ring ring_of(const Complex::Loop& loop) const {
    Ring ring;
    for (const int corner : loop) ring.push_back(in_plan(points_[corner]));
    return ring;
  }

  /// Near the middle, and as far as may be from all corners. None for a face that is small, is not level, or
  /// touches itself.
  std::optional<Line> choose_line(const Complex::Face& face) const {
    constexpr double least_gap = 0.02;
    Complex::Loop corners;
    for (const Complex::Loop& loop : face) corners.insert(corners.end(), loop.begin(), loop.end());
    const auto is_level = [&](int corner) {
      return std::abs(points_[corner][2] - points_[corners[0]][2]) < 1e-9;
    };
    if (corners.size() <= most_corners_ || !std::ranges::all_of(corners, is_level) ||
        std::set(corners.begin(), corners.end()).size() < corners.size())
      return std::nullopt;
    const auto [min, max] = prism_bounds(ring_of(corners), 0, 0);
    const int axis = max[0] - min[0] >= max[1] - min[1] ? 0 : 1;
    std::ranges::sort(corners, {}, [&](int corner) { return points_[corner][axis]; });
    std::optional<Line> line;
    double widest = least_gap;
    for (std::size_t i = corners.size() / 3; i < 2 * corners.size() / 3; ++i) {
      const double from = points_[corners[i]][axis], to = points_[corners[i + 1]][axis];
      if (to - from <= widest) continue;
      widest = to - from;
      line = {axis, (from + to) / 2};
    }
    return line;
  }

  int add_corner(int from, int to, const Line& line) {
    const Point start = points_[from], edge = points_[to] - start;
    points_.push_back(start + (line.at - start[line.axis]) / edge[line.axis] * edge);
    points_.back()[line.axis] = line.at;
    return edge_to_corner_[std::minmax(from, to)] = static_cast<int>(points_.size()) - 1;
  }

  std::array<Successors, 2> cut(Complex::Face face, const Line& line) {
    const auto side_of = [&](int corner) { return points_[corner][line.axis] < line.at ? 0 : 1; };
    std::array<Successors, 2> sides;
    std::vector<int> crossings;
    for (Complex::Loop& loop : face) {
      if ((signed_area(ring_of(loop)) > 0) != (&loop == face.data())) std::ranges::reverse(loop);
      for (std::size_t i = 0; i < loop.size(); ++i) {
        const int from = loop[i], to = loop[(i + 1) % loop.size()];
        const int next =
            side_of(from) == side_of(to) ? to : crossings.emplace_back(add_corner(from, to, line));
        sides[side_of(from)][from] = next;
        if (next != to) sides[side_of(to)][next] = to;
      }
    }
    // The line is within the face from each even crossing to the next.
    std::ranges::sort(crossings, {}, [&](int corner) { return points_[corner][1 - line.axis]; });
    for (std::size_t k = 0; k < crossings.size(); ++k) {
      for (Successors& side : sides) side.try_emplace(crossings[k], crossings[k ^ 1]);
    }
    return sides;
  }

  std::vector<Complex::Face> trace(Successors corner_to_next) const {
    std::vector<Complex::Face> faces;
    std::vector<Complex::Loop> holes;
    while (!corner_to_next.empty()) {
      Complex::Loop loop;
      for (auto edge = corner_to_next.extract(corner_to_next.begin()); edge;
           edge = corner_to_next.extract(edge.mapped()))
        loop.push_back(edge.key());
      signed_area(ring_of(loop)) > 0 ? faces.push_back({loop}) : holes.push_back(loop);
    }
    for (Complex::Face& face : faces) {
      const Ring outline = ring_of(face[0]);
      std::ranges::copy_if(holes, std::back_inserter(face), [&](const Complex::Loop& hole) {
        return encloses(outline, in_plan(points_[hole[0]]));
      });
    }
    return faces;
  }

  std::vector<Point>& points_;
  std::size_t most_corners_;
  std::map<std::pair<int, int>, int> edge_to_corner_;
};

}  // namespace

void divide_wide_faces(Complex& complex, std::size_t most_corners) {
  Divider divider(complex.points, most_corners);
  std::vector<int> face_to_first{0};
  for (Complex::Face& face : std::exchange(complex.faces, {})) {
    std::ranges::move(divider.divide(std::move(face)), std::back_inserter(complex.faces));
    face_to_first.push_back(static_cast<int>(complex.faces.size()));
  }
  for (Complex::Face& face : complex.faces) face = divider.with_new_corners(face);
  for (Complex::Cell& cell : complex.cells) {
    for (const int face : std::exchange(cell.faces, {})) {
      for (int piece = face_to_first[face]; piece < face_to_first[face + 1]; ++piece)
        cell.faces.push_back(piece);
    }
  }
}

}  // namespace kaname::city
