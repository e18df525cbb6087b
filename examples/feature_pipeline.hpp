#pragma once

// Finds blobs in an image and describes their surroundings, after SURF (Bay et al., 2006), in five loops.

#include <algorithm>
#include <glinda/glinda.hpp>
#include <random>

namespace features {

inline constexpr int border = 24;
inline constexpr int max_in_row = 32;
inline constexpr int column_block = 64;

template <class Memory>
struct Stages {
  template <class Data>
  using View = Kokkos::View<Data, Kokkos::LayoutRight, Memory>;
  /// Sums wrap around, which leaves their differences right.
  using Sums = View<unsigned**>;

  /// The sum of the pixels in rows (top, bottom] and columns (left, right].
  KOKKOS_INLINE_FUNCTION static float box(const glinda::Reads<Sums>& sums, int top, int bottom, int left,
                                          int right) {
    return static_cast<float>(
        static_cast<int>(sums(bottom, right) - sums(top, right) - sums(bottom, left) + sums(top, left)));
  }

  struct SumRows {
    glinda::Reads<View<unsigned char**>> pixels;
    glinda::Writes<Sums> sums;

    KOKKOS_FUNCTION void operator()(int y) const {
      unsigned sum = 0;
      for (int x = 0, width = sums.extent_int(1); x < width; ++x) sums(y, x) = sum += pixels(y, x);
    }
  };

  struct SumColumns {
    glinda::Writes<Sums> sums;
    int block;

    KOKKOS_FUNCTION void operator()(int part) const {
      const int begin = part * block;
      const int end = begin + block < sums.extent_int(1) ? begin + block : sums.extent_int(1);
      for (int y = 1, height = sums.extent_int(0); y < height; ++y) {
        for (int x = begin; x < end; ++x) sums(y, x) += sums(y - 1, x);
      }
    }
  };

  /// The determinant of the Hessian, from box filters 9 pixels wide.
  struct Respond {
    glinda::Reads<Sums> sums;
    glinda::Writes<View<float**>> response;

    KOKKOS_FUNCTION void operator()(int y) const {
      if (y < border || y >= sums.extent_int(0) - border) return;
      for (int x = border, end = sums.extent_int(1) - border; x < end; ++x) {
        const float xx = box(sums, y - 3, y + 2, x - 5, x + 4) - 3 * box(sums, y - 3, y + 2, x - 2, x + 1);
        const float yy = box(sums, y - 5, y + 4, x - 3, x + 2) - 3 * box(sums, y - 2, y + 1, x - 3, x + 2);
        const float xy = box(sums, y - 4, y - 1, x - 4, x - 1) + box(sums, y, y + 3, x, x + 3) -
                         box(sums, y - 4, y - 1, x, x + 3) - box(sums, y, y + 3, x - 4, x - 1);
        response(y, x) = xx * yy - 0.81F * xy * xy;
      }
    }
  };

  struct Detect {
    glinda::Reads<View<float**>> response;
    glinda::Writes<View<int*>> counts;
    glinda::Writes<View<int**>> columns;

    KOKKOS_FUNCTION void operator()(int y) const {
      int count = 0;
      for (int x = border, end = response.extent_int(1) - border; x < end && count < max_in_row; ++x) {
        const float value = response(y, x);
        if (value < 2e5F) continue;
        bool is_peak = true;
        for (int near = 0; near < 9; ++near)
          is_peak = is_peak && (near == 4 || value > response(y - 1 + near / 3, x - 1 + near % 3));
        if (is_peak) columns(y, count++) = x;
      }
      counts(y) = count;
    }
  };

  /// Sums Haar wavelets over 4 by 4 cells around each of a row's features.
  struct Describe {
    glinda::Reads<Sums> sums;
    glinda::Reads<View<int*>> counts;
    glinda::Reads<View<int**>> columns;
    glinda::Writes<View<float** [64]>> descriptors;

    KOKKOS_FUNCTION void operator()(int row) const {
      for (int feature = 0; feature < counts(row); ++feature) {
        for (int cell = 0; cell < 16; ++cell) {
          float totals[4]{};
          for (int sample = 0; sample < 25; ++sample) {
            const int y = row - 20 + cell / 4 * 10 + sample / 5 * 2;
            const int x = columns(row, feature) - 20 + cell % 4 * 10 + sample % 5 * 2;
            const float dx = box(sums, y - 2, y + 2, x, x + 2) - box(sums, y - 2, y + 2, x - 2, x);
            const float dy = box(sums, y, y + 2, x - 2, x + 2) - box(sums, y - 2, y, x - 2, x + 2);
            totals[0] += dx;
            totals[1] += dy;
            totals[2] += dx < 0 ? -dx : dx;
            totals[3] += dy < 0 ? -dy : dy;
          }
          for (int total = 0; total < 4; ++total) descriptors(row, feature, 4 * cell + total) = totals[total];
        }
      }
    }
  };
};

/// A square image of random blobs, with room for all that is made of it.
template <class Memory = Kokkos::HostSpace>
struct Image : Stages<Memory> {
  using Stage = Stages<Memory>;
  template <class Data>
  using View = typename Stage::template View<Data>;

  int side;
  View<unsigned char**> pixels{"pixels", 1UL * side, 1UL * side};
  View<unsigned**> sums{"sums", 1UL * side, 1UL * side};
  View<float**> response{"response", 1UL * side, 1UL * side};
  View<int*> counts{"counts", 1UL * side};
  View<int**> columns{"columns", 1UL * side, max_in_row};
  View<float** [64]> descriptors { "descriptors", 1UL * side, max_in_row };

  Image(int its_side, int blobs, std::mt19937& random) : side(its_side) {
    const auto drawn = Kokkos::create_mirror_view(pixels);
    std::uniform_int_distribution place(border, side - border - 1);
    for (int blob = 0; blob < blobs; ++blob) {
      const int y = place(random);
      const int x = place(random);
      for (int near = 0; near < 49; ++near) {
        const int dy = near / 7 - 3;
        const int dx = near % 7 - 3;
        drawn(y + dy, x + dx) = std::max<int>(drawn(y + dy, x + dx), 250 - 24 * (dx * dx + dy * dy));
      }
    }
    Kokkos::deep_copy(pixels, drawn);
  }

  /// Calls `run(label, count, body)` for each loop in turn. An element of the second sums `block` columns.
  template <class Run>
  void for_each_stage(const Run& run, int block = column_block) const {
    using glinda::reads;
    using glinda::writes;
    run("sum rows", side, typename Stage::SumRows{reads(pixels), writes(sums)});
    run("sum columns", (side + block - 1) / block, typename Stage::SumColumns{writes(sums), block});
    run("respond", side, typename Stage::Respond{reads(sums), writes(response)});
    run("detect", side, typename Stage::Detect{reads(response), writes(counts), writes(columns)});
    run("describe", side,
        typename Stage::Describe{reads(sums), reads(counts), reads(columns), writes(descriptors)});
  }
};

}  // namespace features
