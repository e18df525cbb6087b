#include "glinda/runtime/tuner.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "glinda/detail/forms.hpp"

namespace glinda::detail {
namespace {

/// A flat loop on 64 threads, with made-up times.
class FlatLoop {
 public:
  explicit FlatLoop(Tuning tuning)
      : tuner_({&typeid(int), &typeid(int), ""}, {.threads = threads},
               Choices({Mode::balanced, Mode::cut, Mode::blocks, Mode::one_thread}, range_forms, {}),
               tuning) {}

  /// Returns the mode that ran.
  Mode call(double work_seconds) {
    const Variant variant = tuner_.next();
    const double stealing = variant.mode == Mode::balanced ? 1.1 : 1;
    const double seconds =
        variant.mode == Mode::one_thread ? work_seconds : stealing * work_seconds / threads;
    if (variant.mode == Mode::balanced) tuner_.model.profile = CostProfile::flat(size, work_seconds / size);
    tuner_.finish({variant, size, 0, seconds});
    return variant.mode;
  }

  Mode stored_mode() const { return tuner_.record().plan.mode; }

 private:
  static constexpr int threads = 64;
  static constexpr std::int64_t size = 10'000;

  Tuner tuner_;
};

TEST(Tuner, KeepsToStealingWhileTheWorkJumpsFromCallToCall) {
  std::mt19937 random(7);
  for (const Tuning tuning : {Tuning::adapt, Tuning::search}) {
    FlatLoop loop(tuning);
    for (int call = 0; call < 2000; ++call) {
      const Mode mode = loop.call(std::pow(10, std::uniform_real_distribution(-4.0, 0.0)(random)));
      // A search times Kokkos's schedule for its report.
      ASSERT_TRUE(call < 20 || mode == Mode::balanced || (tuning == Tuning::search && mode == Mode::blocks))
          << name(mode) << " in call " << call;
    }
    EXPECT_EQ(loop.stored_mode(), Mode::balanced);
  }
}

TEST(Tuner, RacesItsModesAgainOnceTheWorkIsSteady) {
  FlatLoop loop(Tuning::adapt);
  for (int call = 0; call < 100; ++call) loop.call(call % 2 == 0 ? 0.01 : 1);
  for (int call = 0; call < 1000; ++call) loop.call(call % 100 == 50 ? 0.4 : 0.1);
  EXPECT_EQ(loop.stored_mode(), Mode::blocks);
}

}  // namespace
}  // namespace glinda::detail
