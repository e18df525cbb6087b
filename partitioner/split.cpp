#include "partitioner/split.hpp"

#include <algorithm>
#include <cmath>

#include "partitioner/bands.hpp"
#include "partitioner/simulator.hpp"

namespace glinda {
namespace {

Load load_of(std::int64_t count, double cost) {
  const auto elements = static_cast<double>(count);
  return {elements, elements * cost, count > 0 ? cost : 0};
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
    Split split = ranking_.divide({best_counts_});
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
    const DeviceProfile& rates = machine_.accelerators.front().rates;
    const double host_rate = machine_.threads / rates.host_slowdown;
    const double device_rate = rates.throughput;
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
  if (machine.accelerators.size() > 1) return split_in_bands(ranking, machine, ranking.size(), true);
  return LumpSearch(ranking, machine, ranking.counts(BandSearch(ranking, machine).best())).best();
}

Split pinned_split(const CostProfile& profile, const Machine& machine, double share) {
  const Ranking ranking(profile);
  const double work = share * profile.load().work;
  const std::int64_t top = share >= 1 ? ranking.size() : first_where(0, ranking.size(), [&](auto end) {
    return ranking.load({0, end}).work >= work;
  });
  return split_in_bands(ranking, machine, top, false);
}

Split probing_split(const CostProfile& profile, const Machine& machine, double share) {
  const std::int64_t size = profile.size();
  const auto on_device =
      share >= 1 ? size : static_cast<std::int64_t>(std::round(share * static_cast<double>(size)));
  const std::int64_t on_host = size - on_device;
  const std::int64_t slices = std::clamp<std::int64_t>(std::min(on_device, on_host), 1, 64);
  Split split{.devices = std::vector<std::vector<Segment>>(machine.accelerators.size())};
  std::vector<std::vector<Segment>*> takers;
  for (std::size_t device = 0; device < split.devices.size(); ++device) {
    if (machine.accelerators[device].has_room()) takers.push_back(&split.devices[device]);
  }
  if (takers.empty()) return pinned_split(profile, machine, 0);
  for (std::int64_t slice = 0; slice < slices; ++slice) {
    const std::int64_t begin = stretch(slice, slices, on_device) + stretch(slice, slices, on_host);
    const std::int64_t cut = stretch(slice + 1, slices, on_device) + stretch(slice, slices, on_host);
    const std::int64_t end = stretch(slice + 1, slices, on_device) + stretch(slice + 1, slices, on_host);
    for (std::int64_t taker = 0, count = std::ssize(takers); taker < count; ++taker) {
      profile.slice(
          {begin + stretch(taker, count, cut - begin), begin + stretch(taker + 1, count, cut - begin)},
          *takers[(taker + slice) % count]);
    }
    profile.slice({cut, end}, split.host);
  }
  return split;
}

}  // namespace glinda
