#pragma once

// The boundary between the templates that see a user's functor and the compiled runtime.

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <typeinfo>

#include "glinda/detail/function_ref.hpp"
#include "glinda/detail/worker.hpp"

namespace glinda::detail {

class Offload;
class Tuner;

/// The order in which a GPU's threads take elements.
enum class Order : std::uint8_t { forward, reversed, interleaved };

/// One of a loop's own implementations. The tuner picks among them by measurement.
struct Form {
  const char* name = "";
  /// If not 0, elements run sorted by their cost hint within windows of this many.
  int window = 0;
  /// Threads in a GPU block; 0 leaves the choice to Kokkos.
  int block = 0;
  Order order = Order::forward;
  /// A GPU thread that ends a stepped element starts another.
  bool refill = false;
  /// The GPU threads that share one element's items.
  int lanes = 1;
  /// It gives positions a meaning of its own, or ignores them, and so cannot share a call with another
  /// device.
  bool unsplittable = false;
  /// It runs the whole loop on threads that it starts itself.
  bool own_threads = false;
  /// The nearest to what Kokkos does, where that is not the first form.
  bool plain = false;
  /// Seldom the best, and so tried only by an offline search.
  bool offline = false;
};

/// One kind of call with one functor type, on one thread.
struct Site {
  const std::type_info* identity;
  const std::type_info* functor;
  const char* compiler;
  /// The tuner of the latest call, which spares most calls a look-up.
  Tuner* tuner = nullptr;
  std::uint64_t generation = 0;
};

template <class... Parts>
struct Identity {};

// Code built for other vectors, or without optimisation, wants other plans.
#if !defined(__OPTIMIZE__)
#define GLINDA_CODE_KIND " unoptimised"
#elif defined(__AVX512F__)
#define GLINDA_CODE_KIND " avx512"
#elif defined(__AVX2__)
#define GLINDA_CODE_KIND " avx2"
#else
#define GLINDA_CODE_KIND ""
#endif

template <class Functor, class... Parts>
Site& site_of() {
  thread_local Site site{&typeid(Identity<Functor, Parts...>), &typeid(Functor),
                         __VERSION__ GLINDA_CODE_KIND};
  return site;
}

/// Writes the cost hints of positions [begin, end).
using CostHints = FunctionRef<void(std::int64_t begin, std::int64_t end, float* costs)>;

/// One call whose positions [0, size) Glinda hands to its own workers.
struct Loop {
  Site& site;
  std::string_view label;
  std::int64_t size = 0;
  std::span<const Form> forms;
  /// Forms are lanes and scalar, and workers count steps.
  bool stepped = false;
  /// The call comes from inside a kernel.
  bool nested = false;
  int threads = 1;
  FunctionRef<void(Worker&)> work;
  /// Calls `worker` with 0 to count - 1 in one Kokkos kernel.
  FunctionRef<void(const std::string& name, int count, FunctionRef<void(int)> worker)> launch;
  CostHints costs;
  /// Set for anywhere() loops.
  Offload* offload = nullptr;
};

/// One call that Kokkos schedules itself. Glinda only picks its form.
struct FormLoop {
  Site& site;
  std::string_view label;
  std::int64_t size = 0;
  int threads = 1;
  std::span<const Form> forms;
  /// `order` is in device memory, and null unless the form is cost-sorted.
  FunctionRef<void(const std::string& name, int form, const std::uint16_t* order)> run;
  /// The Kokkos::Cuda instance of an asynchronous loop, which is timed by events.
  const void* gpu = nullptr;
  /// Runs on the GPU, into pinned memory.
  CostHints costs;
};

/// False under GLINDA_MODE=off. Throws Error if Kokkos is not initialised or a setting is wrong.
bool tuning_enabled(std::string_view label);
/// True if anywhere() loops share their elements with an accelerator.
bool has_accelerator();
/// True if there is an accelerator, and none is emulated.
bool accelerator_is_gpu();
/// True on a thread that is running elements for Glinda.
bool inside_worker();
/// How many workers a call from inside a kernel may get: 1, unless it is a Pool's task.
int nested_threads();

void run(const Loop& loop);
void run(const FormLoop& loop);

}  // namespace glinda::detail
