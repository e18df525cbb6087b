#pragma once

#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include "glinda/error.hpp"
#include "glinda/settings.hpp"

namespace glinda::stress {

using Random = std::mt19937_64;

/// The input of a loop over the elements from `begin` to `end`.
struct Case {
  std::int64_t begin = 0;
  std::int64_t end = 0;
  /// Element i has the items offsets[i] to offsets[i + 1] - 1, and costs accordingly.
  std::vector<std::int64_t> offsets;
  /// Right, wrong or nonsense.
  std::vector<double> hints;
  std::string description;
};

inline constexpr std::int64_t max_elements = std::int64_t{1} << 16;

Case random_case(Random& random);
Settings random_settings(Random& random, const std::string& database);
std::string describe(const Settings& settings);

/// Random settings may pin a loop to variants that it does not have.
bool is_refused_by_settings(const Error& error);

}  // namespace glinda::stress
