#include "glinda/runtime/pool/pool_state.hpp"

#include <algorithm>

#include "glinda/error.hpp"
#include "glinda/runtime/kokkos_glue.hpp"
#include "glinda/runtime/pool/outlook.hpp"

namespace glinda::detail {
namespace {

PoolOptions checked(PoolOptions options) {
  if (!options.placement) throw Error("a pool needs a placement");
  if (options.max_pending < 1 || options.max_pending > 1 << 20)
    throw Error("a pool's max_pending is " + std::to_string(options.max_pending) +
                ", but must be from 1 to 1048576");
  return options;
}

constexpr auto any_task = [](const TaskNode& /*node*/) { return true; };

}  // namespace

PoolState::PoolState(PoolOptions options)
    : options_(checked(std::move(options))),
      generation_(Runtime::instance("pool").generation()),
      places_(Runtime::instance()),
      kinds_(places_.all() + 1),
      residency_(places_.runtime().devices().moves_data() ? std::make_unique<Residency>(places_) : nullptr),
      scheduler_(graph_, places_, residency_.get(), options_) {}

void PoolState::check_caller() const {
  if (inside_worker()) throw Error("a pool cannot be used from inside a loop");
  if (is_outdated()) throw Error("glinda::configure() was called before a pool had been waited for");
}

bool PoolState::is_in_use() {
  if (!graph_.nodes().empty() || (residency_ && !residency_->empty())) return true;
  graph_.forget_reported_failures();
  return graph_.has_failures();
}

void PoolState::check_declarations(TaskNode& node) {
  if (node.traits.anywhere) return;
  const char* fault = nullptr;
  if (!node.has_handles) {
    fault = "declares no data; give it handles, so that the pool can order it, or anywhere() if it uses none";
  } else if (!std::ranges::all_of(node.extents, &Extent::host_accessible)) {
    fault = "has a View that the host cannot reach, and so must be anywhere()";
  }
  if (fault == nullptr) return;
  const std::string label = node.task->label;
  graph_.drop_last();
  throw Error("task '" + label + "' " + fault);
}

void PoolState::count_bytes(const TaskNode& node) {
  // The limit on tasks bounds the smaller ones well enough.
  constexpr std::size_t least_bytes = 16384;
  for (const Extent& extent : node.extents) {
    if (extent.bytes.size() >= least_bytes && pending_views_.insert(extent.bytes.begin).second)
      pending_bytes_ += extent.bytes.size();
  }
}

void PoolState::submit(std::shared_ptr<Task> task, const TaskTraits& traits) {
  check_caller();
  if (std::isnan(traits.deadline_seconds))
    throw Error("the deadline of task '" + task->label + "' is not a number");
  const double deadline =
      traits.deadline_seconds == HUGE_VAL ? HUGE_VAL : now() + std::max(traits.deadline_seconds, 0.0);
  if (std::ssize(graph_.nodes()) >= options_.max_pending || pending_bytes_ > options_.max_pending_bytes) {
    run(any_task);
    if (residency_) residency_->trim();
  }
  task->pool = weak_from_this();
  TaskNode& node = graph_.add(std::move(task), traits);
  check_declarations(node);
  node.kind = &kinds_.find(node.task->label, traits);
  node.account = account;
  node.due = node.deadline = deadline;
  count_bytes(node);
  if (residency_) residency_->enrol(node);
  // Whether it inherits a failure must not depend on when that is reported.
  if (graph_.has_failures() || std::isfinite(deadline)) graph_.link();
  if (!std::isfinite(deadline)) return;
  has_deadlines_ = true;
  predict_deadline(graph_.nodes(), places_);
}

void PoolState::run_here(TaskNode& node, bool as_call) {
  // Reading the clock would double a tiny task's time.
  const bool timed = as_call || (++tiny_tasks_ * 0x9E3779B97F4A7C15U) >> 59U == 0;
  const double start = timed ? now() : 0;
  as_call ? TaskRunner::run_as_call(node) : TaskRunner::run_in_place(node);
  if (timed) Places::note(node, host_place, (now() - start) * (as_call ? places_.lanes(host_place) : 1));
  if (node.account != nullptr) node.account->served_seconds += places_.occupancy(node, host_place);
  node.task->report.device =
      places_.name(as_call && node.traits.anywhere && residency_ ? places_.all() : host_place);
}

void PoolState::run_in_order(std::size_t last, bool as_calls) {
  // Handing a task to another thread costs about this much.
  constexpr double tiny_seconds = 1.5e-6;
  for (TaskNode& node : graph_.nodes().first(last + 1).subspan(graph_.first_pending())) {
    if (node.ended) continue;
    if (!as_calls && !Places::is_shorter(node, tiny_seconds)) return;
    if (!node.task->failure) run_here(node, as_calls);
    if (node.task->failure) graph_.link();
    graph_.end(node, {});
  }
}

void PoolState::run(FunctionRef<bool(const TaskNode&)> is_wanted) {
  const std::span<TaskNode> nodes = graph_.nodes();
  const auto is_awaited = [&](const TaskNode& node) { return !node.ended && is_wanted(node); };
  const auto last = std::find_if(nodes.rbegin(), nodes.rend(), is_awaited);
  if (last == nodes.rend()) return;
  Runtime& runtime = places_.runtime();
  // Kokkos Tools expect kernels one at a time.
  const bool as_calls = runtime.settings().tuning == Tuning::off || kokkos_tools_loaded();
  if (as_calls && residency_) residency_->bring_all_home();
  if (as_calls || (!residency_ && !has_deadlines_)) run_in_order(last->task->slot, as_calls);
  if (!last->ended) {
    graph_.link();
    if (has_deadlines_) set_due_times(nodes, places_);
    for (auto node = nodes.rbegin(); node != nodes.rend(); ++node) {
      node->wanted = is_awaited(*node) ||
                     std::ranges::any_of(node->successors, [&](auto edge) { return nodes[edge.to].wanted; });
    }
    std::unique_lock devices(runtime.devices().mutex, std::defer_lock);
    if (residency_) {
      devices.lock();
      runtime.devices().drop_unused_copies();
      fence_default_instance();
    }
    scheduler_.run();
  }
  graph_.retire();
  if (!graph_.nodes().empty()) return;
  has_deadlines_ = false;
  pending_bytes_ = 0;
  if (!pending_views_.empty()) pending_views_.clear();
}

void PoolState::wait_for(FunctionRef<bool(const TaskNode&)> is_wanted) {
  check_caller();
  run(is_wanted);
  if (residency_) residency_->settle(graph_.nodes());
}

std::shared_ptr<Failure> PoolState::wait_for_all() {
  wait_for(any_task);
  return graph_.take_failure();
}

}  // namespace glinda::detail
