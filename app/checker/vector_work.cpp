#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "app/checker/specimen.hpp"
#include "parallel/backend.hpp"
#include "solver/multigrid/inner_vectors.hpp"

namespace kaname::checker {
namespace {

using precision::Format;

/// The inverse diagonal blocks times the items of `vectors` vectors.
Points precondition(const fem::Level& level, const Points& r, int vectors) {
  const fem::BlockDiagonal<double>& inverse = level.element_data<double>().inverse_diagonal;
  const std::vector<double> entries = precision::download(inverse.entries);
  Points z(r.size());
  for (std::size_t item = 0; item < r.size(); ++item) {
    for (int i = 0; i < 9; ++i)
      z[item][i / 3] += entries[fem::voigt(i / 3, i % 3) * inverse.stride + item / vectors] * r[item][i % 3];
  }
  return z;
}

/// Of the dot products of each vector of a and b.
double dot_error(std::span<const double> got, const Points& a, const Points& b) {
  Points expected(got.size());
  Points padded;
  for (std::size_t i = 0; i < a.size(); ++i) expected[i % got.size()][0] += dot(a[i], b[i]);
  for (const double value : got) padded.push_back({value, 0, 0});
  return relative_error(padded, expected);
}

/// An iteration of the inner CG but for its product. The errors of its results add up.
template <class Storage, int W>
void visit_inner_iteration(const fem::Level& level, const Visit& visit) {
  using Vectors = multigrid::InnerVectors<Storage, W>;
  const Vectors set(level);
  set.x.upload(noise(set.x.items(), 1));
  set.r.upload(noise(set.x.items(), 2));
  set.p.upload(noise(set.x.items(), 3));
  set.q.upload(noise(set.x.items(), 4));
  const Points x = plus(set.x.download(), 0.5, set.p.download());
  const Points r = plus(set.r.download(), -0.5, set.q.download());
  typename Vectors::Factors half;
  std::ranges::fill(half.of, 0.5);
  set.alpha.put(half);
  set.beta.put(half);
  const std::string format = fmt::format("{} x{}", name(format_of<Storage>), W);
  const double tolerance = tolerance_of(format_of<Storage>);
  visit({"fused CG step " + format, 4 * tolerance, 3.0 * set.x.items(), [&] { set.advance(); },
         [&] {
           const Points z = precondition(level, r, W);
           return relative_error(set.x.download(), x) + relative_error(set.r.download(), r) +
                  relative_error(set.z.download(), z) + dot_error(set.dots.fetch().of, r, z);
         }});
  set.z.upload(noise(set.x.items(), 5));
  const Points p = plus(set.z.download(), 0.5, set.p.download());
  visit({"new direction " + format, tolerance, 3.0 * set.x.items(), [&] { set.redirect(); },
         [&] { return relative_error(set.p.download(), p); }});
}

/// A rank that is its own neighbour gets back what it sent, rounded for the wire.
void visit_halo(const fem::Level& level, const Visit& visit) {
  std::vector<int> shared(std::min(level.nodes(), 50000));
  std::iota(shared.rbegin(), shared.rend(), 0);
  parallel::Halo halo(level.comm(), {{0, shared}});
  for (const Format wire : {Format::fp64, Format::fp32, Format::fp16}) {
    const auto sums = noise_field<precision::Sums<double, 2>>(static_cast<int>(shared.size()), 1);
    visit({fmt::format("halo {} x2, {}", name(wire), parallel::messages_are_staged() ? "staged" : "direct"),
           tolerance_of(wire), 3.0 * sums.items(), [&] { halo.sum(sums, wire); },
           [&] { return relative_error(sums.download(), noise(sums.items(), 1)); }});
  }
}

}  // namespace

void visit_vector_work(const Specimen& specimen, const Visit& visit) {
  const fem::Level& level = specimen.model.level;
  visit_inner_iteration<double, 1>(level, visit);
  visit_inner_iteration<double, 2>(level, visit);
  visit_inner_iteration<float, 1>(level, visit);
  visit_inner_iteration<float, 2>(level, visit);
  visit_inner_iteration<precision::Fp21, 1>(level, visit);
  visit_inner_iteration<precision::Fp21, 2>(level, visit);
  visit_halo(level, visit);
}

}  // namespace kaname::checker
