// Starts programs with mpirun.

#include <gmock/gmock.h>

#include "tests/mpi/mpirun.hpp"
#include "tests/support.hpp"

namespace glinda::test {
namespace {

using testing::HasSubstr;

class Launch : public testing::TestWithParam<int> {
 protected:
  /// A hang ends as a failure. Waiting ranks give up their cores, and those of a failed job get no grace.
  Finished on(int ranks, const std::string& command) const {
    return run_in(folder, mpirun(ranks) +
                              "--timeout 200 --mca mpi_yield_when_idle 1 --mca odls_base_sigkill_timeout 0 " +
                              command);
  }

  TemporaryFolder folder;
};

using EachRank = Launch;

TEST_P(EachRank, PassesItsTests) {
  const Finished run = on(GetParam(), "test-ranks --gtest_brief=1");
  EXPECT_EQ(run.status, 0) << run.out << run.err;
  EXPECT_THAT(run.out, HasSubstr("PASSED"));
}

INSTANTIATE_TEST_SUITE_P(Ranks, EachRank, testing::Values(1, 2, 3), testing::PrintToStringParamName());

TEST_F(Launch, TheExampleRuns) {
  EXPECT_THAT(on(2, "example-cluster").out,
              HasSubstr("5040 has 60 divisors\nthe numbers below 5041 have 43776 divisors in all\n"));
}

TEST_F(Launch, ARankThatFinalizesEarlyHangsNone) {
  const Finished run = on(3, "test-ranks finalize-early");
  EXPECT_EQ(run.status, 0) << run.err;
  EXPECT_THAT(run.out, HasSubstr("on rank 1: the Distribution was destroyed, or MPI finalized"));
  EXPECT_THAT(run.out, HasSubstr("after MPI_Finalize"));
}

TEST_F(Launch, OneRankOfEachKindWritesTheDatabase) {
  folder.write("threads.sh",
               "[ $OMPI_COMM_WORLD_RANK = 2 ] && export OMP_NUM_THREADS=2 KOKKOS_NUM_THREADS=2\nexec "
               "test-ranks store");
  const Finished run = on(3, "sh threads.sh");
  EXPECT_EQ(run.status, 0) << run.err;
  EXPECT_TRUE(exists(folder / "db-0"));
  EXPECT_FALSE(exists(folder / "db-1"));
  EXPECT_TRUE(exists(folder / "db-2"));
}

TEST_F(Launch, AFlyoverIsTheSameOnAnyNumberOfRanks) {
  folder.write("climb.csv", "time_s,x_m,y_m,z_m\n0,-200,0,30\n8,400,50,120\n");
  folder.write("mics.csv", "x_m,y_m,z_m\n0,100,1.2\n-2500,0,1.2\n900,-300,10\n");
  const std::string flyover =
      "glinda-acoustic flyover --trajectory climb.csv --receivers mics.csv --time-step 0.04 "
      "--grid=-900:900:31,-500:500:17 --bearings 8 --bands --eigenrays --output ";
  const Finished alone = run_in(folder, flyover + "1");
  ASSERT_EQ(alone.status, 0) << alone.err;
  for (const int ranks : {2, 3}) {
    const Finished run = on(ranks, flyover + std::to_string(ranks));
    EXPECT_EQ(run.out, alone.out) << run.err;
    const std::size_t count = alone.err.find("traced:");
    EXPECT_THAT(run.err, HasSubstr(alone.err.substr(count, alone.err.find(" from ", count) - count)));
    EXPECT_THAT(run.err, HasSubstr(" ranks"));
    EXPECT_EQ(run_in(folder, "diff -rq 1 " + std::to_string(ranks) + " 2>&1").out, "");
  }
}

TEST_F(Launch, AFlyoverStopsIfOneRankHasOtherInput) {
  folder.write("0.csv", "x_m,y_m\n0,100\n");
  const std::string flyover = "sh -c 'glinda-acoustic flyover --receivers $OMPI_COMM_WORLD_RANK.csv'";
  const Finished missing = on(2, flyover);
  EXPECT_EQ(missing.status, 1);
  EXPECT_THAT(missing.err, testing::ContainsRegex("on rank 1: .*1.csv"));
  folder.write("1.csv", "x_m,y_m\n0,101\n");
  EXPECT_THAT(on(2, flyover).err, HasSubstr("rank 1 has another job than rank 0"));
  EXPECT_FALSE(exists(folder / "flyover"));
}

}  // namespace
}  // namespace glinda::test
