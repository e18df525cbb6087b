#include "apps/acoustic/angles.hpp"

#include <fmt/format.h>

#include <cmath>
#include <stdexcept>

#include "apps/acoustic/table.hpp"

namespace glinda::acoustic {
namespace {

void check_angle(double degrees) {
  if (std::abs(degrees) > 90)
    throw std::runtime_error(fmt::format("--angles: {} is not from -90 to 90 degrees", degrees));
}

}  // namespace

std::vector<double> numbers_in(std::string_view option, std::string_view text, char separator) {
  std::vector<double> numbers;
  for (std::size_t begin = 0; begin <= text.size();) {
    const std::string_view word = text.substr(begin, text.find(separator, begin) - begin);
    const std::optional<double> number = parse_number(word);
    if (!number)
      throw std::runtime_error(fmt::format("{}: '{}' is not a finite number", option, excerpt(word)));
    numbers.push_back(*number);
    begin += word.size() + 1;
  }
  return numbers;
}

std::vector<double> parse_angles(std::string_view text) {
  if (text.find(':') == std::string_view::npos) {
    std::vector<double> angles = numbers_in("--angles", text, ',');
    for (const double angle : angles) check_angle(angle);
    return angles;
  }
  const std::vector<double> parts = numbers_in("--angles", text, ':');
  if (parts.size() != 3) throw std::runtime_error(fmt::format("--angles: '{}' is not FROM:TO:COUNT", text));
  check_angle(parts[0]);
  check_angle(parts[1]);
  const double count = parts[2];
  if (count < 1 || count > max_rays || count != std::floor(count)) {
    throw std::runtime_error(
        fmt::format("--angles: the count, {}, is not a whole number from 1 to {}", count, max_rays));
  }
  std::vector<double> angles(static_cast<std::size_t>(count), parts[0]);
  for (std::size_t i = 1; i < angles.size(); ++i) {
    // Multiplying first keeps round angles round.
    const auto steps = static_cast<double>(i);
    angles[i] = (parts[0] * (count - 1 - steps) + parts[1] * steps) / (count - 1);
  }
  return angles;
}

}  // namespace glinda::acoustic
