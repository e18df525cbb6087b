#pragma once

#include <cstdint>

#include "glinda/glinda.hpp"

namespace glinda::sparse {

/// y = A x in compressed rows: a body for glinda::parallel_items, and also one for a plain loop over the
/// rows.
template <class Memory>
struct RowProducts {
  using value_type = double;
  template <class Value>
  using View = Kokkos::View<Value*, Memory>;

  ReadsUnchanging<View<int>> starts;
  ReadsUnchanging<View<int>> columns;
  ReadsUnchanging<View<double>> values;
  Reads<View<const double>> x;
  WritesByRow<View<double>> y;

  KOKKOS_FUNCTION int offset(int row) const { return starts(row); }
  KOKKOS_FUNCTION double item(int /*row*/, std::int64_t entry) const {
    return values(entry) * x(columns(entry));
  }
  KOKKOS_FUNCTION void finish(int row, double sum) const { y(row) = sum; }

  KOKKOS_FUNCTION void operator()(std::int64_t row) const {
    double sum = 0;
    for (int entry = starts(row), end = starts(row + 1); entry < end; ++entry) sum += item(0, entry);
    y(row) = sum;
  }
};

}  // namespace glinda::sparse
