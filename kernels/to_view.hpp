#pragma once

#include <Kokkos_Core.hpp>
#include <algorithm>
#include <string>
#include <vector>

namespace glinda::kernels {

/// A managed copy, which can stay resident on a GPU.
template <class Value>
Kokkos::View<Value*, Kokkos::HostSpace> to_view(const std::string& label, const std::vector<Value>& values) {
  Kokkos::View<Value*, Kokkos::HostSpace> view(Kokkos::view_alloc(Kokkos::WithoutInitializing, label),
                                               values.size());
  std::copy(values.begin(), values.end(), view.data());
  return view;
}

}  // namespace glinda::kernels
