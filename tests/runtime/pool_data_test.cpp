// A pool's threads and copies, under the sanitizers, and with data that lives on a GPU.

#include <gmock/gmock.h>

#include <chrono>
#include <random>
#include <thread>

#include "glinda/detail/forms.hpp"
#include "glinda/detail/pool_handle.hpp"
#include "glinda/settings.hpp"
#include "tests/runtime/fake_kokkos.hpp"
#include "tests/runtime/int_arrays.hpp"

namespace glinda::detail {
namespace {

struct Part {
  std::span<int> cells;
  bool on_gpu = false;
};

// NOLINTNEXTLINE(misc-multiple-inheritance): it stands in for a task and for the call that the task makes
class MixTask final : public Task, public Offload {
 public:
  MixTask(Part from, Part to, bool slow)
      : from_(from), to_(to), slow_(slow), host_{from.cells.data(), to.cells.data()} {
    forms = device_reduce_forms;
    elements = std::ssize(to.cells);
    label = slow ? "slow" : "quick";
  }

  using Pointers = std::pair<const int*, int*>;

  void element(Pointers data, std::int64_t i) const {
    if (slow_ && i % 1024 == 0) std::this_thread::sleep_for(std::chrono::milliseconds(2));
    data.second[i] = (data.second[i] * 31 + data.first[i % std::ssize(from_.cells)] + 1) % 1'000'003;
  }

  void run() override {
    const auto work = [this](Worker& worker) {
      while (const Claim claim = worker.next()) {
        EXPECT_EQ(host_.second != to_.cells.data(), to_.on_gpu) << "the host must work on a copy";
        for (std::int64_t i = claim.begin; i < claim.end; ++i) element(host_, i);
      }
    };
    detail::run(Loop{
        site_of<MixTask>(), label, elements, range_forms, false, true, nested_threads(), work, {}, {}, this});
  }

  void declare(Binder& binder) const override { bind(binder); }
  void release() override {}
  void wait_for_earlier_work() const override {}
  void declare_body(Binder& binder) const override { bind(binder); }
  void declare_hint(Binder& /*binder*/) const override {}
  void bind_host(Binder& binder) override { host_ = bind(binder); }
  void absorb(const std::byte* /*partials*/, std::int64_t /*count*/) const override {}
  void launch(const DeviceLaunch& launch, Binder& binder) const override {
    test::emulate_batch(launch, [this, data = bind(binder)](std::int64_t i) { element(data, i); });
  }

 private:
  Pointers bind(Binder& binder) const {
    return {test::bind_ints(binder, from_.cells, Access::reads, Promise::none, from_.on_gpu),
            test::bind_ints(binder, to_.cells, Access::writes, Promise::none, to_.on_gpu)};
  }

  Part from_;
  Part to_;
  bool slow_;
  Pointers host_;
};

void check_random_tasks(std::mt19937& random, int cells, PoolOptions options) {
  std::vector<std::vector<int>> ours(6, std::vector<int>(cells));
  std::vector<std::vector<int>> serial = ours;
  const auto on_gpu = random();
  PoolHandle pool(std::move(options));
  for (int number = 0; number < 40; ++number) {
    const std::size_t from = random() % 6;
    const std::size_t to = (from + 1 + random() % 5) % 6;
    const std::size_t begin = random() % 4 * cells / 4;
    const std::size_t size = 1 + random() % std::min<std::size_t>(cells - begin, 4000);
    const auto part = [&](auto& all, std::size_t array) {
      return Part{std::span(all[array]).subspan(array == to ? begin : 0, array == to ? size : cells),
                  (on_gpu >> array & 1U) != 0};
    };
    const auto task = std::make_shared<MixTask>(part(ours, from), part(ours, to), random() % 8 == 0);
    pool.submit(task, {&typeid(MixTask), task->elements, 3, true, random() % 5 == 0 ? 1e-3 : HUGE_VAL});
    const MixTask same(part(serial, from), part(serial, to), false);
    for (std::size_t i = 0; i < size; ++i) same.element({serial[from].data(), &serial[to][begin]}, i);
    if (random() % 10 != 0) continue;
    wait_for(*task);
    ASSERT_EQ(++ours[to][begin], ++serial[to][begin]);
  }
  pool.wait();
  ASSERT_EQ(ours, serial);
}

TEST(PoolData, IsRightWhereverItLivesAndWhoeverRuns) {
  test::fake_gpu = {.present = true};
  std::mt19937 random(9);
  for (const char* devices : {"host", "", "host,cuda:all", "cuda:0,cuda:2", "host,emulated:memory=1"}) {
    for (const Placement& placement : {earliest_finish(), first_free(), round_robin()}) {
      SCOPED_TRACE(devices);
      configure({.devices = devices});
      check_random_tasks(random, 5000, {placement, Together::when_sooner, 16});
      check_random_tasks(random, 80'000, {placement, Together::always});
    }
  }
  configure({});
}

}  // namespace
}  // namespace glinda::detail
