#pragma once

#include <gmock/gmock.h>

#include <glinda/glinda.hpp>
#include <string>
#include <vector>

/// nvcc allows no KOKKOS_LAMBDA in a private member function, which a TEST's body is.
#define KOKKOS_TEST(suite, name)             \
  void suite##name##Body();                  \
  TEST(suite, name) { suite##name##Body(); } \
  void suite##name##Body()

namespace glinda::test {

using Host = Kokkos::DefaultHostExecutionSpace;
using HostRange = Kokkos::RangePolicy<Host, Kokkos::IndexType<std::int64_t>>;
template <class Data, class... Properties>
using HostView = Kokkos::View<Data, Properties..., Kokkos::HostSpace>;

/// The cells of a contiguous View, from any memory.
template <class View>
std::vector<typename View::non_const_value_type> cells_of(const View& view) {
  const auto copy = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), view);
  return {copy.data(), copy.data() + copy.span()};
}

/// Calls `check` often enough for tuning to try its rivals, and then once in each of the pinned variants.
template <class Check>
void in_every_variant(std::initializer_list<const char*> forms, const Check& check) {
  configure({});
  for (int call = 0; call < 12; ++call) check();
  configure({.tuning = Tuning::off});
  check();
  for (const std::string mode : {"balanced", "cut", "blocks", "one-thread"}) {
    for (const char* form : forms) {
      SCOPED_TRACE(mode + "," + form);
      configure({.variant = mode + "," + form});
      check();
      check();
    }
  }
}

/// Takes a few nanoseconds a round.
KOKKOS_INLINE_FUNCTION double churn(double x, int rounds) {
  for (int round = 0; round < rounds; ++round) x = x * 0.999 + 0.5;
  return x;
}

}  // namespace glinda::test
