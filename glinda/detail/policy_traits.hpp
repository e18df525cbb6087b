#pragma once

#include <string_view>
#include <type_traits>

#include "glinda/detail/kokkos_compat.hpp"

namespace glinda {

/// The calls that share their names with Kokkos's. Kokkos makes some of those unqualified, and would find
/// these too by the namespace of a functor's handles. A using-directive hides them from that look-up alone.
namespace calls {}
using namespace calls;

}  // namespace glinda

namespace glinda::detail {

template <class Policy>
inline constexpr bool is_range = false;
template <class... Properties>
inline constexpr bool is_range<Kokkos::RangePolicy<Properties...>> = true;

template <class Policy>
inline constexpr bool is_md_range = false;
template <class... Properties>
inline constexpr bool is_md_range<Kokkos::MDRangePolicy<Properties...>> = true;

template <class Policy>
inline constexpr bool is_team = false;
template <class... Properties>
inline constexpr bool is_team<Kokkos::TeamPolicy<Properties...>> = true;

template <class Value>
concept Count = std::is_arithmetic_v<Value> || std::is_enum_v<Value>;

template <class Value>
concept Label = std::is_convertible_v<const Value&, std::string_view>;

/// What may follow the label in a call from host code.
template <class Value>
concept TopLevel = Count<Value> || requires {
  typename Value::execution_space;
};

/// TeamThreadRange and its kin, which are used inside kernels.
template <class Value>
concept NestedRange = !TopLevel<Value> && !Label<Value>;

/// Where Kokkos runs a functor that is given a plain count.
template <class Functor>
auto* space_named_by() {
  if constexpr (requires { typename Functor::execution_space; }) {
    return static_cast<typename Functor::execution_space*>(nullptr);
  } else if constexpr (requires { typename Functor::device_type; }) {
    return static_cast<typename Functor::device_type::execution_space*>(nullptr);
  } else {
    return static_cast<Kokkos::DefaultExecutionSpace*>(nullptr);
  }
}

template <class Space>
GLINDA_NOINLINE Kokkos::RangePolicy<Space> range_of(std::uint64_t count) {
  return {0, static_cast<typename Kokkos::RangePolicy<Space>::member_type>(count)};
}

/// `policy` itself, or the range for a count.
template <class Functor, class Policy>
decltype(auto) as_policy(const Policy& policy) {
  if constexpr (Count<Policy>) {
    using Space = std::remove_pointer_t<decltype(space_named_by<Functor>())>;
    return range_of<Space>(policy > Policy{} ? static_cast<std::uint64_t>(policy) : 0);
  } else {
    return (policy);
  }
}

/// `Policy` with another schedule and launch bounds. Kokkos converts between the two.
template <template <class...> class Family, class Policy, class Schedule, class Bounds>
using Retraited = Family<typename Policy::execution_space, Kokkos::IndexType<typename Policy::index_type>,
                         Schedule, Bounds, typename Policy::work_item_property, typename Policy::work_tag>;

/// Calls a body as Kokkos does, with its work tag first if it has one.
GLINDA_MAY_CALL_HOST_CODE
template <class Tag, class Body, class... Args>
KOKKOS_FORCEINLINE_FUNCTION void call(const Body& body, Args&&... args) {
  if constexpr (std::is_void_v<Tag>) {
    body(static_cast<Args&&>(args)...);
  } else {
    const Tag tag{};
    body(tag, static_cast<Args&&>(args)...);
  }
}

}  // namespace glinda::detail
