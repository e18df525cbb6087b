#pragma once

#include <cstddef>

namespace glinda::detail {

/// What the compiled part of glinda::mpi needs of Kokkos.
struct KokkosServices {
  int (*host_threads)();
  void (*fence)();
  void (*from_device)(std::byte* to, const std::byte* from, std::size_t bytes);
  void (*to_device)(std::byte* to, const std::byte* from, std::size_t bytes);
};

}  // namespace glinda::detail
