#pragma once

#include <span>

namespace glinda {

/// A task that is due in some seconds, and the time that it needs of a whole device.
struct Demand {
  double due = 0;
  double seconds = 0;
};

/// Whether a device with `lanes` threads, which runs `urgent` in the order given, still meets those that it
/// could meet if each of `others` keeps one thread for so many seconds, and `urgent` runs `slowdown` times as
/// slowly meanwhile.
bool keeps_deadlines(std::span<const Demand> urgent, std::span<const double> others, int lanes,
                     double slowdown);

/// When `added` ends among `pending`, which are sorted by due time and run in that order.
struct Admission {
  double end = 0;
  /// One that is due later was on time, and no longer is.
  bool displaces = false;
};

Admission admit(std::span<const Demand> pending, const Demand& added);

}  // namespace glinda
