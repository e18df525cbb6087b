#pragma once

// Loops that Kokkos schedules itself: team loops, and all that stay on a GPU. Glinda varies their policies.
// `launch(name, policy)` makes the Kokkos call.

#include <string>
#include <string_view>

#include "glinda/detail/dispatch.hpp"

namespace glinda::detail {

template <class Policy, class Run>
void run_forms(Site& site, std::string_view label, const Policy& policy, std::int64_t size,
               std::span<const Form> forms, const Run& run_form, CostHints costs = {}) {
  const auto& instance = policy.space();
  if (size <= 0 || is_nested()) return run_form(std::string(label), 0, nullptr);
  constexpr bool on_gpu = is_gpu<typename Policy::execution_space>;
  run(FormLoop{site, label, size, on_gpu ? 1 : static_cast<int>(instance.concurrency()), forms, run_form,
               on_gpu ? &instance : nullptr, costs});
}

template <class Policy, class Schedule>
using ScheduledTeams =
    Retraited<Kokkos::TeamPolicy, Policy, Kokkos::Schedule<Schedule>, typename Policy::launch_bounds>;

template <class Policy, class Launch>
void tune_host_teams(Site& site, std::string_view label, const Policy& policy, const Launch& launch) {
  run_forms(site, label, policy, policy.league_size(), team_forms,
            [&](const std::string& name, int form, const void*) {
              if (form == 0) return launch(name, policy);
              ScheduledTeams<Policy, Kokkos::Dynamic> dynamic(policy);
              launch(name, form == 1 ? dynamic : dynamic.set_chunk_size(1));
            });
}

/// Kokkos sizes AUTO teams, and the blocks of a reduction, to fit the launch bounds.
template <template <class...> class Family, class Policy, class Launch>
void tune_gpu_bounds(Site& site, std::string_view label, const Policy& policy, std::int64_t size,
                     const Launch& launch) {
  using Bounded = Retraited<Family, Policy, typename Policy::schedule_type,
                            Kokkos::LaunchBounds<gpu_bounded_forms[1].block, 0>>;
  run_forms(site, label, policy, size, gpu_bounded_forms,
            [&](const std::string& name, int form, const void*) {
              form == 0 ? launch(name, policy) : launch(name, Bounded(policy));
            });
}

template <class Policy, class Launch>
void tune_gpu_tiles(Site& site, std::string_view label, const Policy& policy, const Launch& launch) {
  using Domain = TileDomain<Policy>;
  run_forms(site, label, policy, Domain(policy).size, gpu_tile_forms,
            [&](const std::string& name, int form, const void*) {
              if (form == 0) return launch(name, policy);
              // 128 threads always fit. Kokkos maps the last of three dimensions to z, which takes at
              // most 64.
              typename Policy::tile_type tile;
              for (int level = 0; level < Policy::rank; ++level) tile[level] = 1;
              tile[Domain::dimension(0)] = form == 1 ? 64 : 16;
              tile[Domain::dimension(1)] = form == 1 ? 2 : 8;
              launch(name, Policy(policy.space(), policy.m_lower, policy.m_upper, tile));
            });
}

/// Any policy that Glinda's own workers do not run.
template <class Policy, class Launch>
void tune_policy(Site& site, std::string_view label, const Policy& policy, const Launch& launch) {
  using Space = typename Policy::execution_space;
  // Launch bounds that the user has set may be there for a reason that no timing shows.
  constexpr bool free_on_gpu =
      is_gpu<Space> && std::is_same_v<typename Policy::launch_bounds, Kokkos::LaunchBounds<>>;
  if constexpr (is_team<Policy> && is_host<Space>) {
    return tune_host_teams(site, label, policy, launch);
  } else if constexpr (is_team<Policy> && free_on_gpu) {
    const bool is_auto = policy.team_size() < 0;
    if (is_auto)
      return tune_gpu_bounds<Kokkos::TeamPolicy>(site, label, policy, policy.league_size(), launch);
  } else if constexpr (is_range<Policy> && free_on_gpu) {
    return tune_gpu_bounds<Kokkos::RangePolicy>(
        site, label, policy, RangeDomain<typename Policy::member_type, false>(policy).size, launch);
  } else if constexpr (is_md_range<Policy> && free_on_gpu) {
    return tune_gpu_tiles(site, label, policy, launch);
  }
  launch(std::string(label), policy);
}

}  // namespace glinda::detail
