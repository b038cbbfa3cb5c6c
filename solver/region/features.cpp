#include "solver/region/features.hpp"

#include <algorithm>
#include <cassert>

namespace kaname::region {
namespace {

const materials::Moduli& moduli_of(const fem::Body& body, int element) {
  return body.moduli[body.mesh.element_to_material[element]];
}

/// Times a corner's volume and squared gradient, this is the trace of its block of the stiffness matrix.
double trace_modulus(const materials::Moduli& moduli) { return moduli.bulk + 10 * moduli.shear / 3; }

Values per_element(const fem::Body& body, auto&& value) {
  Values values(body.mesh.elements.size());
  for (int e = 0; e < values.size(); ++e) values[e] = value(e);
  return values;
}

Values mapped(Values values, double (*function)(double)) {
  std::ranges::transform(values, values.begin(), function);
  return values;
}

Values logarithms(const Values& values) {
  return mapped(values, [](double value) { return std::log10(value); });
}

Values log_ratios(Values above, const Values& below) {
  std::ranges::transform(above, below, above.begin(), std::divides());
  return logarithms(above);
}

Values stiffness_traces(const Neighbourhood& around, double (*modulus)(const materials::Moduli&)) {
  const fem::Body& body = around.body();
  std::vector<std::array<double, 4>> traces(body.mesh.elements.size());
  for (int e = 0; e < traces.size(); ++e) {
    const fem::Shape shape(body.mesh.corners(e));
    for (int k = 0; k < 4; ++k)
      traces[e][k] = modulus(moduli_of(body, e)) * shape.volume * dot(shape.gradients[k], shape.gradients[k]);
  }
  return around.sum([&](int e, int k) { return traces[e][k]; });
}

/// Of the lumped inertia and dashpots.
Values inertia_traces(const Neighbourhood& around) {
  const fem::Body& body = around.body();
  std::vector<std::array<double, 4>> traces(body.mesh.elements.size());
  for (int e = 0; e < traces.size(); ++e)
    traces[e].fill(3 * moduli_of(body, e).inertia * mesh::signed_volume(body.mesh.corners(e)) / 4);
  for (const fem::Dashpot& dashpot : body.dashpots) {
    for (const int k : dashpot.corners)
      traces[dashpot.element][k] += dot(dashpot.in_step(body.rule), {1, 1, 1}) / 3;
  }
  return around.sum([&](int e, int k) { return traces[e][k]; });
}

/// In the order of `feature_names`.
std::vector<Values> feature_columns(const Neighbourhood& around) {
  const fem::Body& body = around.body();
  const Values stiffness = element_stiffness(body);
  const Values alike(stiffness.size(), 1);
  const auto negated = [](const Values& values) { return mapped(values, [](double v) { return -v; }); };

  const Values traces = stiffness_traces(around, trace_modulus);
  const Values ratio = log_ratios(traces, inertia_traces(around));
  const Values bulk =
      log_ratios(traces, stiffness_traces(around, [](const materials::Moduli& m) { return 4 * m.shear; }));
  const Values contrast = log_ratios(around.max([&](int e, int) { return stiffness[e]; }),
                                     negated(around.max([&](int e, int) { return -stiffness[e]; })));
  // Means by stiffness stay within a stiff body. This one is the Rayleigh quotient of moving it rigidly.
  const Values near =
      around.ring_mean(mapped(ratio, [](double r) { return std::pow(10, -r); }), stiffness, 1);
  const Values farther = around.ring_mean(near, stiffness, 3);
  const Values most = around.ring_max(ratio);
  const Values least = around.ring_max(negated(ratio));
  Values fixed;
  for (const fem::Axes held : body.vertex_to_held) fixed.push_back(held == fem::all_axes ? 1 : 0);
  return {ratio,
          bulk,
          contrast,
          logarithms(around.sum([](int, int) { return 1; })),
          log_ratios(around.ring_max(traces), traces),
          logarithms(near),
          logarithms(farther),
          logarithms(around.ring_mean(farther, stiffness, 6)),
          around.ring_mean(ratio, alike, 2),
          around.ring_mean(contrast, stiffness, 3),
          most,
          around.ring_max(most),
          least,
          around.ring_max(least),
          around.ring_mean(fixed, stiffness, 3)};
}

/// The decimal logarithm of each element's longest edge over its least height.
Values element_flatness(const fem::Body& body) {
  return per_element(body, [&](int e) {
    const std::array<Point, 4> corners = body.mesh.corners(e);
    double steepest = 0;
    double longest = 0;
    for (const Point& gradient : fem::Shape(corners).gradients) steepest = std::max(steepest, norm(gradient));
    for (const auto& [a, b] : mesh::edge_to_corners)
      longest = std::max(longest, norm(corners[a] - corners[b]));
    return std::log10(longest * steepest);
  });
}

std::vector<float> rows_of(const std::vector<Values>& columns) {
  std::vector<float> rows;
  rows.reserve(columns.size() * columns[0].size());
  for (std::size_t v = 0; v < columns[0].size(); ++v) {
    for (const Values& column : columns) rows.push_back(static_cast<float>(column[v]));
  }
  return rows;
}

}  // namespace

Values element_stiffness(const fem::Body& body) {
  return per_element(body, [&](int e) {
    const fem::Shape shape(body.mesh.corners(e));
    double squares = 0;
    for (const Point& gradient : shape.gradients) squares += dot(gradient, gradient);
    return trace_modulus(moduli_of(body, e)) * shape.volume * squares;
  });
}

Values stiffness_over_inertia(const Neighbourhood& around) {
  const Values stiffness = stiffness_traces(around, trace_modulus);
  return log_ratios(stiffness, inertia_traces(around));
}

std::vector<std::string> feature_names() {
  return {"stiffness over inertia",
          "stiffness over its shear part",
          "contrast of element stiffness",
          "valence",
          "stiffest neighbour",
          "inertia over stiffness, 1 ring",
          "inertia over stiffness, 4 rings",
          "inertia over stiffness, 10 rings",
          "mean ratio, 2 rings",
          "mean contrast, 3 rings",
          "largest ratio, 1 ring",
          "largest ratio, 2 rings",
          "least ratio, 1 ring",
          "least ratio, 2 rings",
          "fixed share, 3 rings"};
}

std::vector<std::string> zone_feature_names() {
  std::vector<std::string> names = feature_names();
  names.insert(names.end(), {"largest flatness", "largest flatness, 1 ring", "flatness by stiffness",
                             "mean flatness, 1 ring", "stiffness over its shear part, 1 ring"});
  return names;
}

Features vertex_features(const Neighbourhood& around) {
  const Values flatness = element_flatness(around.body());
  const Values stiffness = element_stiffness(around.body());
  const Values alike(stiffness.size(), 1);
  const Values flattest = around.max([&](int e, int) { return flatness[e]; });
  const Values weighted =
      log_ratios(around.sum([&](int e, int) { return stiffness[e] * std::pow(10, flatness[e]); }),
                 around.sum([&](int e, int) { return stiffness[e]; }));
  std::vector<Values> columns = feature_columns(around);
  assert(columns.size() == feature_names().size());
  std::vector<float> of_region = rows_of(columns);
  const Values bulk = around.ring_mean(columns[1], alike, 1);
  columns.insert(columns.end(),
                 {flattest, around.ring_max(flattest), weighted, around.ring_mean(weighted, alike, 1), bulk});
  assert(columns.size() == zone_feature_names().size());
  return {std::move(of_region), rows_of(columns)};
}

}  // namespace kaname::region
