#include "apps/acoustic/ray_csv.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <array>

namespace glinda::acoustic {

std::string ray_csv(std::span<const double> launch_deg, std::span<const rays::Ray> rays) {
  constexpr std::array<std::string_view, 3> fates{"ground", "top", "max_range"};
  // The shortest digits of a float are quick to find, and 1e-7 is far within the tolerance.
  const auto brief = [](double value) { return static_cast<float>(value); };
  std::string csv = "launch_deg,fate,range_m,time_s,turn_height_m\n";
  csv.reserve(64 * (rays.size() + 1));
  std::array<char, 128> row{};
  for (std::size_t i = 0; i < rays.size(); ++i) {
    const rays::Ray& ray = rays[i];
    char* end = fmt::format_to(row.data(), FMT_COMPILE("{},{},"), launch_deg[i],
                               fates.at(static_cast<std::size_t>(ray.fate)));
    end = ray.fate == rays::Fate::ground
              ? fmt::format_to(end, FMT_COMPILE("{},{},"), brief(ray.range_m), brief(ray.time_s))
              : fmt::format_to(end, FMT_COMPILE(",,"));
    if (ray.turn_height_m >= 0) end = fmt::format_to(end, FMT_COMPILE("{}"), brief(ray.turn_height_m));
    *end++ = '\n';
    csv.append(row.data(), end);
  }
  return csv;
}

}  // namespace glinda::acoustic
