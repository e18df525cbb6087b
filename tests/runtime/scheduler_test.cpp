#include <gmock/gmock.h>

#include <atomic>
#include <mutex>
#include <thread>

#include "glinda/detail/forms.hpp"
#include "glinda/explain.hpp"
#include "glinda/runtime/host_run.hpp"
#include "glinda/settings.hpp"
#include "partitioner/plan.hpp"
#include "tests/core/random_inputs.hpp"
#include "tests/runtime/fake_kokkos.hpp"

namespace glinda::detail {
namespace {

using testing::Each;

class Scheduler : public testing::Test {
 protected:
  void SetUp() override {
    test::fake_gpu = {};
    configure({});
  }
  void TearDown() override { configure({}); }
};

/// Counts the runs of each element in plain memory, so that a second worker on one element is also a race.
auto counter(std::vector<int>& hits) {
  return [&hits](Worker& worker) {
    while (const Claim claim = worker.next()) {
      for (std::int64_t i = claim.begin; i < claim.end; ++i) {
        ++hits[worker.order != nullptr ? (i & -worker.window) + worker.order[i] : i];
      }
      if (claim.begin % 7 == 0) std::this_thread::yield();
    }
  };
}

TEST_F(Scheduler, RunsEveryElementOnceUnderRandomPlans) {
  std::mt19937 random(1);
  const auto launch = [](const std::string&, int count, FunctionRef<void(int)> worker) {
    std::vector<std::jthread> threads;
    threads.reserve(count);
    for (int index = 0; index < count; ++index) threads.emplace_back(worker, index);
  };
  HostRun run;
  for (int round = 0; round < 200; ++round) {
    const CostProfile profile = test::random_profile(random);
    const Machine machine = test::random_machine(random);
    // With no accelerator running, its whole queue must be stolen.
    const bool split = round % 3 == 0;
    const Schedule schedule =
        split ? plan_split(profile, machine, {}) : plan_host(profile, machine.threads, Costs::shifting);
    std::vector<int> hits(round % 2 == 0 ? profile.size() : 1 + random() % 5000);
    const auto work = counter(hits);
    run.prepare(schedule, {.profiled = round % 4 < 2, .steals_from_device = split});
    run.run({.site = site_of<int>(),
             .size = std::ssize(hits),
             .threads = machine.threads,
             .work = work,
             .launch = launch},
            {"test"});
    ASSERT_THAT(hits, Each(1)) << round;
  }
}

TEST_F(Scheduler, RunsEveryElementOnceWhileTuning) {
  std::mt19937 random(2);
  for (int call = 0; call < 400; ++call) {
    std::vector<int> hits(call % 50 < 25 ? 3000 : 2048 + random() % 2048);
    const auto work = counter(hits);
    const auto costs = [call](std::int64_t begin, std::int64_t end, float* out) {
      for (std::int64_t i = begin; i < end; ++i)
        out[i - begin] = static_cast<float>((i + call / 10 % 6) * 7 % 23);
    };
    test::run_on_threads({.site = site_of<int>(),
                          .label = "tuned",
                          .size = std::ssize(hits),
                          .forms = hinted_range_forms,
                          .work = work,
                          .costs = costs},
                         3);
    ASSERT_THAT(hits, Each(1)) << call;
  }
}

TEST_F(Scheduler, CoversRangesPastFourBillion) {
  constexpr std::int64_t size = (std::int64_t{1} << 40) + 3;
  for (int call = 0; call < 12; ++call) {
    std::mutex mutex;
    std::vector<Range> claims;
    const auto work = [&](Worker& worker) {
      while (const Claim claim = worker.next()) {
        const std::lock_guard lock(mutex);
        claims.push_back({claim.begin, claim.end});
      }
    };
    test::run_on_threads(
        {.site = site_of<int>(), .label = "huge", .size = size + call, .forms = range_forms, .work = work},
        4);
    std::ranges::sort(claims, {}, &Range::begin);
    std::int64_t covered = 0;
    for (const Range& claim : claims) ASSERT_EQ(claim.begin, std::exchange(covered, claim.end));
    ASSERT_EQ(covered, size + call);
  }
}

TEST_F(Scheduler, SeveralThreadsMayCallOneLoop) {
  std::vector<std::vector<int>> hits(4, std::vector<int>(500));
  {
    std::vector<std::jthread> callers;
    callers.reserve(hits.size());
    for (std::vector<int>& own : hits) {
      callers.emplace_back([&own] {
        const auto work = counter(own);
        for (int call = 0; call < 100; ++call) {
          test::run_on_threads(
              {.site = site_of<int>(), .label = "shared", .size = 500, .forms = range_forms, .work = work},
              2);
          explain("shared");
        }
      });
    }
  }
  EXPECT_THAT(hits, Each(Each(100)));
}

TEST_F(Scheduler, AGpuLoopIsTunedWithoutWaitingForIt) {
  test::fake_gpu.present = true;
  constexpr int fastest = 3;
  int last_form = -1;
  bool gpu_is_behind = true;
  const auto launch = [&](const std::string&, int form, const std::uint16_t* order) {
    last_form = form;
    EXPECT_TRUE(order == nullptr || gpu_range_forms.at(form).window > 0);
    if (!gpu_is_behind) test::fake_gpu.timer_reading = form == fastest ? 1e-4 : 2e-4;
  };
  const auto costs = [](std::int64_t begin, std::int64_t end, float* out) {
    std::fill(out, out + end - begin, 1);
  };
  const FormLoop loop{site_of<int>(), "gpu", 5000, 1, gpu_range_forms, launch, &fastest, costs};
  for (int call = 0; call < 50; ++call) run(loop);
  EXPECT_EQ(test::fake_gpu.timings_started, 1);
  EXPECT_EQ(last_form, 0);
  gpu_is_behind = false;
  for (int call = 0; call < 30; ++call) run(loop);
  EXPECT_EQ(last_form, fastest);
}

}  // namespace
}  // namespace glinda::detail
