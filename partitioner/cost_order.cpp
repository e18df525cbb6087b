#include "partitioner/cost_order.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

namespace glinda {
namespace {

/// A float's exponent and first five bits: it rises with the cost, and tells whole numbers up to 64 apart.
std::uint32_t magnitude(float cost) { return std::bit_cast<std::uint32_t>(cost) >> 18U; }

/// Costs that are not negative are ordered like their bits, and a maximum of integers vectorises.
float largest(std::span<const float> costs) {
  std::uint32_t bits = 0;
  for (const float cost : costs) bits = std::max(bits, std::bit_cast<std::uint32_t>(cost));
  return std::bit_cast<float>(bits);
}

}  // namespace

void sanitize_costs(std::span<float> costs) {
  for (float& cost : costs) cost = cost > 0 ? std::min(cost, 1e30F) : 0;
}

void sort_by_cost(std::span<const float> costs, std::uint16_t* order) {
  constexpr std::uint32_t buckets = 24 * 32;  // 24 octaves below the costliest element.
  const std::uint32_t top = magnitude(largest(costs));
  const auto bucket = [top](float cost) { return std::min(top - magnitude(cost), buckets - 1); };
  std::array<std::uint32_t, buckets> starts{};
  for (const float cost : costs) ++starts[bucket(cost)];
  std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0U);
  for (std::size_t i = 0; i < costs.size(); ++i)
    order[starts[bucket(costs[i])]++] = static_cast<std::uint16_t>(i);
}

void summarize_costs(std::span<const float> costs, std::int64_t first, std::vector<Segment>& out) {
  const auto add_mean = [&](std::size_t begin, std::size_t end) {
    if (begin == end) return;
    const double sum = std::reduce(costs.begin() + static_cast<std::ptrdiff_t>(begin),
                                   costs.begin() + static_cast<std::ptrdiff_t>(end), 0.0F);
    out.push_back({{first + static_cast<std::int64_t>(begin), first + static_cast<std::int64_t>(end)},
                   sum / static_cast<double>(end - begin)});
  };
  add_mean(0, costs.size());
  const float peak = largest(costs);
  if (costs.empty() || peak <= out.back().work() / 4) return;
  out.pop_back();
  const auto at = static_cast<std::size_t>(std::ranges::find(costs, peak) - costs.begin());
  add_mean(0, at);
  add_mean(at, at + 1);
  add_mean(at + 1, costs.size());
}

}  // namespace glinda
