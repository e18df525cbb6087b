// The main function of the tests that run on every rank. A first argument names a scenario that ends the
// process.

#include "apps/common/kokkos_session.hpp"
#include "tests/mpi/ranks.hpp"

namespace {

using glinda::mpi::Distribution;

/// Each test starts from default settings, with nothing learnt and no database.
class FreshStart final : public testing::EmptyTestEventListener {
  void OnTestStart(const testing::TestInfo& /*test*/) override { glinda::configure({}); }
};

/// Rank 1 finalizes MPI with its Distribution alive, while the others go on.
int finalize_early() {
  Distribution shares(MPI_COMM_WORLD, 10);
  if (shares.rank() == 1) MPI_Finalize();
  try {
    shares.together([] {});
  } catch (const glinda::Error& error) {
    std::cout << std::string(error.what()) + "\n";
  }
  if (shares.rank() != 1) MPI_Finalize();
  return 0;
}

struct Idle {
  void operator()(std::int64_t /*i*/) const { std::this_thread::sleep_for(std::chrono::microseconds(100)); }
};

/// Each rank is given a database of its own, which shows who writes.
int store_records() {
  Distribution shares(MPI_COMM_WORLD, 60);
  glinda::configure({.database = "db-" + std::to_string(shares.rank())});
  for (int call = 0; call < 5; ++call)
    glinda::mpi::parallel_for("idle", shares, glinda::test::HostRange(0, 60), Idle{});
  return MPI_Finalize();
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  testing::InitGoogleTest(&argc, argv);
  const glinda::apps::KokkosSession kokkos;
  if (argc > 1) return std::string_view(argv[1]) == "finalize-early" ? finalize_early() : store_records();
  testing::UnitTest::GetInstance()->listeners().Append(new FreshStart);
  const int status = RUN_ALL_TESTS();
  MPI_Finalize();
  return status;
}
