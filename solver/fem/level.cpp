#include "solver/fem/level.hpp"

#include <algorithm>

#include "solver/fem/matrix.hpp"

namespace kaname::fem {
namespace {

/// A level's numbers by slot, before they are rounded and batched.
struct HostNumbers {
  std::vector<int> slot_to_nodes;
  std::vector<double> shapes;
  std::vector<int> batch_to_material;
  std::vector<int> face_to_nodes;
  std::vector<double> viscosities, masses, face_moduli;
  std::vector<double> inverse_diagonal;
};

void list_elements(const Body& body, const DofMap& dof_map, HostNumbers& host) {
  for (std::size_t slot = 0; slot < dof_map.slot_to_element.size(); ++slot) {
    const bool spare = dof_map.slot_to_element[slot] < 0;
    const int e = spare ? ~dof_map.slot_to_element[slot] : dof_map.slot_to_element[slot];
    std::ranges::copy(dof_map.nodes_of(e), std::back_inserter(host.slot_to_nodes));
    const Shape shape(body.mesh.corners(e));
    for (int k = 1; k < 4; ++k) std::ranges::copy(shape.gradients[k], std::back_inserter(host.shapes));
    host.shapes.push_back(spare ? 0 : shape.volume);
    if (slot % batch_size == 0) host.batch_to_material.push_back(body.mesh.element_to_material[e]);
  }
}

void list_faces(const Body& body, const DofMap& dof_map, HostNumbers& host) {
  std::vector<Dashpot> dashpots = body.dashpots;
  std::ranges::stable_sort(dashpots, {},
                           [&](const Dashpot& d) { return dof_map.nodes_of(d.element).back(); });
  while (dashpots.size() % batch_size != 0)
    dashpots.push_back({dashpots.back().element, dashpots.back().corners});
  for (const Dashpot& dashpot : dashpots) {
    std::ranges::copy(dof_map.face_nodes(dashpot.element, dashpot.corners),
                      std::back_inserter(host.face_to_nodes));
    const double unit = dof_map.nodes_each == 4 ? 12 : 180;
    for (int c = 0; c < 3; ++c) {
      host.viscosities.push_back(dashpot.viscosity[c] / unit);
      host.masses.push_back(dashpot.mass[c] / unit);
      host.face_moduli.push_back(dashpot.in_step(body.rule)[c] / unit);
    }
  }
}

template <class Real>
Coefficients<Real> coefficients_of(const materials::Moduli& m, int nodes_each) {
  const auto rounded = [](double shear, double lambda, double mean_bulk, double mass) {
    return Coefficients<Real>{Real(shear), Real(lambda), Real(mean_bulk), Real(mass)};
  };
  if (nodes_each == 4) return rounded(m.shear, m.bulk - 2 * m.shear / 3, 0, m.inertia / 20);
  return rounded(m.shear / 20, (m.varying_bulk - 2 * m.shear / 3) / 20, (m.bulk - m.varying_bulk) / 16,
                 m.inertia / 420);
}

template <class Real>
ElementData<Real> upload_numbers(const Body& body, const DofMap& dof_map, const HostNumbers& host) {
  std::vector<Coefficients<Real>> coefficients;
  coefficients.reserve(body.moduli.size());
  for (const materials::Moduli& moduli : body.moduli)
    coefficients.push_back(coefficients_of<Real>(moduli, dof_map.nodes_each));
  const std::vector<Real> inverse(host.inverse_diagonal.begin(), host.inverse_diagonal.end());
  return {{"element shapes", host.shapes, 10},
          precision::upload("batch to material", host.batch_to_material),
          precision::upload("element coefficients", coefficients),
          {"face moduli", host.face_moduli, 3},
          {precision::upload("inverse diagonal", inverse), inverse.size() / 6}};
}

materials::Tensor<double> inverse_of(const materials::Tensor<double>& t) {
  const Point rows[3] = {{t[0], t[3], t[5]}, {t[3], t[1], t[4]}, {t[5], t[4], t[2]}};
  const double scale = 1 / dot(rows[0], cross(rows[1], rows[2]));
  const Point x = scale * cross(rows[1], rows[2]);
  const Point y = scale * cross(rows[2], rows[0]);
  const Point z = scale * cross(rows[0], rows[1]);
  return {x[0], y[1], z[2], x[1], y[2], z[0]};
}

}  // namespace

Level::Level(const parallel::Communicator& comm, const Body& body, DofMap dof_map)
    : comm_(comm),
      dof_map_(std::move(dof_map)),
      halo_(comm, dof_map_.shared),
      element_count_(static_cast<int>(body.mesh.elements.size())),
      face_count_(static_cast<int>(body.dashpots.size())),
      rule_(body.rule) {
  HostNumbers host{.inverse_diagonal = invert_diagonal(body)};
  list_elements(body, dof_map_, host);
  list_faces(body, dof_map_, host);
  elements_ = Sweep(host.slot_to_nodes, dof_map_.nodes_each, dof_map_.interface_slots);
  faces_ = Sweep(host.face_to_nodes, dof_map_.nodes_each == 4 ? 3 : 6,
                 static_cast<int>(host.viscosities.size() / 3));
  face_viscosities_ = {"face viscosities", host.viscosities, 3};
  if (std::ranges::any_of(host.masses, [](double mass) { return mass > 0; }))
    face_masses_.emplace("face masses", host.masses, 3);
  element_data_ = {upload_numbers<float>(body, dof_map_, host), upload_numbers<double>(body, dof_map_, host)};

  std::vector<int> fixed;
  for (int i = 0; i < 3 * nodes(); ++i) {
    if (has_axis(held_axes(body, dof_map_, i / 3), i % 3)) fixed.push_back(i);
  }
  fixed_ = precision::upload("fixed nodes", fixed);
}

std::vector<double> Level::invert_diagonal(const Body& body) const {
  // A node's two items are its block's diagonal and the entries beside it.
  std::vector<Point> items(2 * nodes());
  for (int e = 0; e < element_count_; ++e) {
    const Shape shape(body.mesh.corners(e));
    const materials::Moduli& moduli = body.moduli[body.mesh.element_to_material[e]];
    // An element that reaches from one tied side to the other has a node twice.
    const std::span<const int> own = dof_map_.nodes_of(e);
    for (int n = 0; n < dof_map_.nodes_each; ++n) {
      Point* item = &items[2 * own[n]];
      for (int m = 0; m < dof_map_.nodes_each; ++m) {
        if (own[m] != own[n]) continue;
        const Block b = ElementRow(shape, moduli, dof_map_.nodes_each, m).block(n);
        item[0] = item[0] + Point{b[0], b[4], b[8]};
        item[1] = item[1] + Point{b[1], b[5], b[2]};
      }
    }
  }
  for (const Dashpot& dashpot : body.dashpots) {
    const std::vector<int> face = dof_map_.face_nodes(dashpot.element, dashpot.corners);
    const auto count = static_cast<int>(face.size());
    for (int pair = 0; pair < count * count; ++pair) {
      const auto [m, n] = std::div(pair, count);
      if (face[m] == face[n])
        items[2 * face[n]] = items[2 * face[n]] + dashpot_block(body, dashpot, count, m, n);
    }
  }
  const precision::Sums<double, 2> sums("diagonal", nodes());
  sums.upload(items);
  halo_.sum(sums);
  items = sums.download();

  const std::size_t stride = precision::padded(nodes());
  std::vector<double> inverse(6 * stride);
  for (int node = 0; node < nodes(); ++node) {
    const Axes held = held_axes(body, dof_map_, node);
    // Entry i of a tensor belongs to the axes `pairs[i]`.
    constexpr Axes pairs[6] = {1, 2, 4, 3, 6, 5};
    materials::Tensor<double> block{};
    for (int i = 0; i < 6; ++i)
      block[i] = (held & pairs[i]) == 0 ? items[2 * node + i / 3][i % 3] : i < 3 ? 1 : 0;
    block = inverse_of(block);
    for (int i = 0; i < 6; ++i) inverse[i * stride + node] = (held & pairs[i]) == 0 ? block[i] : 0;
  }
  return inverse;
}

}  // namespace kaname::fem
