#include "partitioner/split.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "partitioner/simulator.hpp"

namespace glinda {
namespace {

Load load_of(std::int64_t count, double cost) {
  const auto elements = static_cast<double>(count);
  return {elements, elements * cost, count > 0 ? cost : 0};
}

/// A loop's elements ranked from cheapest to costliest.
class Ranking {
 public:
  explicit Ranking(const CostProfile& profile) : segments_(profile.segments()) {
    std::ranges::stable_sort(segments_, {}, &Segment::cost);
    for (const Segment& segment : segments_) {
      first_rank_.push_back(first_rank_.back() + segment.size());
      work_below_.push_back(work_below_.back() + segment.work());
    }
  }

  const std::vector<Segment>& segments() const { return segments_; }
  std::int64_t first_rank(std::size_t segment) const { return first_rank_[segment]; }
  std::int64_t size() const { return first_rank_.back(); }

  Load load(Range ranks) const {
    if (ranks.size() <= 0) return {};
    return {static_cast<double>(ranks.size()), work_below(ranks.end) - work_below(ranks.begin),
            segments_[segment_of(ranks.end - 1)].cost};
  }

  /// How many elements of each segment have one of the ranks.
  std::vector<std::int64_t> counts(Range ranks) const {
    std::vector<std::int64_t> counts(segments_.size());
    for (std::size_t i = 0; i < counts.size(); ++i) {
      counts[i] = std::max<std::int64_t>(
          0, std::min(ranks.end, first_rank_[i + 1]) - std::max(ranks.begin, first_rank_[i]));
    }
    return counts;
  }

  /// Gives the accelerator the first `counts[i]` elements of segment i.
  Split divide(const std::vector<std::int64_t>& counts) const {
    Split split;
    for (std::size_t i = 0; i < counts.size(); ++i) {
      const Segment& segment = segments_[i];
      const std::int64_t cut = segment.begin + counts[i];
      if (cut > segment.begin) split.device.push_back({{segment.begin, cut}, segment.cost});
      if (cut < segment.end) split.host.push_back({{cut, segment.end}, segment.cost});
    }
    std::ranges::sort(split.host, {}, &Segment::begin);
    std::ranges::sort(split.device, {}, &Segment::begin);
    return split;
  }

 private:
  std::size_t segment_of(std::int64_t rank) const {
    return static_cast<std::size_t>(std::ranges::upper_bound(first_rank_, rank) - first_rank_.begin() - 1);
  }

  double work_below(std::int64_t rank) const {
    if (rank == 0) return 0;
    const std::size_t segment = segment_of(rank - 1);
    return work_below_[segment] + static_cast<double>(rank - first_rank_[segment]) * segments_[segment].cost;
  }

  std::vector<Segment> segments_;
  std::vector<std::int64_t> first_rank_{0};
  std::vector<double> work_below_{0};
};

/// The first value in [low, high] for which the monotone `holds` is true, or `high`.
template <class Predicate>
std::int64_t first_where(std::int64_t low, std::int64_t high, const Predicate& holds) {
  while (low < high) {
    const std::int64_t middle = std::midpoint(low, high);
    if (holds(middle)) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return low;
}

/// Searches the splits in which the accelerator takes one band of ranks. The band's top is the peak/bottom
/// cut. Its bottom rises above the cheapest elements when moving their rows costs more than running them.
class BandSearch {
 public:
  BandSearch(const Ranking& ranking, const Machine& machine) : ranking_(ranking), machine_(machine) {}

  Range best() {
    const std::int64_t top = first_where(0, ranking_.size(), [&](auto end) {
      return device_is_slower({0, end});
    });
    consider({0, top});
    consider({0, top - 1});
    double searched_cost = 0;
    for (std::size_t segment = 1; segment <= ranking_.segments().size(); ++segment) {
      // The cut matters through the device's longest element, so costs within 2 % need no search of their
      // own.
      const double cost = ranking_.segments()[segment - 1].cost;
      if (segment < ranking_.segments().size() && ranking_.segments()[segment].cost < 1.02 * searched_cost)
        continue;
      searched_cost = cost;
      const std::int64_t end = ranking_.first_rank(segment);
      const std::int64_t bottom = first_where(0, end, [&](auto begin) {
        return !device_is_slower({begin, end});
      });
      consider({bottom, end});
      consider({bottom - 1, end});
    }
    return best_;
  }

 private:
  SplitTimes times(Range band) const {
    Load host = ranking_.load({0, band.begin});
    host += ranking_.load({band.end, ranking_.size()});
    return simulate_split(host, ranking_.load(band), machine_);
  }

  bool device_is_slower(Range band) const {
    const SplitTimes both = times(band);
    return both.device > both.host;
  }

  void consider(Range band) {
    if (band.begin < 0 || band.size() < 0) return;
    const double seconds = times(band).total();
    if (seconds >= best_seconds_) return;
    best_ = band;
    best_seconds_ = seconds;
  }

  const Ranking& ranking_;
  const Machine& machine_;
  Range best_;
  double best_seconds_ = std::numeric_limits<double>::infinity();
};

/// With few, large elements the best split is no band. This branch and bound places the segments one by one,
/// costliest first, and stops after a fixed effort with the best split that it has found.
class LumpSearch {
 public:
  LumpSearch(const Ranking& ranking, const Machine& machine, std::vector<std::int64_t> counts)
      : ranking_(ranking), machine_(machine), counts_(counts), best_counts_(std::move(counts)) {
    Load host;
    Load device;
    for (std::size_t i = 0; i < counts_.size(); ++i) add(i, counts_[i], host, device);
    best_ = simulate_split(host, device, machine_);
  }

  Split best() {
    // Sides that end together within the tolerance leave nothing for single elements to mend.
    if (ranking_.segments().back().cost > tolerance * best_.total()) place(counts_.size(), {}, {});
    Split split = ranking_.divide(best_counts_);
    split.seconds = best_.total();
    return split;
  }

 private:
  static constexpr double tolerance = 0.005;

  void add(std::size_t index, std::int64_t on_device, Load& host, Load& device) const {
    const Segment& segment = ranking_.segments()[index];
    host += load_of(segment.size() - on_device, segment.cost);
    device += load_of(on_device, segment.cost);
  }

  /// No completion ends before both sides have shared the unplaced work at their full rates.
  double lower_bound(std::size_t unplaced, const Load& host, const SplitTimes& so_far) const {
    const double host_rate = machine_.threads / machine_.device.host_slowdown;
    const double device_rate = machine_.device.throughput;
    const double work = host.work + ranking_.load({0, ranking_.first_rank(unplaced)}).work;
    const double shared = (work + machine_.launch_seconds * host_rate + so_far.device * device_rate) /
                          (host_rate + device_rate);
    return so_far.overhead + std::max({so_far.host, so_far.device, std::min(shared, work / host_rate)});
  }

  // NOLINTNEXTLINE(misc-no-recursion): as deep as the effort allows, and no deeper
  void place(std::size_t unplaced, const Load& host, const Load& device) {
    const SplitTimes so_far = simulate_split(host, device, machine_);
    if (--effort_ < 0 || lower_bound(unplaced, host, so_far) >= (1 - tolerance) * best_.total()) return;
    if (unplaced == 0) {
      best_ = so_far;
      best_counts_ = counts_;
      return;
    }
    const std::size_t index = unplaced - 1;
    const std::int64_t size = ranking_.segments()[index].size();
    const std::int64_t choices = std::min<std::int64_t>(size, 16);
    for (std::int64_t choice = 0; choice <= choices; ++choice) {
      counts_[index] = stretch(choice, choices, size);
      Load more_host = host;
      Load more_device = device;
      add(index, counts_[index], more_host, more_device);
      place(index, more_host, more_device);
    }
  }

  const Ranking& ranking_;
  const Machine& machine_;
  std::vector<std::int64_t> counts_;
  std::vector<std::int64_t> best_counts_;
  SplitTimes best_;
  int effort_ = 4000;
};

}  // namespace

Split best_split(const CostProfile& profile, const Machine& machine) {
  const Ranking ranking(profile);
  return LumpSearch(ranking, machine, ranking.counts(BandSearch(ranking, machine).best())).best();
}

Split pinned_split(const CostProfile& profile, double share) {
  const Ranking ranking(profile);
  const double work = share * profile.load().work;
  const std::int64_t top = first_where(0, ranking.size(), [&](auto end) {
    return ranking.load({0, end}).work >= work;
  });
  return ranking.divide(ranking.counts({0, top}));
}

Split probing_split(const CostProfile& profile, double share) {
  const std::int64_t size = profile.size();
  const auto on_device = static_cast<std::int64_t>(std::round(share * static_cast<double>(size)));
  const std::int64_t on_host = size - on_device;
  const std::int64_t slices = std::clamp<std::int64_t>(std::min(on_device, on_host), 1, 64);
  Split split;
  for (std::int64_t slice = 0; slice < slices; ++slice) {
    const std::int64_t begin = stretch(slice, slices, on_device) + stretch(slice, slices, on_host);
    const std::int64_t cut = stretch(slice + 1, slices, on_device) + stretch(slice, slices, on_host);
    const std::int64_t end = stretch(slice + 1, slices, on_device) + stretch(slice + 1, slices, on_host);
    profile.slice({begin, cut}, split.device);
    profile.slice({cut, end}, split.host);
  }
  return split;
}

}  // namespace glinda
