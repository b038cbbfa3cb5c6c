#include <gtest/gtest.h>

#include <bit>
#include <limits>
#include <random>
#include <vector>

#include "precision/fp21.hpp"
#include "precision/half.hpp"

namespace kaname::precision {
namespace {

constexpr float infinity = std::numeric_limits<float>::infinity();

/// An IEEE binary format, in long arithmetic.
struct Binary {
  int exponent_bits;
  int fraction_bits;

  int bias() const { return (1 << (exponent_bits - 1)) - 1; }
  int infinite() const { return ((1 << exponent_bits) - 1) << fraction_bits; }

  /// Of a pattern without its sign. That of infinity gives the power of two that it stands in for.
  double size(int pattern) const {
    const int exponent = pattern >> fraction_bits;
    const int fraction = pattern % (1 << fraction_bits) + (exponent > 0 ? 1 << fraction_bits : 0);
    return std::ldexp(fraction, std::max(exponent, 1) - bias() - fraction_bits);
  }

  float value(int pattern) const { return pattern == infinite() ? infinity : float(size(pattern)); }

  float nearest(double x) const {
    const int last_place = std::max(std::ilogb(x), 1 - bias()) - fraction_bits;
    const double rounded = std::ldexp(std::nearbyint(std::ldexp(x, -last_place)), last_place);
    return std::abs(rounded) >= size(infinite()) ? std::copysign(infinity, float(x)) : float(rounded);
  }
};

constexpr Binary fp21{8, 12};
constexpr Binary fp16{5, 10};

struct Rounding {
  float from;
  float to;
};

/// Every value of a format, every midpoint and the floats beside it, and NaNs of all kinds, in both signs.
std::vector<Rounding> all_roundings(const Binary& format) {
  std::vector<Rounding> all;
  const auto add = [&](float from, float to) { all.insert(all.end(), {{from, to}, {-from, -to}}); };
  for (int pattern = 0; pattern < format.infinite(); ++pattern) {
    const float below = format.value(pattern);
    const float above = format.value(pattern + 1);
    const auto middle = float((format.size(pattern) + format.size(pattern + 1)) / 2);
    add(below, below);
    add(std::nextafter(middle, 0.0F), below);
    add(middle, pattern % 2 == 0 ? below : above);
    add(std::nextafter(middle, infinity), above);
  }
  add(std::numeric_limits<float>::denorm_min(), 0);
  add(std::numeric_limits<float>::max(), infinity);
  add(infinity, infinity);
  for (std::uint32_t top = 0; top < 0x800000U; top += 0x800U) {
    for (const std::uint32_t rest : {top == 0 ? 1U : 0U, 0x7FFU}) {
      add(std::bit_cast<float>(0x7F800000U | top | rest), std::numeric_limits<float>::quiet_NaN());
    }
  }
  return all;
}

bool same(float a, float b) {
  return std::isnan(a) ? std::isnan(b) : std::bit_cast<std::uint32_t>(a) == std::bit_cast<std::uint32_t>(b);
}

/// Sends every case through each of the three components, beside unrelated values in the other two.
template <int L, class RoundTrip>
void expect_roundings(const std::vector<Rounding>& all, const RoundTrip& round_trip) {
  using V = Lanes<float, L>;
  const std::size_t third = all.size() / 3;
  for (std::size_t first = 0; first < all.size(); first += L) {
    const auto rounding = [&](int c, int l) {
      const std::size_t i = first + l + c * third;
      return all[i < all.size() ? i : i - all.size()];
    };
    Triple<V> values;
    for (int c = 0; c < 3; ++c) values[c] = make_lanes<V>([&](int l) { return rounding(c, l).from; });
    values = round_trip(values);
    for (int i = 0; i < 3 * L; ++i) {
      const auto [from, to] = rounding(i / L, i % L);
      const float got = lane(values[i / L], i % L);
      if (!same(got, to)) FAIL() << std::hexfloat << from << " became " << got << ", not " << to;
    }
  }
}

void expect_roundings_in_any_lanes(const Binary& format, const auto& round_trip) {
  const std::vector<Rounding> all = all_roundings(format);
  expect_roundings<1>(all, round_trip);
  expect_roundings<native_lanes<float>>(all, round_trip);
}

TEST(Fp21Format, KeepsEveryValueAndRoundsAtEveryMidpointToEven) {
  static_assert(sizeof(Fp21) == 8);
  expect_roundings_in_any_lanes(fp21, []<class V>(const Triple<V>& values) {
    Lanes<std::uint32_t, lane_count<V>> words[2];
    pack_fp21(values, words[0], words[1]);
    return unpack_fp21(words[0], words[1]);
  });
}

TEST(Fp16Format, KeepsEveryValueAndRoundsAtEveryMidpointToEven) {
  expect_roundings_in_any_lanes(fp16, []<class V>(const Triple<V>& v) {
    const auto both = Half<lane_count<V>>::of(v[1], v[2]);
    return Triple<V>{round_to_half(v[0]), both.set(0), both.set(1)};
  });
}

TEST(Fp16Format, EveryPatternMeansWhatIeeeSays) {
  for (int pattern = 0; pattern < 0x10000; ++pattern) {
    const int size = pattern % 0x8000;
    if (size > fp16.infinite()) {
      ASSERT_TRUE(std::isnan(from_half(pattern))) << pattern;
    } else {
      const float value = pattern == size ? fp16.value(size) : -fp16.value(size);
      ASSERT_TRUE(same(from_half(pattern), value)) << pattern;
      ASSERT_EQ(to_half(value), pattern);
    }
  }
}

// Sums and products of two halves are exact in a double.
template <int L>
void expect_rounded_operations() {
  using V = Lanes<float, L>;
  std::mt19937 random(1);
  const auto draw = [&](int) {
    return (random() % 2 == 0 ? 1 : -1) * fp16.value(random() % fp16.infinite());
  };
  for (int trial = 0; trial < 10000; ++trial) {
    const V a = make_lanes<V>(draw);
    const V b = make_lanes<V>(draw);
    const auto x = Half<L>::of(a, b);
    const auto y = Half<L>::of(b, a);
    const Half<L> results[] = {x + y, x - y, x * y, 7 * x};
    for (int l = 0; l < 2 * L; ++l) {
      const double p = lane(l < L ? a : b, l % L);
      const double q = lane(l < L ? b : a, l % L);
      const double exact[] = {p + q, p - q, p * q, 7 * p};
      for (int i = 0; i < 4; ++i)
        ASSERT_EQ(lane(results[i].set(l / L), l % L), fp16.nearest(exact[i])) << i << ": " << p << ", " << q;
    }
  }
  const auto one = Half<L>::of(broadcast<V>(1), V{});
  EXPECT_EQ(lane((2048 * one + one + one).set(0), 0), 2048);
}

TEST(HalfArithmetic, RoundsEveryOperation) {
  expect_rounded_operations<1>();
  constexpr int lanes = native_lanes<float>;
  expect_rounded_operations<lanes>();
}

}  // namespace
}  // namespace kaname::precision
