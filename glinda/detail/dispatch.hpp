#pragma once

// Hands a job to the runtime. A job is a user's body with its domain, and is called with each host Worker.
// For anywhere() it also has device_forms, launch(DeviceLaunch) and, if a reduction, absorb().

#include <optional>
#include <string>
#include <string_view>

#include "glinda/detail/device_kernels.hpp"
#include "glinda/detail/loop.hpp"
#include "glinda/detail/range_domain.hpp"
#include "glinda/detail/tile_domain.hpp"
#include "glinda/partition.hpp"

namespace glinda::detail {

/// True if Glinda's own workers run the loop. Otherwise Kokkos schedules it.
template <class Part>
inline constexpr bool is_ours =
    (is_range<typename Part::policy_type> ||
     is_md_range<typename Part::policy_type>)&&(is_host<typename Part::execution_space> ||
                                                (Part::is_anywhere &&
                                                 is_gpu<typename Part::execution_space>));

/// True if the call is to be Kokkos's own. With a GPU, an anywhere() loop's data may still need moving.
template <class Part>
bool runs_plain(std::string_view label) {
  return !tuning_enabled(label) && !(Part::is_anywhere && gpu_build);
}

/// A loop's identity is its functor and all about its policy that changes which variants it has.
template <class Call, class Part, class Body>
Site& site_for() {
  using Policy = typename Part::policy_type;
  using Kind = std::integer_sequence<bool, is_md_range<Policy>, is_team<Policy>, Part::has_hint,
                                     Part::is_anywhere, Part::is_any_order>;
  return site_of<Body, typename Policy::work_tag, Call, typename Part::execution_space, Kind>();
}

inline bool is_nested() { return inside_host_kernel() || inside_worker(); }

template <class Part>
auto domain_of(const Part& part) {
  using Policy = typename Part::policy_type;
  if constexpr (is_md_range<Policy>) {
    return TileDomain<Policy>(part.policy);
  } else {
    return RangeDomain<typename Policy::member_type, Part::has_hint>(part.policy);
  }
}

template <class Part>
decltype(auto) host_instance(const Part& part) {
  if constexpr (is_host<typename Part::execution_space>) {
    return part.policy.space();
  } else {
    return Kokkos::DefaultHostExecutionSpace();
  }
}

struct WorkerKernel {
  FunctionRef<void(int)> worker;

  void operator()(int index) const { worker(index); }
};

template <class Space>
void launch_kernel(const Space& instance, const std::string& name, int count, FunctionRef<void(int)> worker) {
  using Workers = Kokkos::RangePolicy<Space, Kokkos::IndexType<int>>;
  Kokkos::parallel_for(name, Workers(instance, 0, count).set_chunk_size(1), WorkerKernel{worker});
}

/// Does not depend on the body, and so is compiled once for all of a file's loops.
template <class Space>
GLINDA_NOINLINE void run_on(const Space& instance, Loop& loop) {
  const auto launch = [&instance](const std::string& name, int count, FunctionRef<void(int)> worker) {
    launch_kernel(instance, name, count, worker);
  };
  loop.nested = is_nested();
  loop.threads = loop.nested ? nested_threads() : static_cast<int>(instance.concurrency());
  loop.launch = launch;
  run(loop);
}

template <class Part, class Body, class Job>
class Offloaded final : public Offload {
 public:
  Offloaded(const Part& part, const Body& body, const Job& job) : part_(part), body_(body), job_(job) {
    if constexpr (has_device_side) forms = job.device_forms();
    first_index = static_cast<std::int64_t>(part.policy.begin());
    elements = job.domain.size;
    if constexpr (requires { job.partial_bytes(); }) partial_bytes = job.partial_bytes();
    absorbs = is_reduction;
  }

  void wait_for_earlier_work() const override {
    if constexpr (is_gpu<typename Part::execution_space>)
      fence(part_.policy.space(), "glinda: earlier work on the policy's instance");
  }

  // The user's own body, because the job's copy holds no references that could be retained.
  void declare_body(Binder& binder) const override {
    if constexpr (std::is_same_v<Body, Declares>) {
      body_(binder);
    } else {
      binder.copy(body_);
    }
  }
  void declare_hint(Binder& binder) const override {
    // Without a hint of the user's, any costs come from the body itself.
    Part::has_hint ? void(binder.copy(part_.hint)) : declare_body(binder);
  }
  void bind_host(Binder& binder) override { on_host_.emplace(binder.copy(job_)); }
  void launch([[maybe_unused]] const DeviceLaunch& launch, [[maybe_unused]] Binder& binder) const override {
    if constexpr (has_device_side) binder.copy(job_).launch(launch);
  }

  void absorb([[maybe_unused]] const std::byte* partials,
              [[maybe_unused]] std::int64_t count) const override {
    if constexpr (is_reduction) job_.absorb(partials, count);
  }

  void operator()(Worker& worker) const { (on_host_ ? *on_host_ : job_)(worker); }

 private:
  /// A reproducible reduction runs on the host alone, but may still need its data fetched.
  static constexpr bool has_device_side = requires(const Job& job) { job.device_forms(); };

  static constexpr bool is_reduction = requires { &Job::absorb; };

  const Part& part_;
  const Body& body_;
  const Job& job_;
  std::optional<Job> on_host_;
};

template <class Part, class Body, class Job>
void run_job(Loop& loop, const Part& part, [[maybe_unused]] const Body& body, const Job& job) {
  if constexpr (Part::is_anywhere) {
    Offloaded<Part, Body, Job> offloaded(part, body, job);
    loop.offload = &offloaded;
    loop.work = offloaded;
    run_on(host_instance(part), loop);
  } else {
    loop.work = job;
    run_on(host_instance(part), loop);
  }
}

/// Each of the job's positions stands for `each` elements.
template <class Part, class Body, class Job>
void dispatch(Loop&& loop, const Part& part, const Body& body, const Job& job,
              [[maybe_unused]] std::int64_t each = 1) {
  if constexpr (Part::has_hint) {
    const auto costs = [&](std::int64_t begin, std::int64_t end, float* out) {
      const auto cost = [&](std::int64_t i) { return static_cast<float>(part.hint(job.domain.index(i))); };
      if (each == 1) {
        for (std::int64_t i = begin; i < end; ++i) out[i - begin] = cost(i);
        return;
      }
      for (std::int64_t i = begin; i < end; ++i) {
        out[i - begin] = 0;
        for (std::int64_t j = i * each; j < std::min((i + 1) * each, job.domain.size); ++j)
          out[i - begin] += cost(j);
      }
    };
    loop.costs = costs;
    run_job(loop, part, body, job);
  } else {
    run_job(loop, part, body, job);
  }
}

}  // namespace glinda::detail
