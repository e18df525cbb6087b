#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace glinda {

/// Notices a loop whose work differs widely from one call to the next, as when each has another input.
class Volatility {
 public:
  /// `comparable` is false if the call was not run in the same way as the one before.
  void add(double seconds, std::int64_t elements, bool comparable) {
    if (comparable && elements_ > 0) {
      const double before = seconds_ * static_cast<double>(elements) / static_cast<double>(elements_);
      const auto [shorter, longer] = std::minmax(seconds, before);
      const bool jumped = longer > 1.5 * shorter && longer > matters_seconds;
      jumps_ = std::lerp(jumps_, jumped ? 1.0 : 0.0, 1.0 / memory_);
      memory_ = std::min(memory_ + 1, 16);
      // Two spikes in a row make four jumps, which are too few.
      erratic_ = jumps_ > (erratic_ ? 0.05 : 0.25);
    }
    seconds_ = seconds;
    elements_ = elements;
  }

  bool is_erratic() const { return erratic_; }

 private:
  /// In shorter calls, stealing costs more than a wrong plan does.
  static constexpr double matters_seconds = 40e-6;

  double seconds_ = 0;
  std::int64_t elements_ = 0;
  /// The share of the recent calls.
  double jumps_ = 0;
  /// Short at first, so that the opening calls can tell before any trial.
  int memory_ = 6;
  bool erratic_ = false;
};

}  // namespace glinda
