#include <cmath>

#include "tests/api/helpers.hpp"

namespace glinda::test {
namespace {

using Teams = Kokkos::TeamPolicy<>;
using Team = Teams::member_type;
using ScratchRow =
    Kokkos::View<int*, Kokkos::DefaultExecutionSpace::scratch_memory_space, Kokkos::MemoryUnmanaged>;

/// The sum of 0 to 15, found through team scratch and all three nested calls.
KOKKOS_INLINE_FUNCTION int nested_sum(const Team& team) {
  const ScratchRow row(team.team_scratch(0), 16);
  glinda::parallel_for(Kokkos::TeamThreadRange(team, 1), [&](int /*only*/) {
    glinda::parallel_scan(Kokkos::ThreadVectorRange(team, 16), [&](int i, int& count, bool last) {
      if (last) row(i) = count;
      count += 1;
    });
  });
  team.team_barrier();
  int sum = 0;
  glinda::parallel_reduce(
      Kokkos::TeamThreadRange(team, 16), [&](int i, int& partial) { partial += row(i); }, sum);
  return sum;
}

struct Tagged {};

struct OwnScratch {
  static std::size_t team_shmem_size(int /*team_size*/) { return ScratchRow::shmem_size(16); }

  KOKKOS_FUNCTION void operator()(Tagged /*tag*/, const Team& team, double& total) const {
    const int sum = nested_sum(team);
    if (team.team_rank() == 0) total += sum;
  }
};

KOKKOS_TEST(Teams, KeepTheirScratchInEveryForm) {
  const Kokkos::View<int*> sums("sums", 1500);
  const auto body = KOKKOS_LAMBDA(const Team& team) {
    const int sum = nested_sum(team);
    if (team.team_rank() == 0) sums(team.league_rank()) += sum;
  };
  for (const char* variant : {"", "as-written", "dynamic", "dynamic-1", "block-64"}) {
    configure({.variant = variant});
    Kokkos::deep_copy(sums, 0);
    for (int call = 0; call < 10; ++call) {
      glinda::parallel_for(
          "teams", Teams(1500, Kokkos::AUTO).set_scratch_size(0, Kokkos::PerTeam(ScratchRow::shmem_size(16))),
          body);
    }
    EXPECT_THAT(cells_of(sums), testing::Each(1200)) << variant;
  }
}

TEST(Teams, ReduceWithAFunctorsOwnScratchSize) {
  for (const int league : {0, 1, 1537}) {
    double total = -1;
    glinda::parallel_reduce("teams", Kokkos::TeamPolicy<Tagged>(league, Kokkos::AUTO), OwnScratch{}, total);
    EXPECT_EQ(total, 120 * league);
  }
}

// This also runs with other numbers of threads.
TEST(Teams, AReductionOnTheHostHasTheSameBitsEveryTime) {
  using HostTeams = Kokkos::TeamPolicy<Host>;
  const auto term = [](int i) { return churn(std::sin(i), i < 50 ? 500 : 0) * (i % 5 == 0 ? 1e12 : 1e-4); };
  double expected = 0;
  for (int chunk = 0; chunk < 2000; chunk += 4)
    expected += ((term(chunk) + term(chunk + 1)) + term(chunk + 2)) + term(chunk + 3);
  for (int call = 0; call < 20; ++call) {
    configure({.variant = call % 2 == 0 ? "as-written" : "dynamic"});
    double sum = 0;
    glinda::parallel_reduce(
        "teams", HostTeams(2000, 1),
        [&](const HostTeams::member_type& team, double& partial) { partial += term(team.league_rank()); },
        sum);
    ASSERT_EQ(sum, expected);
  }
}

TEST(Teams, OfAllThreadsReduceToo) {
  using HostTeams = Kokkos::TeamPolicy<Host>;
  const int threads = Host().concurrency();
  double sum = 0;
  int count = 0;
  glinda::parallel_reduce(
      "sum", HostTeams(20, threads), [](const HostTeams::member_type&, double& partial) { partial += 1; },
      sum);
  glinda::parallel_reduce(
      "count", HostTeams(20, threads), [](const HostTeams::member_type&, int& partial) { partial += 1; },
      count);
  EXPECT_EQ(sum, 20 * threads);
  EXPECT_EQ(count, 20 * threads);
}

}  // namespace
}  // namespace glinda::test
