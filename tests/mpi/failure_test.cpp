#include <optional>

#include "tests/mpi/ranks.hpp"

namespace glinda::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

template <class Call>
std::string failure_of(const Call& call) {
  try {
    call();
  } catch (const mpi::RankError& error) {
    return error.what();
  }
  return "no failure";
}

std::string on_last_rank(const Distribution& shares) {
  return "glinda: on rank " + std::to_string(shares.ranks() - 1) + ": ";
}

struct DoNothing {
  void operator()(std::int64_t /*i*/) const {}
};

TEST(RankFailures, ReachAllRanksWhichCanThenGoOn) {
  Distribution shares(MPI_COMM_WORLD, 30);
  const auto fail = [&] {
    if (is_last(shares)) throw std::runtime_error("no such file");
  };
  EXPECT_EQ(failure_of([&] { shares.together(fail); }), on_last_rank(shares) + "in together(): no such file");
  EXPECT_THAT(failure_of([&] { shares.together([&] { fail(), shares.together([] {}); }); }),
              HasSubstr("no such file"));
  EXPECT_THAT(
      failure_of(
          [&] { mpi::parallel_for("short", shares, HostRange(0, is_last(shares) ? 29 : 30), DoNothing{}); }),
      HasSubstr(on_last_rank(shares) + "in loop 'short': the loop's range must be 0 to 30, but is 0 to 29"));
  if (is_last(shares)) configure({.devices = "abacus"});
  EXPECT_THAT(failure_of([&] { mpi::parallel_for("set", shares, HostRange(0, 30), DoNothing{}); }),
              AllOf(HasSubstr(on_last_rank(shares)), HasSubstr("abacus")));
  configure({});
  EXPECT_EQ(shares.collect(std::vector<int>{1}).size(), shares.ranks());
}

TEST(RankFailures, NameTheDataThatDoesNotFit) {
  Distribution shares(MPI_COMM_WORLD, 30);
  HostView<int*> cells("cells", is_last(shares) ? 7 : 30);
  EXPECT_THAT(failure_of([&] { shares.gather(cells); }),
              AllOf(HasSubstr(on_last_rank(shares)), HasSubstr("View 'cells' has 7 rows")));
  EXPECT_THAT(failure_of([&] { shares.rebalance(local(cells)); }), HasSubstr("this rank's share has"));
  EXPECT_THAT(failure_of([&] { shares.rebalance(writes(cells)); }), HasSubstr("by_row()"));
  EXPECT_THAT(failure_of([&] { shares.gather_on(shares.ranks(), cells); }), HasSubstr("the root is"));
  EXPECT_THROW(shares.owner(30), Error);
  EXPECT_THAT(failure_of([] { Distribution(MPI_COMM_WORLD, -1); }), HasSubstr("from 0 to 2^62"));
  EXPECT_THROW(Distribution(MPI_COMM_NULL, 1), Error);
}

TEST(RankFailures, IncludeCallsThatDiffer) {
  Distribution shares(MPI_COMM_WORLD, 30);
  if (shares.ranks() == 1) GTEST_SKIP();
  const auto different = HasSubstr("the ranks made different calls");
  EXPECT_THAT(failure_of([&] { is_last(shares) ? void(shares.rebalance()) : shares.together([] {}); }),
              different);
  EXPECT_THAT(failure_of([&] { shares.gather(HostView<int**>("cells", 30, is_last(shares) ? 2 : 3)); }),
              different);
  EXPECT_THAT(failure_of([&] { Distribution(MPI_COMM_WORLD, 30 + shares.rank()); }), different);
}

TEST(RankFailures, IncludeARankThatLeaves) {
  std::optional<Distribution> shares(std::in_place, MPI_COMM_WORLD, 30);
  if (shares->ranks() == 1) GTEST_SKIP();
  if (is_last(*shares)) {
    shares.reset();
  } else {
    for (int call = 0; call < 2; ++call)
      EXPECT_THAT(failure_of([&] { shares->rebalance(); }),
                  HasSubstr(on_last_rank(*shares) + "the Distribution was destroyed"));
  }
  MPI_Barrier(MPI_COMM_WORLD);
}

}  // namespace
}  // namespace glinda::test
