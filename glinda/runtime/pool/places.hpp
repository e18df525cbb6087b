#pragma once

#include <string_view>

#include "glinda/runtime/pool/kinds.hpp"
#include "glinda/runtime/runtime.hpp"

namespace glinda::detail {

/// Where a task can run: 0 is the host, then come the accelerators, and last is all of them at once.
using Place = std::size_t;
inline constexpr Place host_place = 0;

/// The places of a pool, and how long tasks should take in them.
class Places {
 public:
  explicit Places(Runtime& runtime);

  Runtime& runtime() const { return runtime_; }
  Place all() const { return accelerators_.size() + 1; }
  bool is_accelerator(Place place) const { return place != host_place && place != all(); }
  Accelerator& accelerator(Place place) const { return *accelerators_[place - 1]; }
  std::string_view name(Place place) const;
  /// How many tasks can run there at once.
  int lanes(Place place) const { return place == host_place ? threads_ : static_cast<int>(DeviceSet::lanes); }
  /// For a task that is anywhere().
  bool is_permitted(Place place) const;

  /// The time of one host thread. From another device's, or else a guess, if the host has not run the kind.
  double work(const TaskNode& node) const;
  /// On one device, and split over all.
  double seconds(const TaskNode& node, Place place) const;
  double split_seconds(const TaskNode& node) const;
  /// On the best device.
  double least_seconds(const TaskNode& node) const;
  /// The time that it takes from a place that runs other tasks too.
  double occupancy(const TaskNode& node, Place place) const;
  static bool is_timed(const TaskNode& node);
  /// Whether it has lately been over, on one host thread, within `seconds`.
  static bool is_shorter(const TaskNode& node, double seconds);

  static void note(const TaskNode& node, Place place, double seconds);

 private:
  Runtime& runtime_;
  const std::vector<Accelerator*>& accelerators_;
  int threads_;
};

}  // namespace glinda::detail
