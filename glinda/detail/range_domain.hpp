#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "glinda/detail/forms.hpp"
#include "glinda/detail/kokkos_compat.hpp"

namespace glinda::detail {

/// Maps positions, counted from 0, to the indices of a RangePolicy.
template <class Index, bool hinted>
struct RangeDomain {
  static constexpr std::int64_t least_leaf = 16;
  static constexpr std::span<const Form> forms =
      hinted ? std::span<const Form>(hinted_range_forms) : range_forms;

  Index first = 0;
  std::int64_t size = 0;

  template <class Policy>
  explicit RangeDomain(const Policy& policy)
      : first(policy.begin()),
        size(policy.end() > policy.begin()
                 ? static_cast<std::int64_t>(policy.end()) - static_cast<std::int64_t>(first)
                 : 0) {}

  KOKKOS_FORCEINLINE_FUNCTION Index index(std::int64_t position) const {
    return static_cast<Index>(static_cast<std::int64_t>(first) + position);
  }

  /// Cuts a long range at its first round index. From any other, each vector would straddle two cache lines.
  template <class Run>
  GLINDA_ALWAYS_INLINE void in_order(std::int64_t begin, std::int64_t end, const Run& run) const {
    const auto head = static_cast<std::int64_t>(-static_cast<std::uint64_t>(index(begin)) % 16);
    const std::int64_t cut = end - begin < 256 ? begin : begin + head;
    if (cut != begin) in_run(index(begin), index(cut), run);
    in_run(index(cut), index(end), run);
  }

  static std::int64_t cursor_at(std::int64_t position) { return position; }

  template <class Visit>
  GLINDA_ALWAYS_INLINE void advance(std::int64_t& cursor, std::int64_t count, const Visit& visit) const {
    for (Index i = index(cursor), last = index(cursor + count); i < last; ++i) visit(i);
    cursor += count;
  }

  /// Calls `run(loop)` for each part of a claim, in the order of the worker's form; `loop(visit)` visits the
  /// part. What `run` declares around its loop can stay in registers.
  template <class Run>
  GLINDA_ALWAYS_INLINE void in_form(const Claim& claim, const Worker& worker, const Run& run) const {
    if constexpr (hinted) {
      if (const std::uint16_t* order = worker.order) {
        for (std::int64_t i = claim.begin; i < claim.end;) {
          const std::int64_t window = i & -worker.window;
          const std::int64_t end = std::min(claim.end, window + worker.window);
          in_window(index(window), order + i, order + end, run);
          i = end;
        }
        return;
      }
    }
    in_order(claim.begin, claim.end, run);
  }

 private:
  // Inlined into the loops around them, these two would leave the body short of registers.
  template <class Run>
  GLINDA_NOINLINE static void in_run(Index begin, Index end, Run run) {
    run([=](const auto& visit) {
      for (Index i = begin; i < end; ++i) visit(i);
    });
  }

  template <class Run>
  GLINDA_NOINLINE static void in_window(Index base, const std::uint16_t* begin, const std::uint16_t* end,
                                        Run run) {
    run([=](const auto& visit) {
      for (const std::uint16_t* offset = begin; offset != end; ++offset)
        visit(static_cast<Index>(base + *offset));
    });
  }
};

}  // namespace glinda::detail
