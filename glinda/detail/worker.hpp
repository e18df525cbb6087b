#pragma once

#include <cstdint>

namespace glinda::detail {

/// Consecutive positions of a loop, counted from 0, that one worker now owns.
struct Claim {
  std::int64_t begin = 0;
  std::int64_t end = 0;
  /// Where the steps taken for these positions are to be counted.
  int account = 0;
  /// A sample, to be run one element at a time so that lanes can be compared with it.
  bool sample = false;

  explicit operator bool() const { return begin < end; }
};

/// One host thread's view of a call. Over all workers, every position is claimed exactly once.
class Worker {
 public:
  /// Returns an empty claim when no work is left.
  virtual Claim next() = 0;
  /// Lanes interleave elements, so a stepped loop's costs are counted instead of timed.
  virtual void count_steps(int /*account*/, std::int64_t /*steps*/) {}

  int index = 0;
  int count = 1;
  /// Which of the loop's forms to run.
  int form = 0;
  /// For the cost-sorted form: each position's element, as an offset into the position's window.
  const std::uint16_t* order = nullptr;
  std::int64_t window = 0;

 protected:
  ~Worker() = default;
};

}  // namespace glinda::detail
