#pragma once

#include <string>
#include <string_view>

#include "glinda/detail/loop.hpp"
#include "glinda/detail/policy_traits.hpp"

namespace glinda::calls {

/// Kokkos::parallel_scan. A scan's elements depend on each other, so it is passed on untuned.
template <detail::TopLevel Range, class Body, class... Result>
void parallel_scan(std::string_view label, const Range& range, const Body& body, Result&&... result) {
  detail::tuning_enabled(label);  // For its error before Kokkos::initialize.
  Kokkos::parallel_scan(std::string(label), detail::as_policy<Body>(range), body, result...);
}

template <detail::TopLevel Range, class Body, class... Result>
void parallel_scan(const Range& range, const Body& body, Result&&... result) {
  glinda::parallel_scan(std::string_view(), range, body, result...);
}

template <detail::NestedRange Range, class Body, class... Result>
KOKKOS_FORCEINLINE_FUNCTION void parallel_scan(const Range& range, const Body& body, Result&&... result) {
  Kokkos::parallel_scan(range, body, static_cast<Result&&>(result)...);
}

}  // namespace glinda::calls
