#pragma once

#include <algorithm>
#include <mutex>
#include <string_view>
#include <vector>

#include "glinda/detail/item_kernels.hpp"
#include "glinda/detail/kokkos_forms.hpp"

namespace glinda {
namespace detail {

struct ItemsCall {};

/// The parts of elements that the merge path has cut. The last worker to end joins them.
template <class Value>
struct SharedCarries {
  std::mutex mutex;
  std::vector<Carry<Value>> carries;
  int workers_done = 0;
};

template <class Domain, class Body>
struct ItemsJob : Items<Domain, Body> {
  using Value = typename Body::value_type;

  /// A loop of few elements still needs many positions, or its path could not be divided.
  static constexpr std::int64_t least_positions = 256;

  SharedCarries<Value>* shared;

  std::int64_t positions() const {
    return this->domain.size == 0 ? 0 : std::max(this->domain.size, least_positions);
  }

  void operator()(Worker& worker) const {
    const Form& form = item_forms[worker.form];
    if (form.unsplittable) return run_path_parts(worker);
    while (const Claim claim = worker.next()) {
      const std::int64_t end = std::min(claim.end, this->domain.size);
      if (form.plain) {
        run_elements<false>(claim.begin, end, [](std::int64_t position) { return position; });
      } else if (worker.order == nullptr) {
        run_elements<true>(claim.begin, end, [](std::int64_t position) { return position; });
      } else {
        // The positions past the last element are sorted in among the others.
        run_elements<true>(claim.begin, claim.end,
                           [this, order = worker.order, mask = -worker.window](std::int64_t position) {
                             const std::int64_t element = (position & mask) + order[position];
                             return element < this->domain.size ? element : -1;
                           });
      }
    }
  }

  template <bool wide, class ElementAt>
  GLINDA_NOINLINE void run_elements(std::int64_t first, std::int64_t last, ElementAt element_at) const {
    for (std::int64_t position = first; position < last; ++position) {
      const std::int64_t element = element_at(position);
      if (element < 0) continue;
      const std::int64_t begin = this->offset(element);
      const std::int64_t end = this->offset(element + 1);
      this->finish(element, wide ? this->fold_wide(element, begin, end) : this->fold(element, begin, end));
    }
  }

  void run_path_parts(Worker& worker) const {
    std::vector<Carry<Value>> own;
    while (const Claim claim = worker.next()) {
      Carry<Value> ends[2];
      this->run_path(claim.begin, claim.end, positions(), ends[0], ends[1]);
      std::copy_if(ends, ends + 2, std::back_inserter(own), [](const auto& end) { return end.element >= 0; });
    }
    const std::lock_guard lock(shared->mutex);
    auto& all = shared->carries;
    all.insert(all.end(), own.begin(), own.end());
    if (++shared->workers_done < worker.count) return;
    std::sort(all.begin(), all.end(), [](const auto& a, const auto& b) {
      return std::pair(a.element, a.first_item) < std::pair(b.element, b.first_item);
    });
    for (auto part = all.begin(); part != all.end();) {
      Carry<Value> whole = *part;
      while (++part != all.end() && part->element == whole.element) this->join(whole.value, part->value);
      this->finish(whole.element, whole.value);
    }
  }

  static std::span<const Form> device_forms() { return device_item_forms; }
  static std::size_t partial_bytes() { return 2 * sizeof(Carry<Value>); }
  void launch(const DeviceLaunch& launch) const { launch_items<Items<Domain, Body>>(launch, *this); }
};

template <class Part, class Body>
void run_items(std::string_view label, const Part& part, const Body& body) {
  static_assert(
      is_range<typename Part::policy_type> && !Part::has_hint,
      "glinda::parallel_items needs a count or a RangePolicy, and takes its costs from the offsets");
  using Domain = decltype(domain_of(part));
  Site& site = site_for<ItemsCall, Part, Body>();
  if constexpr (is_ours<Part>) {
    SharedCarries<typename Body::value_type> shared;
    const ItemsJob<Domain, Body> job{{domain_of(part), uncounted_copy(body)}, &shared};
    const auto costs = [&job](std::int64_t begin, std::int64_t end, float* out) {
      for (std::int64_t i = begin; i < end; ++i) {
        out[i - begin] = i < job.domain.size ? static_cast<float>(job.offset(i + 1) - job.offset(i)) : 0;
      }
    };
    Loop loop{site, label, job.positions(), item_forms};
    loop.costs = costs;
    run_job(loop, part, body, job);
  } else {
    static_assert(is_gpu<typename Part::execution_space>,
                  "glinda::parallel_items runs on the host and on CUDA");
    const Items<Domain, Body> items{domain_of(part), body};
    const auto run_form = [&](const std::string& name, int form, const void*) {
      if (items.domain.size > 0)
        launch_items({name, device_item_forms[form], {.items = items.domain.size}, &part.policy.space()},
                     items);
    };
    run_forms(site, label, part.policy, items.domain.size,
              std::span(device_item_forms).first(device_item_forms.size() - 1), run_form);
  }
}

}  // namespace detail

/// Runs elements that each consist of items, such as the rows of a sparse matrix. The body has:
///
///     using value_type = ...;
///     Integer offset(Index i);                   // i's items are offset(i) to offset(i + 1) - 1; never
///     falls value_type item(Index i, std::int64_t k);  // writes nothing void finish(Index i, const
///     value_type&);   // gets the sum of i's items, once
///
/// With init(value_type&) and join(value_type&, const value_type&), items are joined by those, in any order.
/// Glinda gives an element a thread, or several lanes, or divides all items evenly.
template <detail::TopLevel Range, class Body>
void parallel_items(std::string_view label, const Range& range, const Body& body) {
  detail::run_items(label, detail::as_partition<Body>(label, range), body);
}

}  // namespace glinda
