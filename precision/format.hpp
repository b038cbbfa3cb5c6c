#pragma once

#include <array>
#include <string_view>

#include "precision/target.hpp"

namespace kaname::precision {

/// Number formats, from the widest to the narrowest.
enum class Format { fp64, fp32, fp21, fp16 };

inline constexpr std::array<std::string_view, 4> format_names{"fp64", "fp32", "fp21", "fp16"};

constexpr std::string_view name(Format format) { return format_names[static_cast<int>(format)]; }

}  // namespace kaname::precision
