#pragma once

#include "glinda/glinda.hpp"
#include "kernels/to_view.hpp"

namespace glinda::sparse {

using HostRange = Kokkos::RangePolicy<Kokkos::DefaultHostExecutionSpace, Kokkos::IndexType<int>>;
template <class Value>
using HostView = Kokkos::View<Value*, Kokkos::HostSpace>;
using kernels::to_view;

}  // namespace glinda::sparse
