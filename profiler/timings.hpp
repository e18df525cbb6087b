#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

namespace glinda {

/// The durations of consecutive calls, in constant space.
class Timings {
 public:
  void add(double seconds) {
    latest_[static_cast<std::size_t>(count_++) % latest_.size()] = static_cast<float>(seconds);
    sum_ += seconds;
    if (seconds > second_longest_) {
      second_longest_ = std::min(seconds, longest_);
      longest_ = std::max(seconds, longest_);
    }
  }

  int count() const { return count_; }
  double sum() const { return sum_; }

  /// What a call takes, spikes and warm-up aside. Needs at least one call.
  double typical() const {
    auto sorted = latest_;
    const auto known = std::min(static_cast<std::size_t>(count_), sorted.size());
    std::ranges::sort(sorted.begin(), sorted.begin() + known);
    if (known <= 3) return sorted[0];
    const double median = sorted[(known - 1) / 2];
    // Long calls that keep coming are no spikes: the label is being used for a heavier input too.
    const double trimmed_mean = (sum_ - longest_ - second_longest_) / (count_ - 2);
    return trimmed_mean > 2 * median ? trimmed_mean : median;
  }

 private:
  std::array<float, 7> latest_{};
  int count_ = 0;
  double sum_ = 0;
  double longest_ = 0;
  double second_longest_ = 0;
};

}  // namespace glinda
