#pragma once

#include <functional>
#include <string>

namespace kaname {

/// Is given a few words on each stage of a long job, as that begins.
using Tell = std::function<void(const std::string&)>;

inline void tell_nobody(const std::string& /*stage*/) {}

}  // namespace kaname
