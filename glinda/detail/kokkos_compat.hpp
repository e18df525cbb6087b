#pragma once

// Every difference between Kokkos versions (3.4 to 5), backends and compilers is kept in this file.

#include <Kokkos_Core.hpp>
#include <type_traits>

#ifdef KOKKOS_ENABLE_OPENMP
#include <omp.h>
#endif

#ifdef KOKKOS_IF_ON_HOST
#define GLINDA_ON_HOST(code) KOKKOS_IF_ON_HOST((code))
#elif defined(__CUDA_ARCH__)
#define GLINDA_ON_HOST(code)
#else
#define GLINDA_ON_HOST(code) code
#endif

#define GLINDA_ALWAYS_INLINE __attribute__((always_inline)) inline
#define GLINDA_NOINLINE __attribute__((noinline))

// Jump threading turns several ?: on one condition back into branches, which then vectorise with a third more
// instructions, or not at all. Before GCC 12, the attribute would also reset the command line's options.
#if !defined(__clang__) && __GNUC__ >= 12
#define GLINDA_VECTOR_LOOP __attribute__((flatten, optimize("no-thread-jumps")))
#else
#define GLINDA_VECTOR_LOOP __attribute__((flatten))
#endif

#if defined(__CUDA_ARCH__) || !defined(_OPENMP)
#define GLINDA_SIMD
#else
#define GLINDA_SIMD _Pragma("omp simd")
#endif

#ifdef __CUDACC__
#define GLINDA_UNROLL
// For templates that both sides share: a loop that stays on the host may have a host-only functor.
#define GLINDA_MAY_CALL_HOST_CODE _Pragma("nv_exec_check_disable")
#else
#define GLINDA_MAY_CALL_HOST_CODE
#define GLINDA_UNROLL _Pragma("GCC unroll 128")
#endif

namespace glinda::detail {

#ifdef KOKKOS_ENABLE_CUDA
using GpuSpace = Kokkos::Cuda;
template <class Space>
inline constexpr bool is_gpu = std::is_same_v<Space, Kokkos::Cuda>;
#else
using GpuSpace = Kokkos::DefaultHostExecutionSpace;
template <class Space>
inline constexpr bool is_gpu = false;
#endif

inline constexpr bool gpu_build = is_gpu<GpuSpace>;
inline constexpr bool has_instances_on_other_gpus = KOKKOS_VERSION >= 40400;

/// True for host backends whose kernels have ended when the dispatch returns. HPX's have not.
template <class Space>
inline constexpr bool is_host = std::is_same_v<typename Space::memory_space, Kokkos::HostSpace>;
#ifdef KOKKOS_ENABLE_HPX
template <>
inline constexpr bool is_host<Kokkos::Experimental::HPX> = false;
#endif

/// Whether a static team schedule, like a dynamic one, never divides a chunk among teams.
#ifdef KOKKOS_ENABLE_THREADS
inline constexpr bool static_teams_keep_chunks = false;
#else
inline constexpr bool static_teams_keep_chunks = true;
#endif

/// A host TeamPolicy whose team_size() is known. The Threads backend leaves AUTO open until the launch.
template <class Policy>
decltype(auto) with_team_size(const Policy& policy) {
#ifdef KOKKOS_ENABLE_THREADS
  Policy sized = policy;
  if (policy.team_size() < 0) sized.impl_set_team_size(1);
  return sized;
#else
  return (policy);
#endif
}

/// Kokkos dropped in_parallel() in 4.3, so the backends are asked in their own ways.
inline bool inside_host_kernel() {
#if defined(KOKKOS_ENABLE_OPENMP)
  return omp_get_level() > 0;
#elif defined(KOKKOS_ENABLE_THREADS) && KOKKOS_VERSION >= 40300
  using Pool = Kokkos::Impl::ThreadsInternal;
  return !Pool::is_process() || Pool::get_thread(0)->state() == Kokkos::Impl::ThreadState::Active;
#elif defined(KOKKOS_ENABLE_THREADS)
  return Kokkos::Threads::in_parallel() != 0;
#else
  return false;
#endif
}

/// Views copied while this lives do not count references, as in the closure of any Kokkos kernel. Otherwise
/// each subview that a body takes would update a counter that all threads share.
class UncountedCopies {
 public:
  UncountedCopies() { Record::tracking_disable(); }
  UncountedCopies(const UncountedCopies&) = delete;
  UncountedCopies& operator=(const UncountedCopies&) = delete;
  ~UncountedCopies() {
    if (was_counting_) Record::tracking_enable();
  }

 private:
  using Record = Kokkos::Impl::SharedAllocationRecord<void, void>;
  bool was_counting_ = Record::tracking_enabled() != 0;
};

template <class Value>
Value uncounted_copy(const Value& value) {
  const UncountedCopies scope;
  return value;
}

/// Waits for one instance, never for all.
template <class Space>
void fence(const Space& instance, [[maybe_unused]] const char* reason) {
#if KOKKOS_VERSION >= 30500
  instance.fence(reason);
#else
  instance.fence();
#endif
}

}  // namespace glinda::detail
