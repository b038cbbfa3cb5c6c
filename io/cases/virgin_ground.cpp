#include "io/cases/virgin_ground.hpp"

#include "io/cases/raster_lines.hpp"
#include "parallel/numbering.hpp"

namespace kaname::cases {
namespace {

using Slab = VirginGround::Slab;
using Slabs = std::vector<Slab>;

double gap_slack(const mesh::Bounds& bounds) { return 1e-9 * (bounds.max[2] - bounds.min[2]); }

std::vector<LineStretch> joined(std::vector<LineStretch> stretches, double slack) {
  std::ranges::sort(stretches, {},
                    [](const LineStretch& one) { return std::pair(one.line, -one.top - one.bottom); });
  std::vector<LineStretch> whole;
  for (const LineStretch& one : stretches) {
    if (!whole.empty() && whole.back().line == one.line && whole.back().material == one.material &&
        whole.back().bottom - one.top < slack) {
      whole.back().bottom = one.bottom;
    } else {
      whole.push_back(one);
    }
  }
  return whole;
}

Slabs gaps_in(const Slabs& line, const mesh::Bounds& bounds) {
  Slabs gaps;
  double top = bounds.max[2];
  const auto reach = [&](double bottom) {
    if (top - bottom > gap_slack(bounds)) gaps.push_back({top, bottom});
  };
  for (const Slab& slab : line) {
    reach(slab.top);
    top = slab.bottom;
  }
  reach(bounds.min[2]);
  return gaps;
}

void insert_slab(Slabs& line, const Slab& slab) {
  line.insert(std::ranges::upper_bound(line, slab.top, std::greater(), &Slab::top), slab);
}

/// Gives whether the other line had anything for the gaps.
bool borrow(Slabs& line, const Slabs& other, const mesh::Bounds& bounds) {
  const std::size_t before = line.size();
  for (const Slab& gap : gaps_in(line, bounds)) {
    for (const Slab& slab : other) {
      const Slab part{std::min(gap.top, slab.top), std::max(gap.bottom, slab.bottom), slab.density};
      if (part.top - part.bottom > gap_slack(bounds) / 2) insert_slab(line, part);
    }
  }
  return line.size() > before;
}

/// From the rim of each gap inwards. What is a gap on all lines is air on top, and else the ground above it.
void close_gaps(std::vector<Slabs>& lines, const mesh::Bounds& bounds) {
  for (bool goes_on = true; goes_on;) {
    std::vector<std::pair<int, Slabs>> grown;
    for (int k = 0; k < lines.size(); ++k) {
      if (gaps_in(lines[k], bounds).empty()) continue;
      Slabs line = lines[k];
      bool has_grown = false;
      for (const int beside : lines_beside(k)) has_grown = borrow(line, lines[beside], bounds) || has_grown;
      if (has_grown) grown.emplace_back(k, std::move(line));
    }
    for (auto& [k, line] : grown) lines[k] = std::move(line);
    goes_on = !grown.empty();
  }
  for (Slabs& line : lines) {
    for (Slab gap : gaps_in(line, bounds)) {
      for (const Slab& slab : line) gap.density = slab.top > gap.top ? slab.density : gap.density;
      insert_slab(line, gap);
    }
  }
}

}  // namespace

std::vector<LineStretch> raster_stretches(const parallel::Communicator& comm, const mesh::Part& part) {
  std::vector<LineStretch> own;
  for_each_crossing(part, [&](int line, int material, double bottom, double top) {
    own.push_back({line, material, top, bottom});
  });
  const double slack = gap_slack(part.bounds);
  const parallel::PerRank<LineStretch> mail{{0, joined(std::move(own), slack)}};
  std::vector<LineStretch> all = joined(parallel::concatenate(comm.exchange(mail)), slack);
  comm.broadcast(all);
  return all;
}

VirginGround::VirginGround(const dynamics::Problem& problem, std::span<const LineStretch> stretches,
                           const std::vector<bool>& material_is_structure)
    : bounds_(problem.part.bounds), lines_(raster * raster) {
  for (std::size_t k = 0; k < stretches.size(); ++k) {
    const auto& [line, material, top, bottom] = stretches[k];
    if (material_is_structure[material]) continue;
    if (k == 0 || stretches[k - 1].line != line) lines_[line].push_back({bounds_.max[2], top});
    lines_[line].push_back({top, bottom, problem.materials[material].density});
  }
  close_gaps(lines_, bounds_);
  for (Slabs& line : lines_) {
    for (std::size_t k = 1; k < line.size(); ++k)
      line[k].mass_above = line[k - 1].mass_above + line[k - 1].density * (line[k - 1].top - line[k].top);
  }
}

double VirginGround::surface(const Point& at) const {
  return between_lines(bounds_, at, [&](int line) {
    const auto first = std::ranges::find_if(lines_[line], [](const Slab& slab) { return slab.density > 0; });
    return first == lines_[line].end() ? bounds_.min[2] : first->top;
  });
}

double VirginGround::mass_above(const Point& at) const {
  return between_lines(bounds_, at, [&](int line) {
    const Slabs& slabs = lines_[line];
    const Slab& slab =
        std::ranges::upper_bound(slabs.begin() + 1, slabs.end(), at[2], std::greater(), &Slab::top)[-1];
    return slab.mass_above + slab.density * (slab.top - at[2]);
  });
}

}  // namespace kaname::cases
