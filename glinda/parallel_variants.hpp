#pragma once

#include <array>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "glinda/detail/variant_list.hpp"
#include "glinda/parallel_for.hpp"

namespace glinda {

/// One of several implementations of a loop. Its name must be the same in every call.
template <detail::VariantKind kind_, class Function>
struct Implementation {
  static constexpr detail::VariantKind kind = kind_;

  std::string_view name;
  Function function;
};

/// `body(i)` runs element i, on any device that the loop may use.
template <class Body>
Implementation<detail::VariantKind::each, Body> each(std::string_view name, const Body& body) {
  return {name, body};
}

/// `function(begin, end)` runs those elements on the host thread that calls it. Several threads call it at
/// once.
template <class Function>
Implementation<detail::VariantKind::ranges, Function> ranges(std::string_view name,
                                                             const Function& function) {
  return {name, function};
}

/// `function()` runs the whole loop on the host, and may start threads or kernels of its own.
template <class Function>
Implementation<detail::VariantKind::on_host, Function> on_host(std::string_view name,
                                                               const Function& function) {
  return {name, function};
}

/// `function(instance)` queues the whole loop on that Kokkos::Cuda instance. Without CUDA it is never called.
template <class Function>
Implementation<detail::VariantKind::on_gpu, Function> on_gpu(std::string_view name,
                                                             const Function& function) {
  return {name, function};
}

namespace detail {

struct VariantsCall {};

/// Runs `body` for the elements of one cost class, or for all if there is no threshold.
template <class Body, class Hint>
struct ClassBody {
  Body body;
  Hint hint;
  float threshold;
  bool all;
  bool costly;

  template <class Index>
  KOKKOS_FUNCTION void operator()(Index i) const {
    if constexpr (!std::is_same_v<Hint, NoHint>) {
      if (!all && (static_cast<float>(hint(i)) > threshold) != costly) return;
    }
    body(i);
  }
};

/// Not inlined, so that no variant's loop competes with the others' for registers.
template <class Domain, class Variant>
GLINDA_NOINLINE void run_on_host(const Domain& domain, const Variant& variant,
                                 [[maybe_unused]] std::int64_t begin, [[maybe_unused]] std::int64_t end) {
  if constexpr (Variant::kind == VariantKind::each)
    domain.in_order(begin, end, [&variant](const auto& loop) { loop(variant.function); });
  if constexpr (Variant::kind == VariantKind::ranges)
    variant.function(domain.index(begin), domain.index(end));
  if constexpr (Variant::kind == VariantKind::on_host) variant.function();
}

template <class Domain, class Hint, bool by_class, class... Variants>
struct VariantsJob {
  Domain domain;
  Hint hint;
  std::tuple<Variants...> variants;
  const VariantForms* forms;
  /// The job whose hint still points at the user's own memory.
  const VariantsJob* original = this;

  template <class Visit>
  void visit(int number, const Visit& function) const {
    std::apply([&](const auto&... variant) { ((number-- == 0 ? function(variant) : void()), ...); },
               variants);
  }

  float cost([[maybe_unused]] std::int64_t position) const {
    if constexpr (by_class) {
      return static_cast<float>(hint(domain.index(position)));
    } else {
      return 0;
    }
  }

  float threshold(VariantForms::Pick pick) const {
    return pick.cheap == pick.costly
               ? 0
               : costly_above(domain.size, [this](std::int64_t position) { return cost(position); });
  }

  float threshold_for_device(VariantForms::Pick pick) const {
    return host_can_reach([this](Binder& binder) { binder.copy(hint); }) ? threshold(pick) : 0;
  }

  void operator()(Worker& worker) const {
    const VariantForms::Pick pick = forms->host_pick(worker.form);
    const auto is_costly = [this, limit = threshold(pick)](std::int64_t position) {
      return cost(position) > limit;
    };
    while (const Claim claim = worker.next()) {
      for (std::int64_t begin = claim.begin, end = 0; begin < claim.end; begin = end) {
        const bool costly = pick.cheap != pick.costly && is_costly(begin);
        end = pick.cheap == pick.costly ? claim.end : begin + 1;
        while (end < claim.end && is_costly(end) == costly) ++end;
        visit(costly ? pick.costly : pick.cheap,
              [&](const auto& variant) { run_on_host(domain, variant, begin, end); });
      }
    }
  }

  std::span<const Form> device_forms() const { return forms->device_forms(accelerator_is_gpu()); }

  template <class Variant>
  void launch_one(const DeviceLaunch& launch, [[maybe_unused]] const Variant& variant,
                  [[maybe_unused]] VariantForms::Pick pick, [[maybe_unused]] bool costly) const {
    if constexpr (Variant::kind == VariantKind::each) {
      using Body = ClassBody<decltype(variant.function), Hint>;
      launch_threads(
          launch, launch.work.items,
          ForKernel<void, Domain, Body>{domain,
                                        {variant.function, hint, original->threshold_for_device(pick),
                                         pick.cheap == pick.costly, costly},
                                        launch.work,
                                        Order::forward});
    } else if constexpr (Variant::kind == VariantKind::on_gpu && gpu_build) {
      variant.function(*static_cast<const GpuSpace*>(launch.gpu));
    }
  }

  void launch(const DeviceLaunch& launch) const {
    const VariantForms::Pick pick = forms->device_pick(launch.form);

    visit(pick.costly, [&](const auto& variant) { launch_one(launch, variant, pick, true); });
    if (pick.cheap != pick.costly)
      visit(pick.cheap, [&](const auto& variant) { launch_one(launch, variant, pick, false); });
  }
};

template <class Part, class... Variants>
void run_variants(std::string_view label, const Part& part, const Variants&... variants) {
  static_assert(is_range<typename Part::policy_type>,
                "glinda::parallel_variants needs a count or a RangePolicy");
  static_assert(sizeof...(Variants) >= 1 && sizeof...(Variants) <= 8,
                "glinda::parallel_variants takes 1 to 8 variants");
  static_assert(!is_ours<Part> || ((Variants::kind != VariantKind::on_gpu) || ...),
                "one variant must run on the host");
  // Finding the classes reads the hints on the host, which a loop that has a GPU in play may not be able to.
  constexpr bool by_class = Part::has_hint && is_host<typename Part::execution_space>;
  // Never destroyed, because tuners point into it until Kokkos ends.
  static const VariantForms& forms =
      *new VariantForms(std::array{VariantName{Variants::kind, variants.name}...}, by_class);
  using Job = VariantsJob<decltype(domain_of(part)), decltype(part.hint), by_class, Variants...>;
  const Job job{domain_of(part), uncounted_copy(part.hint), {uncounted_copy(variants)...}, &forms};
  Site& site = site_for<VariantsCall, Part, Job>();
  if constexpr (is_ours<Part>) {
    const auto declare = [&](Binder& binder) { (binder.copy(variants), ..., binder.copy(part.hint)); };
    dispatch({site, label, job.domain.size, forms.host_forms()}, part, Declares(declare), job);
  } else {
    static_assert(((Variants::kind == VariantKind::each || Variants::kind == VariantKind::on_gpu) || ...),
                  "one variant must run on the GPU");
    const auto run_form = [&](const std::string& name, int form, const void*) {
      if (job.domain.size > 0)
        job.launch({name, forms.device_forms(true)[form], {.items = job.domain.size}, &part.policy.space()});
    };
    run_forms(site, label, part.policy, job.domain.size, forms.device_forms(true), run_form);
  }
}

}  // namespace detail

/// Runs a loop by whichever of its implementations is fastest: each(), ranges(), on_host() or on_gpu().
/// The host and the accelerator choose apart. With a cost hint, so do the cheap and the costly elements.
template <detail::TopLevel Range, class... Variants>
void parallel_variants(std::string_view label, const Range& range, const Variants&... variants) {
  detail::run_variants(label, detail::as_partition<void>(label, range), variants...);
}

/// Runs each implementation on the host, on copies of the data that it writes through handles, and describes
/// every result that differs from the first one's by more than `tolerance` times its largest value.
template <detail::TopLevel Range, class... Variants>
std::vector<std::string> check_variants(const Range& range, double tolerance, const Variants&... variants) {
  const auto domain = detail::domain_of(detail::as_partition<void>({}, range));
  const auto binder_of = [&domain](const auto& variant) {
    return [&](detail::Binder& binder, bool run) {
      const auto copy = binder.copy(variant);
      if (run) detail::run_on_host(domain, copy, 0, domain.size);
    };
  };
  return detail::check_variants(
      std::array{detail::CheckedVariant{{Variants::kind, variants.name}, binder_of(variants)}...}, tolerance);
}

}  // namespace glinda
