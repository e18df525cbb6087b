#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "glinda/glinda.hpp"

namespace glinda::sparse {

using HostRange = Kokkos::RangePolicy<Kokkos::DefaultHostExecutionSpace, Kokkos::IndexType<int>>;
template <class Value>
using HostView = Kokkos::View<Value*, Kokkos::HostSpace>;

/// A managed copy, which can stay resident on a GPU.
template <class Value>
HostView<Value> to_view(const std::string& label, const std::vector<Value>& values) {
  HostView<Value> view(Kokkos::view_alloc(Kokkos::WithoutInitializing, label), values.size());
  std::copy(values.begin(), values.end(), view.data());
  return view;
}

}  // namespace glinda::sparse
