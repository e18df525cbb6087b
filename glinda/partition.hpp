#pragma once

#include <type_traits>

#include "glinda/detail/loop.hpp"
#include "glinda/detail/policy_traits.hpp"
#include "glinda/handles.hpp"

namespace glinda {

namespace detail {
struct NoHint {};
}  // namespace detail

/// A Kokkos policy together with what the user knows of the loop. Made by glinda::partition().
template <class Policy, class Hint = detail::NoHint, bool runs_anywhere = false,
          bool joins_in_any_order = false>
struct Partition {
  using policy_type = Policy;
  using execution_space = typename Policy::execution_space;
  static constexpr bool has_hint = !std::is_same_v<Hint, detail::NoHint>;
  static constexpr bool is_anywhere = runs_anywhere;
  static constexpr bool is_any_order = joins_in_any_order;

  Policy policy;
  Hint hint;

  /// `costs(i)` is the cost of element i, in any unit: a View, or a function that can run where the loop
  /// does. A wrong or stale hint costs speed, never correctness.
  template <class Costs>
  auto cost(const Costs& costs) const {
    static_assert(detail::is_range<Policy>, "cost() needs a count or a RangePolicy");
    if constexpr (Kokkos::is_view<Costs>::value) {
      return cost(reads(costs));
    } else {
      return Partition<Policy, std::decay_t<Costs>, runs_anywhere, joins_in_any_order>{policy, costs};
    }
  }

  /// Says that the body reaches memory only through handles, so that the host and a GPU may share its
  /// elements.
  Partition<Policy, Hint, true, joins_in_any_order> anywhere() const {
    static_assert(detail::is_range<Policy>, "anywhere() needs a count or a RangePolicy");
    return {policy, hint};
  }

  /// Lets a reduction join its values in any order, as Kokkos does. Its last bits may then vary between runs.
  Partition<Policy, Hint, runs_anywhere, true> any_order() const { return {policy, hint}; }
};

/// Takes a count, which runs in Kokkos's default execution space, or a policy.
template <detail::TopLevel CountOrPolicy>
auto partition(const CountOrPolicy& range) {
  using Policy = std::decay_t<decltype(detail::as_policy<void>(range))>;
  return Partition<Policy>{detail::as_policy<void>(range), {}};
}

namespace detail {

template <class Value>
inline constexpr bool is_partition = false;
template <class Policy, class Hint, bool anywhere, bool any_order>
inline constexpr bool is_partition<Partition<Policy, Hint, anywhere, any_order>> = true;

/// A bare count or policy seen as a Partition. It borrows the policy, whose copy would count references.
template <class Policy>
struct Unpartitioned {
  using policy_type = std::decay_t<Policy>;
  using execution_space = typename policy_type::execution_space;
  static constexpr bool has_hint = false;
  static constexpr bool is_anywhere = false;
  static constexpr bool is_any_order = false;

  Policy policy;
  NoHint hint;
};

template <class Functor, class Range>
decltype(auto) as_partition([[maybe_unused]] std::string_view label, const Range& range) {
  // Before Kokkos::initialize, making a policy would abort with a message that names no loop.
  if constexpr (Count<Range>) tuning_enabled(label);
  if constexpr (is_partition<Range>) {
    return (range);
  } else {
    return Unpartitioned<decltype(as_policy<Functor>(range))>{as_policy<Functor>(range), {}};
  }
}

}  // namespace detail
}  // namespace glinda
