#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "parallel/communicator.hpp"

namespace kaname::parallel {

/// A name that is the same on every rank.
using Key = std::array<std::int64_t, 2>;

/// For each other rank, the positions of the keys that it holds too, in the keys' order, which both
/// sides thus agree on. A rank holds a key once. Collective.
Mail<int> find_shared(const Communicator& comm, std::span<const Key> keys);

}  // namespace kaname::parallel
