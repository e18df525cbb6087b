#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string_view>

namespace glinda {

/// What a Pool predicts for a ready task on one device, in seconds.
struct Offer {
  /// As in GLINDA_DEVICES, or "split" for all devices at once.
  std::string_view device;
  /// Until the tasks that it has been given leave room for another.
  double free_in = 0;
  /// Bringing the task's data there.
  double transfer = 0;
  double run = 0;
};

/// Returns the index of the offer to take. It is called by one thread at a time, inside a kernel, and must
/// not throw.
using Placement = std::function<std::size_t(std::span<const Offer>)>;

Placement earliest_finish();
Placement first_free();
Placement round_robin();

}  // namespace glinda
