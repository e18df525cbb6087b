#include "glinda/runtime/host_run.hpp"

#include <utility>

#include "glinda/runtime/clock.hpp"
#include "glinda/runtime/kokkos_glue.hpp"
#include "glinda/runtime/scoped_value.hpp"
#include "glinda/runtime/task_context.hpp"

namespace glinda::detail {
namespace {

thread_local bool is_worker = false;
thread_local const TaskContext* task_context = nullptr;

class BlockWorker final : public Worker {
 public:
  explicit BlockWorker(Claim block) : block_(block) {}
  Claim next() override { return std::exchange(block_, {}); }

 private:
  Claim block_;
};

class CutWorker final : public Worker {
 public:
  CutWorker(const Schedule& schedule, int queue, std::int64_t size)
      : schedule_(schedule),
        next_(schedule.span_of(schedule.queues()[queue].begin)),
        end_(schedule.span_of(schedule.queues()[queue].end)),
        size_(size) {}

  Claim next() override {
    const std::vector<Span>& spans = schedule_.spans();
    Claim claim;
    while (!claim && next_ < end_) {
      Range range = spans[next_++];
      while (next_ < end_ && spans[next_].begin == range.end) range.end = spans[next_++].end;
      claim = {stretch(range.begin, schedule_.size(), size_), stretch(range.end, schedule_.size(), size_)};
    }
    return claim;
  }

 private:
  const Schedule& schedule_;
  std::size_t next_;
  std::size_t end_;
  std::int64_t size_;
};

/// What a worker needs of a call. Workers get it by value: each further cache line that the calling thread
/// has just written, reached through a pointer, would delay their start by a trip between cores.
struct Assignment {
  Assignment(const Loop& loop, const HostOrders& orders, int count)
      : work(loop.work),
        size(loop.size),
        order(orders.order),
        window(static_cast<int>(orders.window)),
        form(orders.form),
        workers(count) {}

  void run(int index, Worker& worker) const {
    worker.index = index;
    worker.count = workers;
    worker.form = form;
    worker.order = order;
    worker.window = window;
    const ScopedValue scope(is_worker, true);
    work(worker);
  }

  FunctionRef<void(Worker&)> work;
  std::int64_t size;
  const std::uint16_t* order;
  int window;
  int form;
  int workers;
};

}  // namespace

bool inside_worker() { return is_worker; }

int nested_threads() { return task_context != nullptr ? task_context->threads : 1; }

void TaskContext::enter(FunctionRef<void()> call) const {
  const ScopedValue worker(is_worker, true);
  const ScopedValue context(task_context, this);
  call();
}

const TaskContext* TaskContext::take() { return std::exchange(task_context, nullptr); }

void launch_workers(const Loop& loop, const std::string& name, int count, FunctionRef<void(int)> worker) {
  if (count > 1) return loop.launch(name, count, worker);
  const ToolsKernel announcement(name);
  worker(0);
}

void run_blocks(const Loop& loop, const HostOrders& orders, int count) {
  launch_workers(loop, orders.name, count, [job = Assignment(loop, orders, count)](int index) {
    BlockWorker worker(job.workers == 1 ? Claim{0, job.size}
                                        : Claim{stretch(index, job.workers, job.size),
                                                stretch(index + 1, job.workers, job.size)});
    job.run(index, worker);
  });
}

void run_cut(const Loop& loop, const HostOrders& orders, const Schedule& schedule) {
  launch_workers(loop, orders.name, loop.threads,
                 [&schedule, job = Assignment(loop, orders, loop.threads)](int index) {
                   CutWorker worker(schedule, index, job.size);
                   job.run(index, worker);
                 });
}

void run_directly(const Loop& loop, int form) {
  BlockWorker worker({0, loop.size});
  worker.form = form;
  loop.work(worker);
}

class HostRun::StealingWorker final : public Worker {
 public:
  StealingWorker(HostRun& run, const Assignment& job, Options options, bool stepped)
      : run_(run),
        schedule_(*run.schedule_),
        options_(options),
        size_(job.size),
        threads_(job.workers),
        timed_(options.profiled && !stepped) {}

  Claim next() override {
    if (sampling_) end_sample();
    while (true) {
      Ticket ticket = 0;
      if (!run_.queues_.take_one(index, ticket) && !steal(ticket)) break;
      if (ticket - span_.tickets.begin >= span_.tickets.size()) enter_span(ticket);
      const Range range = span_.elements({ticket, ticket + 1});
      const Claim claim{stretch(range.begin, schedule_.size(), size_),
                        stretch(range.end, schedule_.size(), size_), account_,
                        options_.sampled && ticket % sample_period == sample_period / 2};
      elements_ += range.size();
      if (!claim) continue;
      if (claim.sample) begin_sample();
      return claim;
    }
    leave_span();
    return {};
  }

  void count_steps(int account, std::int64_t steps) override {
    if (!options_.profiled) return;
    run_.accounts_[account].cost.fetch_add(steps, std::memory_order_relaxed);
    if (sampling_) totals.sample_steps += steps;
  }

  WorkerTotals totals;

 private:
  /// Even where lanes are eight times as fast, the sample adds only 5 %.
  static constexpr Ticket sample_period = 128;

  bool steal(Ticket& ticket) {
    Tickets loot;
    for (int distance = 1; distance < threads_ && loot.size() == 0; ++distance) {
      loot = run_.queues_.take_back((index + distance) % threads_, 0.5);
    }
    // An accelerator may be worth many cores, so each of them takes little from it.
    const int devices =
        options_.steals_from_device ? static_cast<int>(schedule_.queues().size()) - threads_ : 0;
    for (int device = 0; device < devices && loot.size() == 0; ++device)
      loot = run_.queues_.take_back(threads_ + (index + device) % devices, 0.125 / threads_);
    if (loot.size() == 0) return false;
    ticket = loot.begin++;
    run_.queues_.refill(index, loot);
    return true;
  }

  void enter_span(Ticket ticket) {
    leave_span();
    const std::vector<Span>& spans = schedule_.spans();
    account_ = account_ >= 0 && ticket == span_.tickets.end ? account_ + 1
                                                            : static_cast<int>(schedule_.span_of(ticket));
    span_ = spans[account_];
  }

  void leave_span() {
    if (!options_.profiled) return;
    const double entered = std::exchange(span_entered_, timed_ ? now() : 0);
    if (elements_ == 0) return;
    Account& account = run_.accounts_[account_];
    account.elements.fetch_add(std::exchange(elements_, 0), std::memory_order_relaxed);
    if (timed_)
      account.cost.fetch_add(static_cast<std::int64_t>(1e9 * (span_entered_ - entered)),
                             std::memory_order_relaxed);
  }

  void begin_sample() {
    sampling_ = true;
    totals.sample_seconds -= now();
  }

  void end_sample() {
    sampling_ = false;
    totals.sample_seconds += now();
  }

  HostRun& run_;
  const Schedule& schedule_;
  Options options_;
  std::int64_t size_;
  int threads_;
  bool timed_;
  bool sampling_ = false;
  Span span_;
  int account_ = -1;
  std::int64_t elements_ = 0;
  double span_entered_ = 0;
};

void HostRun::prepare(const Schedule& schedule, Options options) {
  schedule_ = &schedule;
  options_ = options;
  queues_.reset(schedule.queues());
  if (!options.profiled) return;
  const std::size_t spans = schedule.spans().size();
  if (accounts_.size() < spans) accounts_ = std::vector<Account>(2 * spans);
  for (Account& account : std::span(accounts_).first(spans)) {
    account.elements.store(0, std::memory_order_relaxed);
    account.cost.store(0, std::memory_order_relaxed);
  }
}

void HostRun::run(const Loop& loop, const HostOrders& orders) {
  if (options_.profiled) totals_.assign(loop.threads, {});
  const Assignment job(loop, orders, loop.threads);
  launch_workers(loop, orders.name, loop.threads,
                 [this, job, options = options_, stepped = loop.stepped](int index) {
                   StealingWorker worker(*this, job, options, stepped);
                   const double start = options.profiled ? now() : 0;
                   job.run(index, worker);
                   if (!options.profiled) return;
                   worker.totals.start = start;
                   worker.totals.busy_seconds = now() - start;
                   totals_[index] = worker.totals;
                 });
}

HostMeasurement HostRun::measurement(const Loop& loop) const {
  HostMeasurement measurement;
  WorkerTotals sum;
  for (const WorkerTotals& totals : totals_) {
    measurement.busiest_seconds = std::max(measurement.busiest_seconds, totals.busy_seconds);
    measurement.activities.push_back(
        {static_cast<int>(measurement.activities.size()), false, totals.start, totals.busy_seconds});
    sum.busy_seconds += totals.busy_seconds;
    sum.sample_seconds += totals.sample_seconds;
    sum.sample_steps += totals.sample_steps;
  }
  const std::vector<Span>& spans = schedule_->spans();
  double seconds_per_unit = 1e-9;
  if (loop.stepped) {
    std::int64_t steps = -sum.sample_steps;
    for (const Account& account : std::span(accounts_).first(spans.size())) steps += account.cost;
    seconds_per_unit =
        (sum.busy_seconds - sum.sample_seconds) / static_cast<double>(std::max<std::int64_t>(steps, 1));
    if (sum.sample_steps > 0 && steps > 0) {
      measurement.scalar_ratio =
          sum.sample_seconds / static_cast<double>(sum.sample_steps) / seconds_per_unit;
    }
  }
  for (std::size_t i = 0; i < spans.size(); ++i) {
    const auto elements = static_cast<double>(accounts_[i].elements);
    if (elements > 0)
      measurement.samples.push_back(
          {spans[i], seconds_per_unit * static_cast<double>(accounts_[i].cost) / elements});
  }
  return measurement;
}

}  // namespace glinda::detail
