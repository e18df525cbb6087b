#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

namespace glinda::acoustic {

inline constexpr std::size_t max_rays = 20'000'000;

/// Reads "A,B,C" or "FROM:TO:COUNT", in degrees. Throws std::runtime_error, naming the cause.
std::vector<double> parse_angles(std::string_view text);

}  // namespace glinda::acoustic
