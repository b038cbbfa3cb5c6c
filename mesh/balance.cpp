#include "mesh/balance.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <utility>

#include "mesh/band.hpp"
#include "mesh/partition.hpp"
#include "parallel/group.hpp"
#include "parallel/numbering.hpp"

namespace kaname::mesh {
namespace {

using parallel::Communicator;

/// The axes, tilted a little so that the elements of a grid's layer do not all lie at one height.
constexpr std::array<Point, 3> cut_normals{{{1, 1e-4, 1.3e-7}, {1e-4, 1, 1.3e-7}, {1e-4, 1.3e-7, 1}}};

/// Positions along the normal of a plane.
struct Heights {
  Heights(const Mesh& mesh, const Point& normal) {
    for (const Point& vertex : mesh.vertices) vertices.push_back(dot(vertex, normal));
    for (const auto& [a, b, c, d] : mesh.elements) {
      const auto [low, high] = std::minmax({vertices[a], vertices[b], vertices[c], vertices[d]});
      depths.push_back(-low);
      centres.push_back((vertices[a] + vertices[b] + vertices[c] + vertices[d]) / 4);
      tops.push_back(high);
    }
  }

  std::vector<double> vertices;
  std::vector<double> depths;  ///< Of each element's lowest corner, counted downwards.
  std::vector<double> centres;
  std::vector<double> tops;
};

std::int64_t weight_of(const std::vector<int>& weights) {
  return std::accumulate(weights.begin(), weights.end(), std::int64_t{0});
}

/// Cuts all ranks' pieces in two sides, whose weights are as `lower_ranks` to the other ranks.
class Halving {
 public:
  Halving(const Communicator& comm, const Piece& piece, std::span<const int> material_weights,
          int lower_ranks)
      : comm_(comm),
        piece_(piece),
        weights_(element_weights(piece.mesh, material_weights)),
        total_(comm.sum(weight_of(weights_))),
        target_(std::llround(static_cast<double>(total_) * lower_ranks / comm.size())) {}

  /// For each element, 0 or 1. The band holds `band_share` of the weight.
  std::vector<std::int8_t> sides(double band_share) const {
    const auto [normal, level] = best_plane();
    const Heights heights(piece_.mesh, normal);
    std::vector<std::int8_t> sides;
    for (const double height : heights.centres) sides.push_back(height < level ? 0 : 1);
    redraw(heights, std::llround(band_share * static_cast<double>(total_)), sides);
    return sides;
  }

 private:
  /// The one that crosses the fewest elements.
  std::pair<Point, double> best_plane() const {
    std::pair<Point, double> best;
    std::int64_t fewest = std::numeric_limits<std::int64_t>::max();
    for (const Point& normal : cut_normals) {
      const Heights heights(piece_.mesh, normal);
      const double level = parallel::quantile(comm_, heights.centres, weights_, target_);
      std::int64_t crossed = 0;
      for (std::size_t e = 0; e < weights_.size(); ++e)
        crossed += -heights.depths[e] < level && level < heights.tops[e] ? 1 : 0;
      crossed = comm_.sum(crossed);
      if (crossed < fewest) best = {normal, level};
      fewest = std::min(fewest, crossed);
    }
    return best;
  }

  void redraw(const Heights& heights, std::int64_t band_weight, std::vector<std::int8_t>& sides) const {
    const double low = parallel::quantile(comm_, heights.tops, weights_, target_ - band_weight / 2);
    const double high =
        -parallel::quantile(comm_, heights.depths, weights_, total_ - target_ - band_weight / 2);
    // On very many ranks, the first cuts cross more elements than a rank may hold, and stay plane.
    if (low > high) return;
    parallel::PerRank<BandElement> band;
    std::vector<std::size_t> members;
    std::array<std::int64_t, 2> below_and_within{};
    for (std::size_t e = 0; e < weights_.size(); ++e) {
      if (heights.tops[e] < low) below_and_within[0] += weights_[e];
      if (heights.tops[e] < low || -heights.depths[e] > high) continue;
      below_and_within[1] += weights_[e];
      members.push_back(e);
      BandElement& element = band[0].emplace_back(
          BandElement{.side = sides[e], .weight = weights_[e], .costs = cut_costs(piece_.mesh.corners(e))});
      for (int k = 0; k < 4; ++k) {
        const std::int32_t vertex = piece_.mesh.elements[e][k];
        const double height = heights.vertices[vertex];
        element.vertex_ids[k] = piece_.vertex_ids[vertex];
        element.beyond[k] = height < low ? 0 : height > high ? 1 : BandElement::within;
      }
    }
    comm_.sum(below_and_within);
    if (below_and_within[1] > 2 * band_weight) return;
    const std::vector<std::int8_t> redrawn = ask_root(std::move(band), target_ - below_and_within[0]);
    for (std::size_t k = 0; k < members.size(); ++k) sides[members[k]] = redrawn[k];
  }

  std::vector<std::int8_t> ask_root(parallel::PerRank<BandElement> band, std::int64_t lower_weight) const {
    band = comm_.exchange(band);
    parallel::PerRank<std::int8_t> answers;
    comm_.on_root([&] {
      const std::vector<std::int8_t> sides =
          redraw_cut(parallel::concatenate(band), lower_weight, total_ / comm_.size() / 100);
      auto next = sides.begin();
      for (const auto& [rank, elements] : band) {
        answers[rank].assign(next, next + std::ssize(elements));
        next += std::ssize(elements);
      }
    });
    return parallel::concatenate(comm_.exchange(answers));
  }

  const Communicator& comm_;
  const Piece& piece_;
  std::vector<int> weights_;
  std::int64_t total_;
  std::int64_t target_;  ///< The weight of the lower side.
};

/// Deals each side's elements evenly, in the order that they have, to that side's ranks.
std::vector<std::int32_t> deal_sides(const Communicator& comm, const std::vector<std::int8_t>& sides,
                                     int lower_ranks) {
  std::vector<std::int32_t> element_to_rank(sides.size());
  for (const int side : {0, 1}) {
    const std::int64_t mine = std::ranges::count(sides, side);
    const parallel::Blocks blocks{comm.sum(mine), side == 0 ? lower_ranks : comm.size() - lower_ranks};
    std::int64_t place = comm.offset(mine);
    for (std::size_t e = 0; e < sides.size(); ++e) {
      if (sides[e] == side) element_to_rank[e] = side * lower_ranks + blocks.owner_of(place++);
    }
  }
  return element_to_rank;
}

}  // namespace

double imbalance(const Communicator& comm, const Piece& piece, std::span<const int> material_weights) {
  const auto weight = static_cast<double>(weight_of(element_weights(piece.mesh, material_weights)));
  const double heaviest = comm.max(weight);
  return heaviest * comm.size() / comm.sum(weight);
}

Piece balance(const Communicator& comm, Piece piece, std::span<const int> material_weights,
              std::int64_t least_band) {
  const std::int64_t elements = comm.sum(std::int64_t{std::ssize(piece.element_ids)});
  if (comm.size() == 1 || elements == 0) return piece;
  const int lower_ranks = comm.size() / 2;
  const double band_share = std::max(std::min(0.5, 4.0 / comm.size()),
                                     static_cast<double>(least_band) / static_cast<double>(elements));
  const std::vector<std::int32_t> element_to_rank =
      deal_sides(comm, Halving(comm, piece, material_weights, lower_ranks).sides(band_share), lower_ranks);
  piece = migrate(comm, std::move(piece), element_to_rank);
  const parallel::Group half(comm, comm.rank() < lower_ranks ? 0 : 1);
  return balance(half.comm(), std::move(piece), material_weights, least_band);
}

}  // namespace kaname::mesh
