#pragma once

#include <string>
#include <string_view>

#include "glinda/detail/dispatch.hpp"
#include "glinda/detail/kokkos_forms.hpp"
#include "glinda/detail/reduce_jobs.hpp"
#include "glinda/detail/reduction.hpp"

namespace glinda {
namespace detail {

template <bool ordered>
struct ReduceCall {};

template <class Part, class Body, class Reduction>
void reduce_unordered(std::string_view label, const Part& part, const Body& body,
                      const Reduction& reduction) {
  using Domain = decltype(domain_of(part));
  UnorderedReduceJob<Domain, Reducing<Reduction, Body>> job{
      domain_of(part), {reduction, uncounted_copy(body)}, {}};
  const std::int64_t count = (is_nested() ? nested_threads() : host_instance(part).concurrency()) + 1;
  const Scratch scratch(count * job.reducer.padded_bytes());
  job.values = {scratch.data(), job.reducer.padded_bytes()};
  for (std::int64_t i = 0; i < count; ++i) job.reducer.init(job.values[i]);
  dispatch({site_for<ReduceCall<false>, Part, Body>(), label, job.domain.size, Domain::forms}, part, body,
           job);
  job.reducer.conclude(job.values, count);
}

template <class Part, class Body, class Reduction>
void reduce_ordered(std::string_view label, const Part& part, const Body& body, const Reduction& reduction) {
  using Domain = decltype(domain_of(part));
  const Domain domain = domain_of(part);
  const std::size_t bytes = reduction.cells() * sizeof(typename Reduction::Cell);
  // Short leaves let a sum's additions overlap. Branches gain nothing from them.
  constexpr std::int64_t least_leaf =
      std::max<std::int64_t>(Domain::least_leaf, BestOf<Reduction>::has_place ? 64 : 1);
  const ReductionTree tree(domain.size, bytes, least_leaf);
  const std::size_t values_at =
      (tree.groups * sizeof(std::int64_t) / cache_line_bytes + 1) * cache_line_bytes;
  const Scratch scratch(values_at + (tree.groups + 1 + tree.leaves) * bytes);
  const OrderedReduceJob<Domain, Reducing<Reduction, Body>> job{
      domain,
      {reduction, uncounted_copy(body)},
      tree,
      reinterpret_cast<std::int64_t*>(scratch.data()),
      {scratch.data() + values_at, bytes},
      {scratch.data() + values_at + (tree.groups + 1) * bytes, bytes}};
  dispatch({site_for<ReduceCall<true>, Part, Body>(), label, tree.leaves, Domain::forms.first(1)}, part, body,
           job, tree.leaf_size);
  job.conclude();
}

template <class Policy, class Body, class Reduction>
void reduce_teams_ordered(Site& site, std::string_view label, const Policy& policy, const Body& body,
                          const Reduction& reduction) {
  using Reducer = Reducing<Reduction, Body>;
  TeamChunks<Reducer, Body> chunks{{reduction, body}, {}, 0};
  // Neighbouring chunks mostly go to one thread, but the ranks of a team never do.
  const std::size_t stride =
      policy.team_size() > 1 ? chunks.reducer.padded_bytes() : chunks.reducer.value_bytes();
  const auto max_chunks = std::clamp<std::size_t>((std::size_t{16} << 20U) / (stride + 1), 16, 512);
  const auto last_team = static_cast<std::size_t>(std::max(policy.league_size() - 1, 0));
  chunks.chunk_shift = static_cast<int>(std::bit_width(last_team / max_chunks));
  const auto count = static_cast<std::int64_t>((last_team >> chunks.chunk_shift) + 1) * policy.team_size();
  const Scratch scratch(count * stride);
  chunks.values = {scratch.data(), stride};
  if (policy.league_size() > 0) {
    const auto run_form = [&](const std::string& name, int form, const void*) {
      const int chunk = 1 << chunks.chunk_shift;
      if (form == 0 && static_teams_keep_chunks) {
        Kokkos::parallel_for(name, ScheduledTeams<Policy, Kokkos::Static>(policy).set_chunk_size(chunk),
                             chunks);
      } else {
        Kokkos::parallel_for(name, ScheduledTeams<Policy, Kokkos::Dynamic>(policy).set_chunk_size(chunk),
                             chunks);
      }
    };
    run_forms(site, label, policy, policy.league_size(), std::span(team_forms).first(2), run_form);
  } else {
    chunks.reducer.init(chunks.values[0]);
  }
  chunks.reducer.conclude(chunks.values, policy.league_size() > 0 ? count : 1);
}

template <class Part, class Body, class... Results>
void run_reduce(std::string_view label, const Part& part, const Body& body, Results&... results) {
  using Policy = typename Part::policy_type;
  const auto launch = [&](const std::string& name, const auto& policy) {
    Kokkos::parallel_reduce(name, policy, body, results...);
  };
  if (runs_plain<Part>(label)) return launch(std::string(label), part.policy);
  constexpr bool host_teams = is_team<Policy> && is_host<typename Part::execution_space>;
  if constexpr (sizeof...(Results) == 0) {
    launch(std::string(label), part.policy);
  } else if constexpr (is_ours<Part> || host_teams) {
    const auto reduction = make_reduction<typename Policy::work_tag, Body>(body, results...);
    constexpr bool ordered = !Part::is_any_order && !decltype(reduction)::is_exact;
    if constexpr (host_teams && ordered) {
      reduce_teams_ordered(site_for<ReduceCall<true>, Part, Body>(), label, with_team_size(part.policy), body,
                           reduction);
    } else if constexpr (host_teams) {
      tune_policy(site_for<ReduceCall<false>, Part, Body>(), label, part.policy, launch);
    } else if constexpr (!ordered) {
      reduce_unordered(label, part, body, reduction);
    } else if constexpr (Part::is_anywhere) {
      has_accelerator() ? reduce_unordered(label, part, body, reduction)
                        : reduce_ordered(label, part, body, reduction);
    } else {
      reduce_ordered(label, part, body, reduction);
    }
  } else {
    tune_policy(site_for<ReduceCall<false>, Part, Body>(), label, part.policy, launch);
  }
}

}  // namespace detail

namespace calls {

/// Kokkos::parallel_reduce, tuned. `range` is a count, a Kokkos policy, or glinda::partition(...).
/// On the host, the result has the same bits whatever the plan and the number of threads.
template <detail::TopLevel Range, class Body, class... Results>
void parallel_reduce(std::string_view label, const Range& range, const Body& body, Results&&... results) {
  detail::run_reduce(label, detail::as_partition<Body>(label, range), body, results...);
}

template <detail::TopLevel Range, class Body, class... Results>
void parallel_reduce(const Range& range, const Body& body, Results&&... results) {
  glinda::parallel_reduce(std::string_view(), range, body, results...);
}

/// TeamThreadRange and its kin go straight to Kokkos.
template <detail::NestedRange Range, class Body, class... Results>
KOKKOS_FORCEINLINE_FUNCTION void parallel_reduce(const Range& range, const Body& body, Results&&... results) {
  Kokkos::parallel_reduce(range, body, static_cast<Results&&>(results)...);
}

}  // namespace calls
}  // namespace glinda
