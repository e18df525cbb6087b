#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>

namespace glinda {

/// The mean of the latest few measurements without their extremes, and how far it can be trusted.
class Estimate {
 public:
  static constexpr int window = 12;

  void add(double value) {
    latest_[static_cast<std::size_t>(count_++) % latest_.size()] = static_cast<float>(value);
    auto sorted = latest_;
    const std::ptrdiff_t known = std::min<std::ptrdiff_t>(count_, std::ssize(sorted));
    std::sort(sorted.begin(), sorted.begin() + known);
    // Disturbances and cold starts only ever add time, so the top is trimmed first.
    const std::ptrdiff_t begin = known / 8;
    const std::ptrdiff_t end = known - (known + 2) / 4;
    double sum = 0;
    for (std::ptrdiff_t i = begin; i < end; ++i) sum += sorted[i];
    const auto kept = static_cast<double>(end - begin);
    value_ = sum / kept;
    largest_ = sorted[known - (known > 3 ? 2 : 1)];
    doubt_ = value_ > 0 ? 0.5 * (sorted[end - 1] - sorted[begin]) / value_ / std::sqrt(kept) : 0;
  }

  std::int64_t count() const { return count_; }
  /// 0 until measured.
  double value() const { return value_; }
  /// A single spike aside.
  double usual_largest() const { return largest_; }
  /// Roughly the relative standard error.
  double doubt() const { return doubt_; }

 private:
  std::array<float, window> latest_{};
  std::int64_t count_ = 0;
  double value_ = 0;
  double largest_ = 0;
  double doubt_ = 0;
};

}  // namespace glinda
