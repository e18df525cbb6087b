#include "glinda/runtime/pool/scheduler.hpp"

#include <algorithm>
#include <utility>

#include "glinda/runtime/kokkos_glue.hpp"

namespace glinda::detail {

Scheduler::Scheduler(TaskGraph& graph, const Places& places, Residency* residency, const PoolOptions& options)
    : graph_(graph),
      places_(places),
      residency_(residency),
      placement_(options.placement),
      runner_(places, residency),
      lanes_(places.all()) {
  for (Place place = 0; place < places.all(); ++place)
    stations_.emplace_back(places, place, options.together);
}

void Scheduler::run() {
  for (Place place = 1; place < places_.all(); ++place) {
    for (std::size_t lane = 0; lane < DeviceSet::lanes; ++lane)
      lanes_[place].at(lane).queue = &places_.runtime().devices().lane(place - 1, lane);
  }
  {
    const std::lock_guard lock(monitor_);
    urgent_.clear();
    first_urgent_ = 0;
    for (TaskNode& node : graph_.nodes().subspan(graph_.first_pending())) {
      if (node.ended) continue;
      wanted_ += node.wanted ? 1 : 0;
      if (std::isfinite(node.due)) urgent_.push_back(&node);
      if (node.waiting_for == 0) make_ready(node);
    }
    std::ranges::stable_sort(urgent_, {}, &TaskNode::due);
    dispatch();
  }
  launch_on_host("glinda: pool", places_.lanes(host_place), [this](int thread) {
    const std::lock_guard lock(monitor_);
    serve(thread);
  });
  for (Place place = 1; place < places_.all(); ++place) {
    for (const Lane& lane : lanes_[place]) lane.queue->feeder.wait();
  }
  for (Station& station : stations_) station.clear();
  unplaced_ = {};
}

std::span<TaskNode* const> Scheduler::urgent() {
  while (first_urgent_ < urgent_.size() && urgent_[first_urgent_]->ended) ++first_urgent_;
  return std::span(urgent_).subspan(first_urgent_);
}

void Scheduler::serve(int thread) {
  Station& host = stations_[host_place];
  while (wanted_ > 0 || running_ > 0) {
    if (wanted_ > 0 && host.may_start(urgent())) {
      run_on_host(thread);
      continue;
    }
    Running* neediest = nullptr;
    for (Running* running : host.running()) {
      if (running->workers_taken < running->workers && (neediest == nullptr || *neediest < *running))
        neediest = running;
    }
    neediest != nullptr ? run_own_worker(*neediest, thread) : monitor_.wait();
  }
}

void Scheduler::run_on_host(int thread) {
  Running running;
  stations_[host_place].start(running);
  ++running_;
  dispatch();
  // Idle threads are woken only now, so that a chain of brief tasks stays on one.
  if (stations_[host_place].waiting() > 0) monitor_.notify();
  const auto launch = [&](int count, FunctionRef<void(int)> worker, double& busy_seconds) {
    run_shared(running, thread, count, worker, busy_seconds);
  };
  monitor_.unlock();
  const TaskRunner::Result result =
      runner_.run(*running.node, running.place, running.brief ? TaskRunner::Launch() : launch);
  monitor_.lock();
  end(running, result);
}

/// A thread takes the same part of every task, whose rows may then still be in its cache.
void Scheduler::run_own_worker(Running& running, int thread) {
  std::vector<bool>& is_taken = running.is_taken;
  const int index =
      thread < running.workers && !is_taken[thread]
          ? thread
          : static_cast<int>(std::find(is_taken.begin(), is_taken.end(), false) - is_taken.begin());
  is_taken[index] = true;
  ++running.workers_taken;
  run_workers(running, [&] { running.worker(index); });
}

void Scheduler::run_workers(Running& running, FunctionRef<void()> run) {
  ++running.workers_busy;
  monitor_.unlock();
  const double start = now();
  std::exception_ptr fault;
  try {
    run();
  } catch (...) {
    fault = std::current_exception();
  }
  const double seconds = now() - start;
  monitor_.lock();
  running.busy_seconds += seconds;
  if (fault) running.fault = std::move(fault);
  if (--running.workers_busy == 0) monitor_.notify();
}

void Scheduler::run_shared(Running& running, int thread, int count, FunctionRef<void(int)> worker,
                           double& busy_seconds) {
  const std::lock_guard lock(monitor_);
  running.worker = worker;
  running.workers = count;
  running.workers_taken = 0;
  running.is_taken.assign(count, false);
  monitor_.notify();
  run_own_worker(running, thread);
  // The work of those that nobody has taken has mostly been stolen by now.
  if (std::exchange(running.workers_taken, count) < count) {
    run_workers(running, [&] {
      for (int index = 0; index < count; ++index) {
        if (!running.is_taken[index]) running.worker(index);
      }
    });
  }
  while (running.workers_busy > 0) monitor_.wait();
  busy_seconds += std::exchange(running.busy_seconds, 0);
  if (running.fault) std::rethrow_exception(std::exchange(running.fault, nullptr));
}

void Scheduler::start_lanes(Place place) {
  for (Lane& lane : lanes_[place]) {
    if (lane.busy || !stations_[place].may_start(urgent())) continue;
    stations_[place].start(lane.running);
    lane.busy = true;
    ++running_;
    lane.queue->feeder.post([this, &lane] {
      const TaskRunner::Result result =
          runner_.run_on_accelerator(*lane.running.node, lane.running.place, *lane.queue);
      const std::lock_guard lock(monitor_);
      lane.busy = false;
      end(lane.running, result);
      monitor_.notify();
    });
  }
}

void Scheduler::make_ready(TaskNode& node) {
  if (node.task->failure) {
    failed_.push_back(&node);
  } else if (node.traits.anywhere && stations_.size() > 1) {
    unplaced_.push({&node});
  } else {
    stations_[host_place].push(node, host_place,
                               stations_.size() > 1 ? places_.occupancy(node, host_place) : 0);
  }
}

void Scheduler::place(TaskNode& node) {
  constexpr double worth_splitting_seconds = 1e-3;
  std::vector<Offer> offers;
  std::vector<Place> offered;
  bool all_idle = unplaced_.empty() && running_ == 0;
  for (Place place = 0; place < places_.all(); ++place) {
    all_idle = all_idle && stations_[place].waiting() == 0;
    if (!places_.is_permitted(place)) continue;
    offered.push_back(place);
    offers.push_back({places_.name(place), stations_[place].free_in(),
                      residency_->transfer_seconds(node, place), places_.seconds(node, place)});
  }
  // While it has every device, no other task can become ready.
  if (all_idle && places_.is_permitted(places_.all()) &&
      places_.least_seconds(node) > worth_splitting_seconds) {
    offered.push_back(places_.all());
    offers.push_back({places_.name(places_.all()), 0, residency_->transfer_seconds(node, places_.all()),
                      places_.split_seconds(node)});
  }
  const std::size_t taken = std::min(placement_(offers), offers.size() - 1);
  const Place place = offered[taken];
  const double occupancy = place == places_.all() ? offers[taken].run : places_.occupancy(node, place);
  stations_[place % places_.all()].push(node, place,
                                        offers[taken].transfer / places_.lanes(place) + occupancy);
}

void Scheduler::dispatch() {
  while (!failed_.empty()) {
    TaskNode& node = *failed_.back();
    failed_.pop_back();
    end_task(node);
  }
  if (wanted_ == 0) return monitor_.notify();
  const auto is_needed = [this] {
    constexpr std::size_t lookahead = 256;
    std::size_t waiting = 0;
    bool starving = false;
    for (Place place = 0; place < places_.all(); ++place) {
      waiting += stations_[place].waiting();
      starving = starving || (places_.is_permitted(place) && stations_[place].waiting() == 0);
    }
    // Of a kind that has not been timed, nothing is known on which to build a queue.
    const TaskNode& next = *unplaced_.top().node;
    const std::size_t most = Places::is_timed(next) ? lookahead : places_.lanes(host_place);
    return std::isfinite(next.due) || (starving && waiting < most);
  };
  while (!unplaced_.empty() && is_needed()) {
    TaskNode& node = *unplaced_.top().node;
    unplaced_.pop();
    place(node);
  }
  for (Place place = 1; place < places_.all(); ++place) start_lanes(place);
}

void Scheduler::end_task(TaskNode& node) {
  wanted_ -= node.wanted ? 1 : 0;
  graph_.end(node, [this](TaskNode& ready) { make_ready(ready); });
}

void Scheduler::end(Running& running, TaskRunner::Result result) {
  TaskNode& node = *running.node;
  const Place place = running.place;
  Station& station = stations_[place % places_.all()];
  const double served_seconds = station.end(running, node.task->failure ? 0 : result.seconds);
  --running_;
  if (result.no_room) {
    stations_[host_place].push(node, host_place, places_.occupancy(node, host_place));
  } else {
    node.task->report.device = places_.name(place);
    if (node.account != nullptr) node.account->served_seconds += served_seconds;
    end_task(node);
  }
  dispatch();
}

}  // namespace glinda::detail
