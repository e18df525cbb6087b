#pragma once

#include <cstdint>
#include <string>

namespace glinda {

/// What a Pool predicts of a deadline. It is no real-time guarantee.
enum class Outlook : std::uint8_t {
  no_deadline,
  /// The task, or one that must come before it, is of a kind that the pool has not timed yet.
  unknown,
  met,
  /// It can be met, but then a later deadline no longer can.
  displaces_another,
  missed,
};

struct TaskReport {
  /// Known at submission.
  Outlook outlook = Outlook::no_deadline;
  /// With a deadline: how long after its submission the task should end.
  double predicted_seconds = 0;

  /// Known once the task has ended. The device is as in GLINDA_DEVICES, "split", or empty if it never ran.
  std::string device;
  bool missed_deadline = false;
};

}  // namespace glinda
