#include "partitioner/cluster/report.hpp"

#include <algorithm>

#include "partitioner/cost_order.hpp"

namespace glinda::cluster {
namespace {

CostProfile added(const CostProfile& first, const CostProfile& second) {
  if (first.empty()) return second;
  std::vector<Segment> sum;
  for (const Segment& segment : first.segments()) {
    const std::size_t begin = sum.size();
    second.slice(segment, sum);
    for (Segment& part : std::span(sum).subspan(begin)) part.cost += segment.cost;
  }
  return CostProfile(std::move(sum));
}

}  // namespace

PackedReport::PackedReport(double call_seconds, const CostProfile& shape) : seconds(call_seconds) {
  std::ranges::copy(shape.compressed(segments.size()).segments(), segments.begin());
}

Report PackedReport::unpacked() const { return {seconds, CostProfile({segments.begin(), segments.end()})}; }

void Tally::add(double seconds, const CostProfile& shape, std::int64_t elements) {
  ++calls_;
  seconds_ += seconds;
  if (shape.empty() || elements == 0) return;
  const CostProfile resized = shape.resized(elements);
  shape_ = added(shape_, resized.scaled(shape.load().work / resized.load().work));
  shaped_seconds_ += seconds;
}

PackedReport Tally::report() const {
  const double seconds = calls_ > 0 ? seconds_ / static_cast<double>(calls_) : 0;
  return {seconds, shape_.empty() ? shape_ : shape_.scaled(seconds / shaped_seconds_)};
}

CostProfile shape_of_hint(Range block, const std::function<double(std::int64_t)>& cost) {
  const std::int64_t window = std::clamp<std::int64_t>(block.size() / 1024, 1, 1 << 20);
  std::vector<float> costs;
  std::vector<Segment> segments;
  for (std::int64_t first = 0; first < block.size(); first += window) {
    costs.resize(std::min(window, block.size() - first));
    for (std::int64_t element = block.begin + first; float& hint : costs)
      hint = static_cast<float>(cost(element++));
    summarize_costs(costs, first, segments);
  }
  return CostProfile(std::move(segments));
}

}  // namespace glinda::cluster
