#include <random>

#include "tests/mpi/ranks.hpp"

namespace glinda::test {
namespace {

constexpr int row_count = 900;
using Table = Kokkos::View<int**, Kokkos::LayoutLeft>;

/// Cell (i, j) of the element `first` + i is 10 times that element, plus j. Other ranks' rows are -1.
Table table_of(std::int64_t first, std::int64_t rows, mpi::Share own) {
  Table table("table", rows, 3);
  const auto on_host = Kokkos::create_mirror_view(table);
  for (int i = 0; i < rows; ++i) {
    for (int j = 0; j < 3; ++j)
      on_host(i, j) = first + i >= own.begin && first + i < own.end ? 10 * (first + i) + j : -1;
  }
  Kokkos::deep_copy(table, on_host);
  return table;
}

std::vector<int> numbers_of(mpi::Share share) {
  std::vector<int> numbers;
  for (auto i = share.begin; i < share.end; ++i) numbers.push_back(static_cast<int>(i));
  return numbers;
}

TEST(RankRows, FollowTheirElements) {
  Distribution shares(MPI_COMM_WORLD, row_count);
  const Table whole = table_of(0, row_count, shares.share());
  const Table wider = table_of(0, row_count, shares.share());
  const auto column = Kokkos::subview(wider, Kokkos::ALL, 1);
  Table own = table_of(shares.share().begin, shares.share().size(), shares.share());
  std::vector<int> numbers = numbers_of(shares.share());
  std::mt19937 random(9);
  for (int round = 0; round < 4; ++round) {
    const int slow_rank = static_cast<int>(random() % shares.ranks());
    shift_away_from(slow_rank, shares,
                    [&] { return shares.rebalance(whole, column, local(own), local(numbers)); });
    EXPECT_EQ(numbers, numbers_of(shares.share()));
    EXPECT_EQ(cells_of(own), cells_of(table_of(shares.share().begin, shares.share().size(), shares.share())));
  }
  EXPECT_EQ(shares.balance().moves > 0, shares.ranks() > 1);
  EXPECT_EQ(own.label(), "table");

  const std::vector<int> all = cells_of(table_of(0, row_count, {0, row_count}));
  EXPECT_EQ(cells_of(shares.gathered(own)), all);
  EXPECT_EQ(cells_of(shares.gathered(own, 0)), shares.rank() == 0 ? all : std::vector<int>());
  shares.gather(whole);
  EXPECT_EQ(cells_of(whole), all);
  shares.gather_on(shares.ranks() - 1, column);
  if (is_last(shares)) {
    EXPECT_EQ(cells_of(wider)[row_count], 1);
  }
  if (is_last(shares) && shares.ranks() > 1) {
    EXPECT_EQ(cells_of(wider)[0], -1);
  }
}

TEST(RankRows, AreCollectedInTheOrderOfTheRanks) {
  Distribution shares(MPI_COMM_WORLD, 1);
  const std::int64_t rank = shares.rank();
  const std::vector<int> own = numbers_of({rank * rank, (rank + 1) * (rank + 1)});
  const std::vector<int> all = numbers_of({0, shares.ranks() * shares.ranks()});
  EXPECT_EQ(shares.collect(own), all);
  EXPECT_EQ(shares.collect(own, 0), rank == 0 ? all : std::vector<int>());
  EXPECT_EQ(shares.collect(is_last(shares) ? all : std::vector<int>()), all);
  EXPECT_TRUE(shares.collect(std::vector<int>()).empty());
}

TEST(RankRows, StayWhileMovingThemWouldCostMore) {
  Distribution shares(MPI_COMM_WORLD, 1 << 20);
  // 1 TiB in all. It is never touched, because a move would take minutes and a call takes milliseconds.
  char cell = 0;
  const Kokkos::View<char**, Kokkos::HostSpace, Kokkos::MemoryUnmanaged> huge(&cell, 1 << 20, 1 << 20);
  shares.run("wait", [&](mpi::Share) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1 + 20 * shares.rank()));
  });
  EXPECT_FALSE(shares.rebalance(huge));
  if (shares.ranks() == 1) return;
  const mpi::Balance& balance = shares.balance();
  EXPECT_LT(balance.best_seconds, balance.seconds);
  EXPECT_GT(balance.move_seconds, balance.seconds);
}

}  // namespace
}  // namespace glinda::test
