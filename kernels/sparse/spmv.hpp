#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "kernels/sparse/matrix.hpp"

namespace glinda::sparse {

/// Who runs a kernel: Glinda, or a plain Kokkos loop on the host, for comparison.
enum class Engine { glinda, kokkos };

/// Products with one matrix, which must outlive this. Kokkos must be initialised for as long as this lives.
class Spmv {
 public:
  /// The loop that chooses between compressed rows and slices, for glinda::explain().
  static constexpr std::string_view label = "spmv";

  explicit Spmv(const Matrix& matrix);
  Spmv(const Spmv&) = delete;
  Spmv& operator=(const Spmv&) = delete;
  ~Spmv();

  /// y = A x. The sliced layout is made by the first product that tries it.
  void multiply(std::span<const double> x, std::span<double> y, Engine engine = Engine::glinda);

 private:
  struct Data;
  std::unique_ptr<Data> data_;
};

}  // namespace glinda::sparse
