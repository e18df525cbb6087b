#include "glinda/runtime/pool/station.hpp"

#include <algorithm>

#include "glinda/runtime/clock.hpp"
#include "partitioner/deadlines.hpp"

namespace glinda::detail {
namespace {

/// Sharing a task among threads costs a few microseconds.
constexpr double brief_seconds = 20e-6;

}  // namespace

void Station::push(TaskNode& node, Place place, double occupancy) {
  queue_.push({&node, place, occupancy});
  queued_seconds_ += occupancy;
}

void Station::clear() {
  while (!queue_.empty()) queue_.pop();
  queued_seconds_ = 0;
}

double Station::free_in() const {
  const int lanes = places_.lanes(place_);
  // An accelerator's times already include those of its usual company.
  const bool takes_turns = place_ != host_place && together_ == Together::never;
  if (place_ != host_place && std::ssize(running_) + std::ssize(queue_) < (takes_turns ? 1 : lanes)) return 0;
  double seconds = queued_seconds_;
  for (const Running* running : running_) {
    const auto sharers = static_cast<double>(place_ == host_place ? running_.size() : lanes);
    // One that is overdue may well go on for as long again.
    seconds += std::abs(running->occupancy - (now() - running->start) / sharers);
  }
  return takes_turns ? seconds * lanes : seconds;
}

double Station::lane_seconds(const TaskNode& node) const {
  return places_.occupancy(node, place_) * places_.lanes(place_);
}

bool Station::keeps_deadlines_with(const TaskNode& candidate, std::span<TaskNode* const> urgent) const {
  constexpr std::size_t lookahead = 64;
  const double time = now();
  const int lanes = places_.lanes(place_);
  std::vector<double> others{lane_seconds(candidate)};
  double slowdown = 1;
  for (const Running* running : running_) {
    if (running->node->due < candidate.due) {
      slowdown =
          std::max(slowdown, interference_.slowdown(running->node->kind->number, candidate.kind->number));
    } else {
      others.push_back(std::max(0.0, lane_seconds(*running->node) - (time - running->start)));
    }
  }
  std::vector<Demand> demands;
  for (const TaskNode* node : urgent) {
    if (node->due >= candidate.due || demands.size() == lookahead) break;
    if (node->ended || (place_ != host_place && !node->traits.anywhere)) continue;
    const auto running = std::ranges::find(running_, node, &Running::node);
    const double done = running == running_.end() ? 0 : (time - (*running)->start) / lanes;
    demands.push_back({node->due - time, std::max(0.0, places_.occupancy(*node, place_) - done)});
  }
  return keeps_deadlines(demands, others, lanes, slowdown);
}

bool Station::may_start(std::span<TaskNode* const> urgent) {
  if (queue_.empty() || !has_free_lane()) return false;
  if (running_.empty() || together_ != Together::when_sooner)
    return running_.empty() || together_ == Together::always;
  const TaskNode& candidate = *queue_.top().node;
  if (Places::is_shorter(candidate, brief_seconds)) return true;
  const auto tolerates = [&](const Running* running) {
    return running->brief || interference_.runs_together(running->node->kind->number, candidate.kind->number);
  };
  return std::ranges::all_of(running_, tolerates) &&
         (urgent.empty() || keeps_deadlines_with(candidate, urgent));
}

double Station::tick() {
  const double time = now();
  task_seconds_ += static_cast<double>(running_.size()) * (time - ticked_at_);
  return ticked_at_ = time;
}

void Station::start(Running& running) {
  running = {queue_.top()};
  queue_.pop();
  queued_seconds_ = queue_.empty() ? 0 : queued_seconds_ - running.occupancy;
  running.start = tick();
  running.brief = running.place == host_place && Places::is_shorter(*running.node, brief_seconds);
  running.task_seconds_at_start = task_seconds_;
  for (Running* other : running_) {
    if (!other->brief) running.neighbour = other->node->kind;
    if (!running.brief) other->neighbour = running.node->kind;
  }
  running_.push_back(&running);
}

double Station::end(Running& running, double seconds) {
  const double elapsed = std::max(tick() - running.start, 1e-9);
  std::erase(running_, &running);
  const TaskNode& node = *running.node;
  const bool on_threads = running.place == host_place;
  const double company = std::max((task_seconds_ - running.task_seconds_at_start) / elapsed, 1.0);
  const double device_seconds = seconds / (on_threads ? places_.lanes(place_) : company);
  // Keeping the estimate would show in a brief task's time, so a usual one is mostly skipped.
  const bool skipped = running.brief && seconds < brief_seconds && ++brief_tasks_ % 7 != 0;
  if (seconds == 0 || node.traits.size == 0 || skipped) return device_seconds;
  Places::note(node, running.place, seconds);
  if (running.brief || running.place != place_) return device_seconds;

  const auto elements = static_cast<double>(node.traits.size);
  if (company < 1.1) {
    interference_.note_alone(node.kind->number, (on_threads ? elapsed : seconds) / elements);
  } else if (company > 1.7 && running.neighbour != nullptr) {
    interference_.note_beside(node.kind->number, running.neighbour->number, device_seconds / elements);
  }
  interference_.note_end();
  return device_seconds;
}

}  // namespace glinda::detail
