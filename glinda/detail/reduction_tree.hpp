#pragma once

#include <cstddef>
#include <cstdint>

namespace glinda::detail {

inline constexpr std::size_t cache_line_bytes = 128;

/// The order in which a reproducible reduction joins its values: elements into leaves, leaves into groups,
/// groups into the result, each from left to right. It depends on nothing but the loop's size and value type.
struct ReductionTree {
  /// `least_leaf` is the shortest leaf that runs at full speed.
  ReductionTree(std::int64_t elements, std::size_t value_bytes, std::int64_t least_leaf);

  std::int64_t leaf_size;
  std::int64_t leaves;
  std::int64_t groups;
  /// A group has 2^group_shift leaves.
  int group_shift;
};

/// Uninitialised memory for partial results. Each thread keeps its largest block for its next call.
class Scratch {
 public:
  explicit Scratch(std::size_t bytes);
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  std::byte* data() const { return data_; }

 private:
  std::byte* data_;
  std::size_t bytes_;
};

}  // namespace glinda::detail
