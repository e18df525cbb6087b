#include "partitioner/balance.hpp"

#include <cmath>
#include <functional>
#include <queue>
#include <utility>

namespace glinda {
namespace {

/// Timing a span and claiming a ticket each cost about 50 ns, most of it for draining the processor's
/// pipeline.
constexpr double shortest_span_seconds = 8e-6;
constexpr double shortest_ticket_seconds = 3e-6;
constexpr double max_tickets_per_worker = 4096;
/// At this resolution a plan is within 1/64 of the best, before any stealing.
constexpr double max_spans_per_worker = 64;

double spans_per_worker(double share) {
  return std::clamp(share / shortest_span_seconds, 4.0, max_spans_per_worker);
}

/// How finely work is cut. Each limit holds for both cost and length: the cost bounds the imbalance if the
/// profile is right, and the length if the costly elements have moved.
class Resolution {
 public:
  Resolution(std::span<const Segment> segments, int workers, Costs costs) {
    for (const Segment& segment : segments) {
      share_ += segment.work() / workers;
      length_ += static_cast<double>(segment.size()) / workers;
    }
    spans_ = spans_per_worker(share_);
    tickets_ = std::clamp(share_ / shortest_ticket_seconds, 8.0, max_tickets_per_worker);
    // Steady costs need stealing only to even out the ends. A ticket's overhead and half a ticket's
    // imbalance are equal at this count.
    if (costs == Costs::steady) tickets_ = std::min(tickets_, std::max(8.0, std::sqrt(share_ / 100e-9)));
  }

  /// Left to the end of a queue, such an element would keep its worker busy after the others are done.
  bool is_heavy(const Segment& segment) const {
    return segment.cost > share_ / max_spans_per_worker && segment.cost > 1.5 * share_ / length_;
  }

  void add(Schedule& schedule, const Segment& segment) const {
    const double elements_per_share = std::min(share_ / segment.cost, length_);
    const auto grain = static_cast<std::int64_t>(std::max(1.0, elements_per_share / tickets_));
    const auto pieces = static_cast<std::int64_t>(
        std::ceil(static_cast<double>(segment.size()) / std::max(1.0, elements_per_share / spans_)));
    for (std::int64_t piece = 0; piece < pieces; ++piece) {
      schedule.add_span({segment.begin + stretch(piece, pieces, segment.size()),
                         segment.begin + stretch(piece + 1, pieces, segment.size())},
                        grain);
    }
  }

 private:
  double share_ = 0;
  double length_ = 0;
  double spans_ = 0;
  double tickets_ = 0;
};

struct Share {
  std::vector<Segment> heavy;
  double work = 0;
};

/// Graham's rule: each element, longest first, goes to the worker with the least work so far.
std::vector<Share> deal_heavy(std::vector<Segment> heavy, int workers) {
  std::ranges::stable_sort(heavy, std::greater{}, &Segment::cost);
  std::vector<Share> shares(workers);
  using Entry = std::pair<double, int>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> lightest;
  for (int worker = 0; worker < workers; ++worker) lightest.emplace(0, worker);
  for (const Segment& segment : heavy) {
    for (std::int64_t element = segment.begin; element < segment.end; ++element) {
      const int worker = lightest.top().second;
      lightest.pop();
      shares[worker].heavy.push_back({{element, element + 1}, segment.cost});
      lightest.emplace(shares[worker].work += segment.cost, worker);
    }
  }
  return shares;
}

/// The level to which `work`, poured over the shares, fills them.
double water_level(const std::vector<Share>& shares, double work) {
  std::vector<double> floors;
  floors.reserve(shares.size());
  for (const Share& share : shares) floors.push_back(share.work);
  std::ranges::sort(floors);
  double level = 0;
  for (std::size_t flooded = 0; flooded < floors.size() && (flooded == 0 || level > floors[flooded]);
       ++flooded) {
    work += floors[flooded];
    level = work / static_cast<double>(flooded + 1);
  }
  return level;
}

}  // namespace

std::size_t segment_budget(double work, int workers) {
  return static_cast<std::size_t>(2 * workers * spans_per_worker(work / workers));
}

void add_balanced_queues(Schedule& schedule, std::span<const Segment> segments, int workers, Costs costs) {
  const Resolution resolution(segments, workers, costs);
  std::vector<Segment> heavy;
  std::vector<Segment> light;
  double light_work = 0;
  for (const Segment& segment : segments) {
    const bool is_heavy = resolution.is_heavy(segment);
    (is_heavy ? heavy : light).push_back(segment);
    light_work += is_heavy ? 0 : segment.work();
  }
  const std::vector<Share> shares = deal_heavy(std::move(heavy), workers);
  const double level = water_level(shares, light_work);

  auto next = light.begin();
  double room = 0;  // Rounding is carried from one worker to the next, so that it cannot pile up on the last.
  for (const Share& share : shares) {
    schedule.add_queue();
    for (const Segment& element : share.heavy) schedule.add_span(element, 1);
    room += std::max(0.0, level - share.work);
    while (next != light.end()) {
      const double fitting = std::max(0.0, std::round(room / next->cost));
      const bool whole = &share == &shares.back() || fitting >= static_cast<double>(next->size());
      const Segment taken{{next->begin, whole ? next->end : next->begin + static_cast<std::int64_t>(fitting)},
                          next->cost};
      resolution.add(schedule, taken);
      room -= taken.work();
      next->begin = taken.end;
      if (!whole) break;
      ++next;
    }
  }
}

void add_device_queue(Schedule& schedule, std::vector<Segment> segments, int host_workers) {
  const Resolution resolution(segments, host_workers, Costs::steady);
  // Within a factor of two, index order is kept: fewer, longer ranges are cheaper to copy and to look up.
  std::ranges::stable_sort(segments, std::greater{},
                           [](const Segment& segment) { return std::ilogb(segment.cost); });
  schedule.add_queue();
  for (const Segment& segment : segments) resolution.add(schedule, segment);
}

}  // namespace glinda
