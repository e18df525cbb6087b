#pragma once

#include <atomic>
#include <memory>
#include <string>
#include <string_view>

#include "glinda/explain.hpp"
#include "glinda/runtime/choices.hpp"
#include "glinda/runtime/clock.hpp"
#include "glinda/runtime/cost_hints.hpp"
#include "glinda/runtime/gpu_loop_state.hpp"
#include "glinda/runtime/loop_model.hpp"
#include "glinda/settings.hpp"
#include "partitioner/selector.hpp"
#include "profiler/volatility.hpp"
#include "tuning-db/record.hpp"

namespace glinda::detail {

/// A Pool's tasks have other variants and other times than ordinary calls, and so tuners of their own.
struct Role {
  enum Kind : std::uint8_t { call, task_on_host, task_on_accelerator, task_on_all };

  Kind kind = call;
  std::uint8_t accelerator = 0;

  bool operator==(const Role&) const = default;
};

/// Which loop a tuner serves. The label's text belongs to the tuner or the call.
struct LoopKey {
  const std::type_info* identity = nullptr;
  std::string_view label;
  int size_class = 0;
  int threads = 0;
  Role role;
  /// Calls that run at the same time each get a tuner of their own.
  int copy = 0;

  bool operator==(const LoopKey&) const = default;

  struct Hash {
    std::size_t operator()(const LoopKey& key) const {
      return std::hash<std::string_view>{}(key.label) + std::hash<const void*>{}(key.identity) * 64 +
             key.size_class;
    }
  };
};

/// What one call did.
struct Outcome {
  Variant variant;
  std::int64_t size = 0;
  double start = 0;
  double seconds = 0;
  std::int64_t accelerator_elements = 0;
  /// The first call to use both sides, whose split was made to measure them and not to be fast.
  bool probe = false;
};

/// Joins profiler, partitioner and database for one loop at one size. One call at a time may use it.
class Tuner {
 public:
  Tuner(const Site& site, const LoopKey& key, Choices choices, Tuning tuning);

  const LoopKey& key() const { return key_; }
  const Site& site() const { return site_; }
  /// What Kokkos Tools call the loop: its label, or its functor's type.
  const std::string& name() const { return name_; }
  const Choices& choices() const { return choices_; }
  /// A tuner that does not learn keeps to the plan that it starts with.
  bool learns() const { return tuning_ == Tuning::adapt || searches(); }
  bool searches() const { return tuning_ == Tuning::search; }

  /// False if another thread's call holds the tuner.
  bool try_lock() { return !busy_.exchange(true, std::memory_order_acquire); }
  void unlock() { busy_.store(false, std::memory_order_release); }

  /// Before the first call.
  void start_with(Variant variant) { selector_ = Selector(variant); }
  void restore(const db::Record& record, std::int64_t size);

  Variant next() const { return selector_.current(); }
  Variant champion() const { return selector_.champion(); }
  bool is_exploring() const { return searches() || (learns() && selector_.learning()); }
  bool wants_profile() const { return learns() && (selector_.warming_up() || model.profiling_is_due()); }
  void finish(const Outcome& outcome);

  /// Calls `run` if the loop's calls are so short that reading the clock would show, and says whether it did.
  template <class Run>
  bool run_untimed(const Run& run) {
    if (untimed_calls_ == 0) return false;
    --untimed_calls_;
    ++calls_;
    const long tick = coarse_tick();
    run();
    if (coarse_tick() != tick) untimed_calls_ = 0;  // The loop may have turned heavy.
    return true;
  }

  std::int64_t calls() const { return calls_; }
  bool is_restored() const { return restored_; }
  /// False if storing a record would cost more than the loop's few calls could have taught.
  bool has_news() const { return seconds_ > (has_mature_record_ ? 0.1 : 0); }
  /// The time of this process's calls.
  double seconds() const { return seconds_; }
  const Outcome& last() const { return last_; }

  /// Everything but the key.
  db::Record record() const;
  Explanation explain(const std::vector<Accelerator*>& accelerators) const;

  LoopModel model;
  /// Each is made when first needed.
  std::unique_ptr<CostOrders> orders;
  std::unique_ptr<GpuLoopState> gpu;
  /// The value of seconds() at which the next record is due.
  double store_at_seconds = 0.02;

 private:
  void learn(const Outcome& outcome);
  void begin_stint();
  /// Calls on unlike inputs cannot be raced, and a mode that won on a light one would ruin a heavy one.
  bool is_unsafe(Mode mode) const;
  void keep_safe(Selector& selector) const;
  double predict(Variant variant, const Selector& selector) const;
  std::vector<Forecast> forecasts(const Selector& selector) const;
  /// The selector as it would stand if the process ended now.
  Selector concluded() const;

  Site site_;
  std::string name_;
  LoopKey key_;
  Choices choices_;
  Selector selector_;
  Volatility volatility_;
  Outcome last_;
  std::int64_t calls_ = 0;
  double seconds_ = 0;
  int untimed_calls_ = 0;
  Tuning tuning_;
  bool restored_ = false;
  /// The database has this size's record, from enough calls to have found the costly elements.
  bool has_mature_record_ = false;
  std::atomic<bool> busy_ = false;
};

}  // namespace glinda::detail
