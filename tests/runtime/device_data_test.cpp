// Data that lives on the GPU, which no View can in a build without one.

#include <gmock/gmock.h>

#include <atomic>
#include <numeric>
#include <random>

#include "glinda/detail/forms.hpp"
#include "glinda/detail/offload.hpp"
#include "glinda/explain.hpp"
#include "glinda/runtime/node_share.hpp"
#include "glinda/settings.hpp"
#include "tests/runtime/fake_kokkos.hpp"
#include "tests/runtime/int_arrays.hpp"

namespace glinda::detail {
namespace {

constexpr int cells_each = 4000;
constexpr int bins = 5;

/// Element i reads a table and its input row, and adds to its own row, a scattered cell and a bin.
class MixedLoop final : public Offload {
 public:
  enum Array { table, in, own, scattered, counts };
  using Pointers = std::array<int*, 5>;

  explicit MixedLoop(unsigned on_gpu) : on_gpu_(on_gpu) {
    forms = device_reduce_forms;
    elements = cells_each;
    std::iota(arrays[table].begin(), arrays[table].end(), 100);
  }

  std::array<std::vector<int>, 5> arrays{std::vector<int>(cells_each), std::vector<int>(cells_each),
                                         std::vector<int>(cells_each), std::vector<int>(cells_each),
                                         std::vector<int>(bins)};

  Pointers own_pointers() {
    return {arrays[0].data(), arrays[1].data(), arrays[2].data(), arrays[3].data(), arrays[4].data()};
  }

  static void element(const Pointers& data, std::int64_t i) {
    data[own][i] += data[in][i] + data[table][cells_each - 1 - i];
    if (i % 3 != 0) data[scattered][i * 17 % cells_each] += 1;
    std::atomic_ref(data[counts][i % bins]) += 1;
  }

  void call() {
    host_ = own_pointers();
    const auto work = [this](Worker& worker) {
      while (const Claim claim = worker.next()) {
        for (const Array array : {table, in, own, scattered, counts}) {
          EXPECT_EQ(host_.at(array) == arrays.at(array).data(), !is_on_gpu(array))
              << "the host must work on a copy";
        }
        for (std::int64_t i = claim.begin; i < claim.end; ++i) element(host_, i);
      }
    };
    test::run_on_threads({.site = site_of<MixedLoop>(),
                          .label = "mixed",
                          .size = cells_each,
                          .forms = range_forms,
                          .work = work,
                          .offload = this},
                         2);
  }

  void wait_for_earlier_work() const override {}
  void declare_body(Binder& binder) const override { bind(binder); }
  void declare_hint(Binder& /*binder*/) const override {}
  void bind_host(Binder& binder) override { host_ = bind(binder); }
  void absorb(const std::byte* /*partials*/, std::int64_t /*count*/) const override {}

  void launch(const DeviceLaunch& launch, Binder& binder) const override {
    test::emulate_batch(launch, [data = bind(binder)](std::int64_t i) { element(data, i); });
  }

 private:
  bool is_on_gpu(int array) const { return (on_gpu_ >> array & 1U) != 0; }

  Pointers bind(Binder& binder) const {
    constexpr std::array accesses{Access::reads, Access::reads, Access::writes, Access::writes,
                                  Access::accumulates};
    constexpr std::array promises{Promise::unchanging, Promise::by_row, Promise::by_row, Promise::none,
                                  Promise::none};
    Pointers pointers{};
    for (int array = 0; array < 5; ++array) {
      pointers.at(array) =
          test::bind_ints(binder, arrays.at(array), accesses.at(array), promises.at(array), is_on_gpu(array));
    }
    return pointers;
  }

  unsigned on_gpu_;
  Pointers host_{};
};

TEST(DeviceData, IsRightWhereverItLivesAndWhoeverRuns) {
  test::fake_gpu = {.present = true};
  std::mt19937 random(3);
  for (unsigned on_gpu = 0; on_gpu < 32; ++on_gpu) {
    for (const Settings& settings : {Settings{},
                                     {.split = 0.4},
                                     {.split = 1},
                                     {.devices = "host"},
                                     {.devices = "host,emulated", .split = 0.6},
                                     {.devices = "host,cuda:all"},
                                     {.devices = "cuda:all"},
                                     {.devices = "host,cuda:0,cuda:2", .split = 0.7},
                                     {.devices = "host,cuda:all", .variant = "split"},
                                     {.tuning = Tuning::off},
                                     {.variant = "split"}}) {
      configure(settings);
      MixedLoop loop(on_gpu);
      MixedLoop serial(0);
      for (int call = 0; call < 3; ++call) {
        for (int& value : loop.arrays[MixedLoop::in]) value = static_cast<int>(random() % 100);
        serial.arrays[MixedLoop::in] = loop.arrays[MixedLoop::in];
        loop.call();
        for (int i = 0; i < cells_each; ++i) MixedLoop::element(serial.own_pointers(), i);
        ASSERT_EQ(loop.arrays, serial.arrays)
            << on_gpu << " " << settings.devices << " " << settings.split.value_or(-1);
      }
    }
  }
  configure({});
}

TEST(DeviceData, ALoopStartsWhereItsDataLives) {
  test::fake_gpu = {.present = true};
  configure({});
  MixedLoop(31).call();
  EXPECT_EQ(explain("mixed")->last_accelerator_elements, cells_each);
  configure({});
}

TEST(DeviceData, ProcessesOnANodeDivideItsGpus) {
  test::fake_gpu = {.present = true};
  configure({.devices = "cuda:all"});
  const auto gpus_of = [](int rank, int ranks) {
    share_node({rank, ranks});
    MixedLoop(0).call();
    return explain("mixed")->last_accelerator;
  };
  EXPECT_EQ(gpus_of(0, 2), "cuda:0 + cuda:2");
  EXPECT_EQ(gpus_of(1, 2), "cuda:1");
  EXPECT_EQ(gpus_of(3, 4), "cuda:0");
  share_node({});
  configure({});
}

}  // namespace
}  // namespace glinda::detail
