#pragma once

#include <string>
#include <string_view>

#include "glinda/detail/dispatch.hpp"
#include "glinda/detail/kokkos_forms.hpp"

namespace glinda {
namespace detail {

struct ForCall {};

template <class Tag, class Domain, class Body>
struct ForKernel {
  Domain domain;
  Body body;
  DeviceWork work;
  Order order;

  KOKKOS_FUNCTION void operator()(std::int64_t thread) const {
    call<Tag>(OnDevice<Body>{body}, enter_item(work, domain, item_of(thread, work.items, order)));
  }
};

template <class Tag, class Domain, class Body>
struct ForJob {
  Domain domain;
  Body body;

  void operator()(Worker& worker) const {
    while (const Claim claim = worker.next()) {
      domain.in_form(claim, worker, [this](const auto& loop) {
        loop([this](auto... indices) { call<Tag>(body, indices...); });
      });
    }
  }

  static std::span<const Form> device_forms() {
    return std::span(detail::device_forms)
        .first(detail::device_forms.size() - (Domain::forms.size() > 1 ? 0 : 1));
  }

  void launch(const DeviceLaunch& launch) const {
    launch_threads(launch, launch.work.items,
                   ForKernel<Tag, Domain, Body>{domain, body, launch.work, Order::forward});
  }
};

template <class Domain, class Hint>
struct HintKernel {
  Domain domain;
  Hint hint;
  float* costs;

  KOKKOS_FUNCTION void operator()(std::int64_t position) const {
    costs[position] = static_cast<float>(hint(domain.index(position)));
  }
};

/// A range that stays on its GPU, and stays asynchronous.
template <class Part, class Body>
void for_on_gpu(Site& site, std::string_view label, const Part& part, const Body& body) {
  const auto domain = domain_of(part);
  using Domain = std::decay_t<decltype(domain)>;
  const auto& instance = part.policy.space();
  const auto run_form = [&](const std::string& name, int number, const std::uint16_t* order) {
    const Form& form = gpu_range_forms[number];
    // A league's size is an int.
    if (number == 0 || domain.size >> 35 != 0) return Kokkos::parallel_for(name, part.policy, body);
    const DeviceWork work{.items = domain.size, .piece = {}, .order = order, .window = form.window};
    launch_blocks(
        name, instance, form.block, domain.size,
        ForKernel<typename Part::policy_type::work_tag, Domain, Body>{domain, body, work, form.order});
  };
  const auto costs = [&]([[maybe_unused]] std::int64_t begin, [[maybe_unused]] std::int64_t end,
                         [[maybe_unused]] float* out) {
    if constexpr (Part::has_hint) {
      using Range = Kokkos::RangePolicy<typename Part::execution_space, Kokkos::IndexType<std::int64_t>>;
      Kokkos::parallel_for("glinda: cost hints", Range(instance, begin, end),
                           HintKernel<Domain, decltype(part.hint)>{domain, part.hint, out});
      fence(instance, "glinda: cost hints");
    }
  };
  run_forms(site, label, part.policy, domain.size,
            std::span(gpu_range_forms).first(gpu_range_forms.size() - (Part::has_hint ? 0 : 1)), run_form,
            costs);
}

template <class Part, class Body>
void run_for(std::string_view label, const Part& part, const Body& body) {
  using Policy = typename Part::policy_type;
  using Tag = typename Policy::work_tag;
  [[maybe_unused]] const auto launch = [&body](const std::string& name, const auto& policy) {
    Kokkos::parallel_for(name, policy, body);
  };
  // With tuning off, the runtime runs equal blocks. That is Kokkos's static schedule, and saves compiling the
  // body twice.
  constexpr bool is_static = std::is_same_v<typename Policy::schedule_type::type, Kokkos::Static>;
  if constexpr (!(is_ours<Part> && is_range<Policy> && is_static)) {
    if (runs_plain<Part>(label)) return launch(std::string(label), part.policy);
  }
  Site& site = site_for<ForCall, Part, Body>();
  if constexpr (is_ours<Part>) {
    using Domain = decltype(domain_of(part));
    const ForJob<Tag, Domain, Body> job{domain_of(part), uncounted_copy(body)};
    dispatch({site, label, job.domain.size, Domain::forms}, part, body, job);
  } else if constexpr (is_range<Policy> && is_gpu<typename Part::execution_space>) {
    for_on_gpu(site, label, part, body);
  } else {
    tune_policy(site, label, part.policy, launch);
  }
}

}  // namespace detail

namespace calls {

/// Kokkos::parallel_for, tuned. `range` is a count, a Kokkos policy, or glinda::partition(...).
template <detail::TopLevel Range, class Body>
void parallel_for(std::string_view label, const Range& range, const Body& body) {
  detail::run_for(label, detail::as_partition<Body>(label, range), body);
}

/// Without a label, or with it last as in Kokkos 3.
template <detail::TopLevel Range, class Body>
void parallel_for(const Range& range, const Body& body, std::string_view label = {}) {
  glinda::parallel_for(label, range, body);
}

/// TeamThreadRange and its kin go straight to Kokkos.
template <detail::NestedRange Range, class Body>
KOKKOS_FORCEINLINE_FUNCTION void parallel_for(const Range& range, const Body& body) {
  Kokkos::parallel_for(range, body);
}

}  // namespace calls
}  // namespace glinda
