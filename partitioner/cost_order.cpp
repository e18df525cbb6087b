#include "partitioner/cost_order.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

namespace glinda {
namespace {

/// Negative costs and NaNs count as 0, and infinite ones as merely huge. Each line is one vector instruction.
float usable(float cost) {
  cost = cost > 0 ? cost : 0;
  return cost < 1e30F ? cost : 1e30F;
}

/// A float's exponent and first five bits: it rises with the cost, and tells whole numbers up to 64 apart.
int magnitude(float cost) { return std::bit_cast<std::int32_t>(usable(cost)) >> 18; }

struct Totals {
  float sum = 0;
  float largest = 0;
};

/// Keeps several partial results, so that it vectorises.
Totals totals_of(std::span<const float> costs) {
  constexpr std::size_t lanes = 16;
  std::array<float, lanes> sums{};
  std::array<float, lanes> largest{};
  const auto add = [&](std::size_t count) {
#pragma omp simd
    for (std::size_t i = 0; i < count; ++i) {
      const float cost = usable(costs[i]);
      sums[i] += cost;
      largest[i] = cost > largest[i] ? cost : largest[i];
    }
  };
  for (; costs.size() >= lanes; costs = costs.subspan(lanes)) add(lanes);
  add(costs.size());
  return {std::reduce(sums.begin(), sums.end()), std::ranges::max(largest)};
}

}  // namespace

void sort_by_cost(std::span<const float> costs, std::uint16_t* order) {
  constexpr int buckets = 24 * 32;  // 24 octaves below the costliest element.
  constexpr std::size_t narrow_window = 512;
  const int lowest = magnitude(totals_of(costs).largest) - (buckets - 1);
  const std::size_t size = costs.size();
  std::array<std::int16_t, max_window> keys;
  for (std::size_t i = 0; i < size; ++i)
    keys[i] = static_cast<std::int16_t>(std::max(magnitude(costs[i]) - lowest, 0));
  std::array<std::uint32_t, buckets> starts{};
  for (std::size_t i = 0; i < size; ++i) ++starts[keys[i]];
  // A narrow window is for loops that are bound by memory. Its costliest few form no runs, and left in index
  // order they are at least read front to back.
  const std::size_t tail = size <= narrow_window ? size / 8 : 0;
  std::int16_t last = buckets - 1;
  for (; last > 0 && starts[last - 1] < 16 && starts[last - 1] + starts[last] <= tail; --last)
    starts[last - 1] += starts[last];
  std::exclusive_scan(starts.begin(), starts.begin() + last + 1, starts.begin(), 0U);
  for (std::size_t i = 0; i < size; ++i)
    order[starts[std::min(keys[i], last)]++] = static_cast<std::uint16_t>(i);
}

void summarize_costs(std::span<const float> costs, std::int64_t first, std::vector<Segment>& out) {
  const auto add = [&](std::size_t begin, std::size_t end) {
    const Totals totals = totals_of(costs.subspan(begin, end - begin));
    const Range range{first + static_cast<std::int64_t>(begin), first + static_cast<std::int64_t>(end)};
    if (end > begin) out.push_back({range, totals.sum / static_cast<double>(end - begin)});
    return totals;
  };
  const Totals all = add(0, costs.size());
  if (all.largest <= all.sum / 4) return;
  out.pop_back();
  const auto peak = static_cast<std::size_t>(std::ranges::find(costs, all.largest, usable) - costs.begin());
  add(0, peak);
  add(peak, peak + 1);
  add(peak + 1, costs.size());
}

}  // namespace glinda
