#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

namespace glinda::acoustic {

inline constexpr std::size_t max_rays = 20'000'000;

/// Reads the value of `option` as a list of finite numbers.
std::vector<double> numbers_in(std::string_view option, std::string_view text, char separator);

/// Reads "A,B,C" or "FROM:TO:COUNT", in degrees. Throws std::runtime_error, naming the cause.
std::vector<double> parse_angles(std::string_view text);

}  // namespace glinda::acoustic
