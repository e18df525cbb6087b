#include "glinda/runtime/cost_hints.hpp"

#include <algorithm>
#include <functional>
#include <string_view>
#include <vector>

#include "glinda/runtime/host_run.hpp"
#include "partitioner/cost_order.hpp"

namespace glinda::detail {
namespace {

/// Calls `visit(worker, first position, costs)` for each window of hints, on all the loop's threads.
template <class Visit>
void for_each_window(const Loop& loop, const std::string& name, std::int64_t window, const Visit& visit) {
  const std::int64_t windows = (loop.size + window - 1) / window;
  const int workers = windows < 4 ? 1 : loop.threads;
  launch_workers(loop, name + " (cost hints)", workers, [&](int worker) {
    std::vector<float> costs;
    for (auto i = stretch(worker, workers, windows); i < stretch(worker + 1, workers, windows); ++i) {
      const std::int64_t first = i * window;
      costs.resize(std::min(window, loop.size - first));
      loop.costs(first, first + std::ssize(costs), costs.data());

      visit(worker, first, costs);
    }
  });
}

/// Tells one input from another by its size and a few of its hints.
std::uint64_t fingerprint(const Loop& loop) {
  constexpr std::int64_t samples = 4;
  constexpr std::int64_t run = 4;
  std::array<float, samples * run> costs{};
  for (std::int64_t sample = 0; sample < samples; ++sample) {
    const std::int64_t first = loop.size / samples * sample;
    loop.costs(first, std::min(first + run, loop.size), &costs[sample * run]);
  }
  return std::hash<std::string_view>{}({reinterpret_cast<const char*>(costs.data()), sizeof(costs)}) +
         loop.size;
}

}  // namespace

CostProfile profile_from_hints(const Loop& loop, const std::string& name) {
  // Among more elements, one seldom outweighs the rest, and the pass would add a tenth to a call of tiny
  // ones.
  if (loop.size > std::int64_t{1} << 17) return {};
  const std::int64_t window = std::max<std::int64_t>(loop.size / 256, 4);
  std::vector<std::vector<Segment>> parts(loop.threads);
  for_each_window(loop, name, window, [&](int worker, std::int64_t first, std::span<const float> costs) {
    summarize_costs(costs, first, parts[worker]);
  });
  std::vector<Segment> segments;
  for (const auto& part : parts) segments.insert(segments.end(), part.begin(), part.end());
  // An element hinted to be free still takes time.
  const double floor = 0.1 * CostProfile(segments).load().work / static_cast<double>(loop.size);
  for (Segment& segment : segments) segment.cost += floor;
  return CostProfile(std::move(segments));
}

const std::uint16_t* CostOrders::find(const Loop& loop, const std::string& name, int window) {
  // The fingerprint misses an input that changes a little at a time, so an order is renewed now and then.
  constexpr int max_uses = 512;
  const std::uint64_t input = fingerprint(loop);
  auto* entry = std::ranges::find_if(entries_, [&](const Entry& candidate) {
    return candidate.input == input && candidate.window == window && candidate.size == loop.size;
  });
  if (entry == entries_.end()) {
    const auto has_input = [input](const Entry& other) { return other.input == input; };
    if (entries_.front().order && std::ranges::none_of(entries_, has_input) &&
        std::ranges::count(recent_inputs_, input) == 0) {
      std::shift_right(recent_inputs_.begin(), recent_inputs_.end(), 1);
      recent_inputs_.front() = input;
      return nullptr;
    }
    // Left untouched, so that each page is mapped by the worker that sorts into it.
    *--entry = {input, window, max_uses, loop.size,
                std::make_unique_for_overwrite<std::uint16_t[]>(loop.size)};
  }
  if (entry->uses++ == max_uses) {
    entry->uses = 0;
    for_each_window(loop, name, window, [entry](int, std::int64_t first, std::span<const float> costs) {
      sort_by_cost(costs, &entry->order[first]);
    });
  }
  std::rotate(entries_.begin(), entry, entry + 1);
  return entries_.front().order.get();
}

}  // namespace glinda::detail
