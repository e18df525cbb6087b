#include "kernels/flyover/escape.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace glinda::flyover {
namespace {

/// Rows are even in the square root of the height.
constexpr int escape_rows = 128;
/// Sectors are even in p_north / (|p_east| + |p_north|): first those toward the east, then those toward the
/// west.
constexpr int half_sectors = 128;
constexpr int sectors = 2 * half_sectors;
/// Covers rounding, and the bulge of a gale's component within a sector.
constexpr float margin_m_s = 0.01F;

}  // namespace

EscapeTable::EscapeTable(const Weather& weather, double ceiling_m)
    : ceiling_m_(ceiling_m), fastest_m_s_(escape_rows * sectors) {
  std::array<float, half_sectors + 1> cos{};
  std::array<float, half_sectors + 1> sin{};
  for (int edge = 0; edge <= half_sectors; ++edge) {
    const float north = 2.0F * static_cast<float>(edge) / half_sectors - 1;
    const float east = 1 - std::abs(north);
    cos[edge] = east / std::hypot(east, north);
    sin[edge] = north / std::hypot(east, north);
  }
  std::array<float, sectors> fastest{};
  const auto include = [&](const WeatherLevel& level) {
    const auto speed = static_cast<float>(level.sound_speed_m_s) + margin_m_s;
    const auto north = static_cast<float>(level.north_m_s);
    for (int side = 0; side < 2; ++side) {
      const auto east = static_cast<float>(side == 0 ? level.east_m_s : -level.east_m_s);
      for (int i = 0; i < half_sectors; ++i) {
        const float wind = std::max(east * cos[i] + north * sin[i], east * cos[i + 1] + north * sin[i + 1]);
        fastest[side * half_sectors + i] = std::max(fastest[side * half_sectors + i], speed + wind);
      }
    }
  };
  include(level_at(weather, ceiling_m));
  auto level = weather.rbegin();
  for (int row = escape_rows - 1; row >= 0; --row) {
    const double floor_m = ceiling_m * row * row / (escape_rows * escape_rows);
    for (; level != weather.rend() && level->height_m > floor_m; ++level) {
      if (level->height_m < ceiling_m) include(*level);
    }
    include(level_at(weather, floor_m));
    std::ranges::copy(fastest, &fastest_m_s_[row * sectors]);
  }
}

const float* EscapeTable::row_at(double height_m) const {
  return &fastest_m_s_[std::min(static_cast<int>(escape_rows * std::sqrt(height_m / ceiling_m_)),
                                escape_rows - 1) *
                       sectors];
}

bool EscapeTable::escapes(const float* row, double p_east, double p_north) {
  const double north = p_north / (std::abs(p_east) + std::abs(p_north) + 1e-300);
  const int sector = std::min(static_cast<int>((north + 1) * half_sectors / 2), half_sectors - 1);
  const double speed = row[sector + (p_east < 0 ? half_sectors : 0)];
  return (p_east * p_east + p_north * p_north) * speed * speed < 1;
}

}  // namespace glinda::flyover
