#pragma once

#include "precision/array.hpp"
#include "precision/lanes.hpp"

/// A symmetric system whose nodes lie on a line, solved by cyclic reduction: neighbouring links merge in
/// pairs, side by side, until one is left.
namespace kaname::dynamics::chain {

using Vector = precision::Triple<double>;

struct Block {
  Vector rows[3]{};

  KANAME_INLINE Vector operator*(const Vector& x) const {
    return {dot(rows[0], x), dot(rows[1], x), dot(rows[2], x)};
  }
  /// x^T times this.
  KANAME_INLINE Vector after(const Vector& x) const {
    return rows[0] * x[0] + rows[1] * x[1] + rows[2] * x[2];
  }
  KANAME_INLINE Block operator*(const Block& b) const {
    return {{b.after(rows[0]), b.after(rows[1]), b.after(rows[2])}};
  }
  KANAME_INLINE Block operator+(const Block& b) const {
    return {{rows[0] + b.rows[0], rows[1] + b.rows[1], rows[2] + b.rows[2]}};
  }
  KANAME_INLINE Block operator-(const Block& b) const {
    return {{rows[0] - b.rows[0], rows[1] - b.rows[1], rows[2] - b.rows[2]}};
  }

  KANAME_INLINE Block transposed() const {
    Block t;
    for (int i = 0; i < 9; ++i) t.rows[i / 3][i % 3] = rows[i % 3][i / 3];
    return t;
  }

  KANAME_INLINE Block inverse() const {
    Block b;
    for (int i = 0; i < 9; ++i) {
      const Vector& u = rows[(i % 3 + 1) % 3];
      const Vector& v = rows[(i % 3 + 2) % 3];
      b.rows[i / 3][i % 3] =
          u[(i / 3 + 1) % 3] * v[(i / 3 + 2) % 3] - u[(i / 3 + 2) % 3] * v[(i / 3 + 1) % 3];
    }
    const double scale = 1 / b.after(rows[0])[0];
    return {{b.rows[0] * scale, b.rows[1] * scale, b.rows[2] * scale}};
  }
};

/// The matrix and the load between a lower end and an upper one, with all nodes between them eliminated.
struct Link {
  Block lower, across, upper;  ///< `across` has the lower end's rows.
  Vector lower_load{}, upper_load{};
};

/// How an eliminated node follows the ends of its link.
struct Pivot {
  Block by_lower, by_upper;
  Vector alone{};

  KANAME_INLINE Vector solution(const Vector& lower, const Vector& upper) const {
    return alone - by_lower * lower - by_upper * upper;
  }
};

/// Takes a node out of the link whose ends it meets, given its own rows and load.
KANAME_INLINE Pivot eliminate(const Block& to_lower, const Block& own, const Block& to_upper,
                              const Vector& load, Link& link) {
  const Block inverse = own.inverse();
  const Pivot pivot{inverse * to_lower, inverse * to_upper, inverse * load};
  link.lower = link.lower - to_lower.transposed() * pivot.by_lower;
  link.across = link.across - to_lower.transposed() * pivot.by_upper;
  link.upper = link.upper - to_upper.transposed() * pivot.by_upper;
  link.lower_load = link.lower_load - to_lower.after(pivot.alone);
  link.upper_load = link.upper_load - to_upper.after(pivot.alone);
  return pivot;
}

/// A team's work on `count` links, which it overwrites. `joints[i]` is for the node under link i, and the
/// solution at that node is `x[2 * i]`, which leaves room for one within each link.
template <class Team>
KANAME_INLINE void solve(const Team& team, int count, bool base_is_held, Link* links, Pivot* joints,
                         Vector* x) {
  const auto for_joints = [&](int stride, const auto& work) {
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, (count + stride - 1) / (2 * stride)),
                         [&](int pair) { work((2 * pair + 1) * stride); });
    team.team_barrier();
  };
  int stride = 1;
  for (; stride < count; stride *= 2) {
    for_joints(stride, [&](int i) {
      const Link& below = links[i - stride];
      const Link& above = links[i];
      Link both{below.lower, {}, above.upper, below.lower_load, above.upper_load};
      joints[i] = eliminate(below.across.transposed(), below.upper + above.lower, above.across,
                            below.upper_load + above.lower_load, both);
      links[i - stride] = both;
    });
  }
  if (team.team_rank() == 0) {
    Link base{links[0].lower, {}, {}, links[0].lower_load};
    const Pivot top = eliminate(links[0].across.transposed(), links[0].upper, {}, links[0].upper_load, base);
    x[0] = base_is_held ? Vector{} : base.lower.inverse() * base.lower_load;
    x[2 * count] = top.solution(x[0], {});
  }
  team.team_barrier();
  while ((stride /= 2) > 0) {
    for_joints(stride, [&](int i) {
      x[2 * i] = joints[i].solution(x[2 * (i - stride)], x[2 * (i + stride < count ? i + stride : count)]);
    });
  }
}

}  // namespace kaname::dynamics::chain
