#pragma once

#include <array>
#include <cstdint>
#include <memory>

#include "glinda/detail/loop.hpp"
#include "profiler/cost_profile.hpp"

namespace glinda::detail {

/// The shape that the loop's cost hint describes, in the hint's own unit. Empty if the loop is too large.
CostProfile profile_from_hints(const Loop& loop, const std::string& name);

/// Sorted orders for the last few inputs of one loop, at two bytes an element each.
/// Any order is a permutation of the loop's positions, so a stale one costs only speed.
class CostOrders {
 public:
  /// Null if this input looks like a passing one, for which sorting would not pay.
  const std::uint16_t* find(const Loop& loop, const std::string& name, int window);

 private:
  struct Entry {
    std::uint64_t input = 0;
    int window = 0;
    int uses = 0;
    std::int64_t size = 0;
    std::unique_ptr<std::uint16_t[]> order;
  };

  /// The latest to be used comes first.
  std::array<Entry, 4> entries_;
  std::array<std::uint64_t, 4> recent_inputs_{};
};

}  // namespace glinda::detail
