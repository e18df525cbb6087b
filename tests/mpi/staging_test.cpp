#include "glinda/mpi/runtime/staging.hpp"

#include <gtest/gtest.h>

#include <cstring>
#include <numeric>
#include <random>

#include "profiler/cost_profile.hpp"

namespace glinda::detail {
namespace {

/// Device memory is stood in for by host memory that holds each byte's complement, so that a direct read
/// shows.
void copy_inverted(std::byte* to, const std::byte* from, std::size_t bytes) {
  std::transform(from, from + bytes, to, [](std::byte byte) { return ~byte; });
}

/// Of rank 3, in any order of dimensions and with gaps. Returns the cells that it spans.
std::int64_t random_layout(std::mt19937& random, Declaration& memory) {
  std::array<int, 3> order{0, 1, 2};
  std::ranges::shuffle(order, random);
  std::int64_t cells = 1;
  for (const int dimension : order) {
    memory.extents[dimension] = dimension == 0 ? 6 : 1 + static_cast<std::int64_t>(random() % 3);
    memory.strides[dimension] = cells + (random() % 4 == 0 ? 1 : 0);
    cells = memory.strides[dimension] * memory.extents[dimension];
  }
  return cells;
}

TEST(Staging, PacksAndUnpacksExactlyTheRowsOfAnyLayoutInAnyMemory) {
  std::mt19937 random(4);
  for (int round = 0; round < 400; ++round) {
    Declaration memory{.cell_bytes = sizeof(int), .host_accessible = round % 2 == 0};
    std::vector<int> cells(random_layout(random, memory));
    std::iota(cells.begin(), cells.end(), 0);
    memory.data = reinterpret_cast<std::byte*>(cells.data());
    std::vector<int> expected = cells;

    const Staging staging(memory, 100, {101, 106}, {nullptr, nullptr, copy_inverted, copy_inverted});
    staging.load({102, 105});
    auto* staged = reinterpret_cast<int*>(staging.at(102));
    const std::int64_t width = memory.extents[1] * memory.extents[2];
    for (std::int64_t i = 0; i < 3 * width; ++i) {
      const std::int64_t cell = (2 + i / width) * memory.strides[0] +
                                i % width / memory.extents[2] * memory.strides[1] +
                                i % memory.extents[2] * memory.strides[2];
      ASSERT_EQ(staged[i], memory.host_accessible ? cell : ~cell);
      staged[i] = 7;
      expected[cell] = memory.host_accessible ? 7 : ~7;
    }
    staging.store({102, 105});
    ASSERT_EQ(cells, expected);
  }
}

}  // namespace
}  // namespace glinda::detail
