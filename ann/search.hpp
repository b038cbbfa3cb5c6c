#pragma once

#include <functional>
#include <span>

#include "ann/network.hpp"

/// Learning from a cost that can only be measured, and has no gradient.
namespace kaname::ann {

/// A change of the weights and the bias of a network's output.
using Direction = std::vector<double>;

/// The bias, and then up to `count - 1` principal components of the last layer on these rows of inputs. Each
/// changes the output by 1 in the root mean square, and all but the first keep its mean.
std::vector<Direction> output_directions(const Network& network, std::span<const float> rows, int count);

void move_output(Network& network, const Direction& direction, double length);

/// The logarithm of a cost at some lengths along the directions. Both calls of one round must measure the
/// same thing.
using Objective = std::function<double(std::span<const double> lengths, int round)>;

/// Descends from zero by Spall's simultaneous perturbation (1992), with two calls a round, for as long as
/// `progress(round)` is under 1. A length of 1 should change the cost by about 1 %.
std::vector<double> search(std::size_t dimensions, const Objective& objective, std::uint64_t seed,
                           const std::function<double(int round)>& progress);

}  // namespace kaname::ann
