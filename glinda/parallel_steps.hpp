#pragma once

#include <string>
#include <string_view>

#include "glinda/detail/dispatch.hpp"
#include "glinda/detail/lanes.hpp"
#include "glinda/parallel_for.hpp"

namespace glinda {

/// A stepper as a plain loop body, which runs one element from start to finish.
template <class Stepper>
struct StepToEnd {
  Stepper stepper;

  template <class Index>
  KOKKOS_FUNCTION void operator()(Index index) const {
    auto state = stepper.start(index);
    while (stepper.step(state)) {
    }
    stepper.finish(index, state);
  }
};

namespace detail {

struct StepsCall {};

/// Each thread takes a new element when its own ends. One flat loop keeps a warp's threads stepping together.
template <class Domain, class Stepper>
struct RefillKernel {
  Domain domain;
  Stepper stepper;
  DeviceWork work;
  std::int64_t threads;

  KOKKOS_FUNCTION void operator()(std::int64_t thread) const {
    auto index = enter_item(work, domain, thread);
    auto state = stepper.start(index);
    while (true) {
      if (stepper.step(state)) continue;
      stepper.finish(index, state);
      const auto item =
          threads + static_cast<std::int64_t>(Kokkos::atomic_fetch_add(work.items_refilled, 1ULL));
      if (item >= work.items) return;
      index = enter_item(work, domain, item);
      state = stepper.start(index);
    }
  }
};

template <class Domain, class Stepper>
struct StepsJob {
  Domain domain;
  Stepper stepper;

  // The user's stepper, over positions.
  auto start(std::int64_t position) const { return stepper.start(domain.index(position)); }
  template <class State>
  GLINDA_ALWAYS_INLINE bool step(State& state) const {
    return stepper.step(state);
  }
  template <class State>
  void finish(std::int64_t position, const State& state) const {
    stepper.finish(domain.index(position), state);
  }

  void operator()(Worker& worker) const {
    if (worker.form == 0) return Lanes<StepsJob>(*this, worker).run();
    while (const Claim claim = worker.next()) step_singly(*this, worker, claim);
  }

  static std::span<const Form> device_forms() { return device_step_forms; }

  void launch(const DeviceLaunch& launch) const {
    const DeviceWork& work = launch.work;
    if (!launch.form.refill) {
      return launch_threads(
          launch, work.items,
          ForKernel<void, Domain, StepToEnd<Stepper>>{domain, {stepper}, work, Order::forward});
    }
    const std::int64_t threads = std::min(work.items, work.resident_threads);
    launch_threads(launch, threads, RefillKernel<Domain, Stepper>{domain, stepper, work, threads});
  }
};

template <class Part, class Stepper>
void run_steps(std::string_view label, const Part& part, const Stepper& stepper) {
  static_assert(is_range<typename Part::policy_type> && std::is_void_v<typename Part::policy_type::work_tag>,
                "glinda::parallel_steps needs a count or a RangePolicy without a work tag");
  if constexpr (is_ours<Part>) {
    if (runs_plain<Part>(label))
      return Kokkos::parallel_for(std::string(label), part.policy, StepToEnd<Stepper>{stepper});
    const StepsJob<decltype(domain_of(part)), Stepper> job{domain_of(part), uncounted_copy(stepper)};
    dispatch({site_for<StepsCall, Part, Stepper>(), label, job.domain.size, step_forms, true}, part, stepper,
             job);
  } else {
    run_for(label, part, StepToEnd<Stepper>{stepper});
  }
}

}  // namespace detail

/// Runs elements that each take an unknown number of steps. The stepper has three const members:
///
///     State start(Index i);                   // State is plain data
///     bool step(State& state);                // true while more steps are needed; called at least once
///     void finish(Index i, const State& s);   // the only one that may write to Views
///
/// Glinda runs it one element at a time, in SIMD lanes refilled as elements end, or in GPU warps.
template <detail::TopLevel Range, class Stepper>
void parallel_steps(std::string_view label, const Range& range, const Stepper& stepper) {
  detail::run_steps(label, detail::as_partition<Stepper>(label, range), stepper);
}

template <detail::TopLevel Range, class Stepper>
void parallel_steps(const Range& range, const Stepper& stepper) {
  glinda::parallel_steps({}, range, stepper);
}

}  // namespace glinda
