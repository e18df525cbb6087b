#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <utility>

#include "glinda/detail/forms.hpp"
#include "glinda/detail/kokkos_compat.hpp"

namespace glinda::detail {

/// Maps positions, counted from 0, to the points of an MDRangePolicy. In the first form, a position is a
/// point in memory order. In a tiled form, positions are spread evenly over the tiles, each of which runs
/// whole.
template <class Policy>
class TileDomain {
 public:
  static constexpr std::int64_t least_leaf = 256;
  static constexpr std::span<const Form> forms = tile_forms;
  static constexpr int rank = Policy::rank;

  /// The policy's dimension that is `level` places from the fastest.
  static constexpr int dimension(int level) {
    return Policy::inner_direction == Policy::Left ? level : rank - 1 - level;
  }

  explicit TileDomain(const Policy& policy) {
    for (int level = 0; level < rank; ++level) {
      whole_.lower[level] = policy.m_lower[dimension(level)];
      whole_.upper[level] = std::max<std::int64_t>(policy.m_upper[dimension(level)], whole_.lower[level]);
      given_tile_[level] = std::max<std::int64_t>(policy.m_tile[dimension(level)], 1);
      square_tile_[level] = rank == 2 || level == 0 ? 32 : rank == 3 ? 8 : 4;
      size *= whole_.upper[level] - whole_.lower[level];
    }
  }

  /// Finding a point takes divisions, so a walk in short stretches keeps its place in a cursor.
  auto cursor_at(std::int64_t position) const { return point_at(whole_, position); }

  template <class Cursor, class Visit>
  GLINDA_ALWAYS_INLINE void advance(Cursor& cursor, std::int64_t count, const Visit& visit) const {
    walk(whole_, cursor, count, visit);
  }

  template <class Run>
  GLINDA_ALWAYS_INLINE void in_form(const Claim& claim, const Worker& worker, const Run& run) const {
    const bool tiled = worker.form != 0;
    const Point& tile = worker.form == 1 ? square_tile_ : given_tile_;
    const std::int64_t last_tile = tiled ? tile_at(claim.end, tile) : 1;
    for (std::int64_t number = tiled ? tile_at(claim.begin, tile) : 0; number < last_tile; ++number) {
      const Box box = tiled ? tile_box(number, tile) : whole_;
      Point point = point_at(box, tiled ? 0 : claim.begin);
      run([&](const auto& visit) {
        walk(box, point, tiled ? box.volume() : claim.end - claim.begin, visit);
      });
    }
  }

  std::int64_t size = 1;

 private:
  using Index = typename Policy::index_type;
  /// Coordinates by level, fastest first.
  using Point = std::array<std::int64_t, rank>;

  struct Box {
    Point lower{};
    Point upper{};

    std::int64_t extent(int level) const { return upper[level] - lower[level]; }
    std::int64_t volume() const {
      std::int64_t points = 1;
      for (int level = 0; level < rank; ++level) points *= extent(level);
      return points;
    }
  };

  std::int64_t tiles_along(int level, const Point& tile) const {
    return (whole_.extent(level) + tile[level] - 1) / tile[level];
  }

  std::int64_t tile_at(std::int64_t position, const Point& tile) const {
    __extension__ using Wide = __int128;
    std::int64_t tiles = 1;
    for (int level = 0; level < rank; ++level) tiles *= tiles_along(level, tile);
    return static_cast<std::int64_t>(static_cast<Wide>(position) * tiles / size);
  }

  Box tile_box(std::int64_t number, const Point& tile) const {
    Box box;
    for (int level = 0; level < rank; ++level) {
      box.lower[level] = whole_.lower[level] + number % tiles_along(level, tile) * tile[level];
      box.upper[level] = std::min(box.lower[level] + tile[level], whole_.upper[level]);
      number /= tiles_along(level, tile);
    }
    return box;
  }

  template <class Visit, int... dimensions>
  GLINDA_ALWAYS_INLINE static void visit_row(const Point& point, std::int64_t count, const Visit& visit,
                                             std::integer_sequence<int, dimensions...> /*unused*/) {
    for (auto i = static_cast<Index>(point[0]), end = static_cast<Index>(point[0] + count); i < end; ++i) {
      visit((dimension(dimensions) == 0 ? i : static_cast<Index>(point[dimension(dimensions)]))...);
    }
  }

  static Point point_at(const Box& box, std::int64_t skipped) {
    Point point = box.lower;
    for (int level = 0; level < rank && skipped > 0; ++level) {
      point[level] += skipped % box.extent(level);
      skipped /= box.extent(level);
    }
    return point;
  }

  /// Visits `count` points of `box` in memory order, and moves `point` past them.
  template <class Visit>
  GLINDA_ALWAYS_INLINE static void walk(const Box& box, Point& point, std::int64_t count,
                                        const Visit& visit) {
    while (count > 0) {
      const std::int64_t row = std::min(count, box.upper[0] - point[0]);
      visit_row(point, row, visit, std::make_integer_sequence<int, rank>{});
      count -= row;
      point[0] += row;
      if (point[0] < box.upper[0]) break;
      point[0] = box.lower[0];
      for (int level = 1; level < rank && ++point[level] == box.upper[level]; ++level)
        point[level] = box.lower[level];
    }
  }

  Box whole_;
  Point given_tile_{};
  Point square_tile_{};
};

}  // namespace glinda::detail
