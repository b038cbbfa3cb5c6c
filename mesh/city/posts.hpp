#pragma once

#include "mesh/city/solids.hpp"

/// Piles and columns by the thousand, which are set into a complex without Boolean operations.
namespace kaname::city {

/// For each post, whether it keeps clear of the other posts and of all the obstacles' faces that are not
/// level.
std::vector<bool> find_lone(const std::vector<Post>& posts, const Complex& obstacles);

/// Sets in posts that cross only level faces. A pile replaces the ground, whose labels go up to
/// `last_ground`, and a column fills voids.
void set_posts(Complex& complex, const std::vector<Post>& posts, int last_ground);

}  // namespace kaname::city
