#pragma once

// The ways to run elements that each consist of items. The host and the accelerator share them.

#include <cstdint>

#include "glinda/detail/kokkos_compat.hpp"

namespace glinda::detail {

/// The value of some of one element's items. `element` is negative if there are none.
template <class Value>
struct Carry {
  std::int64_t element = -1;
  std::int64_t first_item = 0;
  Value value{};
};

/// A user's body, over positions.
template <class Domain, class Body>
struct Items {
  using Value = typename Body::value_type;

  Domain domain;
  Body body;
  /// Set on the emulated device, for RowCheck.
  std::int64_t* running_element = nullptr;

  GLINDA_MAY_CALL_HOST_CODE
  KOKKOS_FORCEINLINE_FUNCTION std::int64_t offset(std::int64_t element) const {
    return static_cast<std::int64_t>(body.offset(domain.index(element)));
  }

  GLINDA_MAY_CALL_HOST_CODE
  KOKKOS_FORCEINLINE_FUNCTION Value identity() const {
    Value value{};
    if constexpr (requires { body.init(value); }) body.init(value);
    return value;
  }

  GLINDA_MAY_CALL_HOST_CODE
  KOKKOS_FORCEINLINE_FUNCTION void join(Value& into, const Value& from) const {
    if constexpr (requires { body.join(into, from); }) {
      body.join(into, from);
    } else {
      into += from;
    }
  }

  /// Joins every `stride`-th item from `begin` to `end`.
  GLINDA_MAY_CALL_HOST_CODE
  KOKKOS_FORCEINLINE_FUNCTION Value fold(std::int64_t element, std::int64_t begin, std::int64_t end,
                                         std::int64_t stride = 1) const {
    Value value = identity();
    for (std::int64_t item = begin; item < end; item += stride)
      join(value, body.item(domain.index(element), item));
    return value;
  }

  /// The same, in four independent chains if there are enough items to repay them.
  GLINDA_MAY_CALL_HOST_CODE
  KOKKOS_FORCEINLINE_FUNCTION Value fold_wide(std::int64_t element, std::int64_t begin,
                                              std::int64_t end) const {
    constexpr int chains = 4;
    if (end - begin < 4 * chains) return fold(element, begin, end);
    Value values[chains] = {identity(), identity(), identity(), identity()};
    for (; begin + chains <= end; begin += chains) {
      for (int chain = 0; chain < chains; ++chain)
        join(values[chain], body.item(domain.index(element), begin + chain));
    }
    Value value = fold(element, begin, end);
    for (const Value& chain : values) join(value, chain);
    return value;
  }

  GLINDA_MAY_CALL_HOST_CODE
  KOKKOS_FORCEINLINE_FUNCTION void finish(std::int64_t element, const Value& value) const {
    body.finish(domain.index(element), value);
  }

  KOKKOS_FORCEINLINE_FUNCTION void enter([[maybe_unused]] std::int64_t element) const {
    GLINDA_ON_HOST(if (running_element != nullptr)* running_element =
                       static_cast<std::int64_t>(domain.index(element));)
  }

  /// Runs parts [from, to) of the `parts` equal parts of the merge path, on which each item is one step and
  /// so is the end of each element (Merrill and Garland, SC 2016). Whole elements are finished. `head` gets
  /// the share of an element that began earlier and ends here, and `tail` that of one that ends later.
  KOKKOS_FUNCTION void run_path(std::int64_t from, std::int64_t to, std::int64_t parts, Carry<Value>& head,
                                Carry<Value>& tail) const {
    const std::int64_t base = offset(0);
    const std::int64_t steps = domain.size + offset(domain.size) - base;
    const auto step_at = [&](std::int64_t part) {
      return part == parts
                 ? steps
                 : static_cast<std::int64_t>(static_cast<double>(part) / static_cast<double>(parts) *
                                             static_cast<double>(steps));
    };
    std::int64_t element = element_at(step_at(from), base);
    const std::int64_t last = element_at(step_at(to), base);
    std::int64_t item = base + step_at(from) - element;
    head.element = tail.element = -1;
    if (element < last && item > offset(element)) {
      enter(element);
      head = {element, item, fold_wide(element, item, offset(element + 1))};
      item = offset(++element);
    }
    for (; element < last; item = offset(++element)) {
      enter(element);
      finish(element, fold_wide(element, item, offset(element + 1)));
    }
    if (const std::int64_t end = base + step_at(to) - last; item < end) {
      enter(last);
      tail = {last, item, fold_wide(last, item, end)};
    }
  }

  /// How many elements have ended after `step` steps.
  KOKKOS_FUNCTION std::int64_t element_at(std::int64_t step, std::int64_t base) const {
    std::int64_t low = 0;
    for (std::int64_t high = domain.size; low < high;) {
      const std::int64_t middle = high - (high - low) / 2;
      if (middle + offset(middle) - base <= step) {
        low = middle;
      } else {
        high = middle - 1;
      }
    }
    return low;
  }
};

}  // namespace glinda::detail
