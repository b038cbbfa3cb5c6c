#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace kaname::cases {

/// The levels of seismic design, from the strictest.
enum class Code { high, moderate, low, pre };
inline constexpr std::array<std::string_view, 4> code_names{"high", "moderate", "low", "pre"};

/// Of a word such as "high", "High-Code" or "HC".
std::optional<Code> code_named(std::string_view word);

inline constexpr std::array<std::string_view, 4> damage_state_names{"slight", "moderate", "extensive",
                                                                    "complete"};
inline constexpr int max_storeys = 1000;

/// A kind of building, at one code level and over a range of storeys.
struct BuildingClass {
  std::string type;
  std::optional<Code> code;  ///< Absent for any.
  int least_storeys = 1;
  int most_storeys = max_storeys;
  double period_per_storey = 0;
  double yield_g = 0;  ///< The spectral acceleration at which its first mode yields.
  double hardening = 0;
  double ultimate_over_yield = 0;
  double damping = 0;
  std::array<double, 4> drifts{};  ///< The roof's median drift ratio at each damage state.

  /// Whether a word is its type, or that without the L, M or H of its height.
  bool is_called(std::string_view word) const;
  /// That of each damage state or a worse one, for a drift with that deviation of its logarithm.
  std::array<double, 4> probabilities(double drift_ratio, double doubt = 0) const;
};
using BuildingClasses = std::vector<BuildingClass>;

/// Those of Hazus, which describe buildings in the United States.
BuildingClasses hazus_classes();

/// A user's table. Throws InputError.
BuildingClasses read_classes(const std::string& file, std::string_view bytes,
                             std::vector<std::string>& warnings);

}  // namespace kaname::cases
