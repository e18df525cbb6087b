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

  template <class Visit>
  GLINDA_ALWAYS_INLINE void in_order(std::int64_t begin, std::int64_t end, const Visit& visit) const {
    for (Index i = index(begin), last = index(end); i < last; ++i) visit(i);
  }

  /// Cuts a long range at its first round index. From any other, each vector would straddle two cache lines.
  template <class Run>
  GLINDA_ALWAYS_INLINE void in_aligned_parts(std::int64_t begin, std::int64_t end, const Run& run) const {
    const auto head = static_cast<std::int64_t>(-static_cast<std::uint64_t>(index(begin)) % 16);
    for (std::int64_t cut = head == 0 || end - begin < 256 ? end : begin + head; begin < end; cut = end) {
      run(begin, cut);
      begin = cut;
    }
  }

  static std::int64_t cursor_at(std::int64_t position) { return position; }

  template <class Visit>
  GLINDA_ALWAYS_INLINE void advance(std::int64_t& cursor, std::int64_t count, const Visit& visit) const {
    in_order(cursor, cursor + count, visit);
    cursor += count;
  }

  /// Inlined into the loops around it, this would leave the body short of registers.
  template <class Visit>
  GLINDA_NOINLINE static void in_window(Index base, const std::uint16_t* offset, const std::uint16_t* end,
                                        Visit visit) {
    for (; offset != end; ++offset) visit(static_cast<Index>(base + *offset));
  }

  /// Visits a claim in the order of the worker's form.
  template <class Visit>
  GLINDA_ALWAYS_INLINE void in_form(const Claim& claim, const Worker& worker, const Visit& visit) const {
    if constexpr (hinted) {
      if (const std::uint16_t* order = worker.order) {
        for (std::int64_t i = claim.begin; i < claim.end;) {
          const std::int64_t window = i & -worker.window;
          const std::int64_t end = std::min(claim.end, window + worker.window);
          in_window(index(window), order + i, order + end, visit);
          i = end;
        }
        return;
      }
    }
    in_aligned_parts(claim.begin, claim.end,
                     [&](std::int64_t begin, std::int64_t end) { in_order(begin, end, visit); });
  }
};

}  // namespace glinda::detail
