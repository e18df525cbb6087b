#pragma once

#include <memory>

#include "glinda/detail/declaration.hpp"
#include "glinda/mpi/kokkos_services.hpp"
#include "profiler/cost_profile.hpp"

namespace glinda::detail {

std::size_t row_bytes(const Declaration& memory);

/// Some rows of an array as MPI wants them: on the host, and one after another. That is the array itself if
/// it is already so, and else a copy.
class Staging {
 public:
  /// For the rows of `elements`, in an array whose first row is that of `first_element`.
  Staging(const Declaration& memory, std::int64_t first_element, Range elements,
          const KokkosServices& kokkos);

  std::byte* at(std::int64_t element) const { return rows_ + (element - first_staged_) * row_bytes_; }

  /// From the array.
  void load(Range elements) const;
  /// To the array.
  void store(Range elements) const;

 private:
  void copy(Range elements, bool stores) const;
  /// Copies one cell of each row. `column` is the array's cell of the first, and `staged` its copy.
  void copy_column(std::byte* column, std::byte* staged, std::int64_t count, bool stores) const;

  Declaration memory_;
  std::int64_t first_element_;
  std::int64_t first_staged_;
  KokkosServices kokkos_;
  std::size_t row_bytes_;
  std::unique_ptr<std::byte[]> copy_;
  std::byte* rows_ = nullptr;
};

}  // namespace glinda::detail
