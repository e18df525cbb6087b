#include <gtest/gtest.h>

#include "apps/common/kokkos_session.hpp"
#include "glinda/settings.hpp"

namespace {

/// Each test starts from default settings, with nothing learnt and no database.
class FreshStart final : public testing::EmptyTestEventListener {
  void OnTestStart(const testing::TestInfo& /*test*/) override { glinda::configure({}); }
};

}  // namespace

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  // Listing tests must not need a GPU.
  if (GTEST_FLAG_GET(list_tests)) return RUN_ALL_TESTS();
  testing::UnitTest::GetInstance()->listeners().Append(new FreshStart);
  const glinda::apps::KokkosSession kokkos;
  return RUN_ALL_TESTS();
}
